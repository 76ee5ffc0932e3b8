import { describe, expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { editOf, instrumented, mutantsOf, shown } from './sources.ts';

async function found(file: string, text: string): Promise<string[]> {
  return (await mutantsOf(text, { file })).map((mutant) => shown(text, mutant));
}

const DECOY = '<script>no = 5</script>';
const REAL = '<script>x = 1</script>';

describe('Vue', () => {
  test.each([
    `<!-- ${DECOY} -->`,
    `<template><template v-if="a > 5"><br></template>${DECOY}</template>`,
    `<template><a title="</template>${DECOY}" /><template #a /></template>`,
    `<template>{{ '</template>${DECOY}' }}<!-- </template>${DECOY} --></template>`,
    `<template>\n<p v-pre>{{</p>\n</template><i18n>{"a":{"b":5}}</i18n>`,
    `<template lang="pug">p <template></template>`,
    `<docs>${DECOY}</docs><style>a::after { content: '${DECOY}' }</style>`,
    '<script setup>\n</script>',
  ])('finds only the script beside %s', async (markup) => {
    expect(await found('a.vue', markup + REAL)).toEqual(['1 → 2']);
    expect(await found('a.vue', REAL + markup)).toEqual(['1 → 2']);
  });

  test.each([
    '<script setup lang="ts" generic="T extends X<Y>, U">x = <T>1</script>',
    "<script\n  lang='tsx'\n>x = <a b={1 as T} /></script >",
    '<script lang=jsx>x = <a b={1} /></script>',
    '<script>y = "<script>".length ? y : y // é😀\nx = 1 // end</script>',
  ])('reads %s', async (text) => {
    expect(await found('a.vue', text)).toContain('1 → 2');
  });

  test('reads both blocks, though they import the same name', async () => {
    const text = `<script setup>import a from 'a'; x = 1</script><script>import a from 'a'; x = 1</script>`;
    const mutants = await mutantsOf(text, { file: 'a.vue' });
    const { placements } = await instrumented({ file: 'a.vue', text }, mutants);
    expect([...placements.values()].map(({ switchable }) => switchable)).toEqual([true, true]);
  });

  test.each(['<script src="./a.js" />', '<script lang="coffee">x = -> 1</script>', '<template>{{ 1 }}</template>'])(
    'leaves %s as it is',
    async (text) => {
      expect(await found('a.vue', text)).toEqual([]);
      expect((await instrumented({ file: 'a.vue', text }, [])).text).toBe(text);
    },
  );

  test("refuses a report's edits to a file in which no probe can stand", async () => {
    const text = '<script src="./a.js" /><template>{{ 1 }}</template>';
    await expect(javascript.adopt({ file: 'a.vue', text }, [editOf(text, '1', '2')])).rejects.toThrow('has a "src"');
  });
});

describe('Svelte', () => {
  test.each([
    `<!-- ${DECOY} -->`,
    `<svelte:head>${DECOY}</svelte:head>`,
    `{#if a < 5}${DECOY}{:else}<br>{/if}`,
    `<ul><li>it's<li>${DECOY}</ul><img src="a"><Child />`,
    `{@html '}${DECOY}'}{@html \`\${{ a: '\`' }.a}}${DECOY}\`}`,
    `<a onclick={() => a > 5} title="{a ? "'" : '>'}" />`,
    `<p>{a.replace(/['{]/g, '')} {a / 5} {/* it's } */ a}</p>`,
    `<style>a::after { content: '${DECOY}' }</style>`,
  ])('finds only the script beside %s', async (markup) => {
    expect(await found('a.svelte', markup + REAL)).toEqual(['1 → 2']);
    expect(await found('a.svelte', REAL + markup)).toEqual(['1 → 2']);
  });

  test.each(['module', 'context="module"'])('reads <script %s> beside the other', async (attribute) => {
    const text = `<script ${attribute}>let a = 1</script><script lang="ts" generics="T extends A<{}>">let a: T = 3</script>`;
    expect(await found('a.svelte', text)).toEqual(['1 → 2', '3 → 4']);
    expect((await instrumented({ file: 'a.svelte', text }, [])).text.match(/<script/g)).toHaveLength(2);
  });

  test("makes a report's edit of the markup on disk, wherever the file loads", async () => {
    const source = { file: 'a.svelte', text: '<p>{a + b}</p>\n' };
    const mutants = await javascript.adopt(source, [editOf(source.text, 'a + b', 'a - b')]);
    const { text, placements, loadSite } = await instrumented(source, mutants);
    expect([...placements.values()]).toEqual([{ site: loadSite, switchable: false }]);
    expect(text).toMatch(/^<p>\{a \+ b\}<\/p><script context="module">.*__testbite\(0\);<\/script>\n$/);
  });
});

describe.each(['a.vue', 'a.svelte'])('%s', (file) => {
  test.for([
    ['\n', ''],
    ['\r\n', ''],
    ['\r\n', '<script context="module" lang="ts">// first</script>'],
  ])('keeps every line on its number, with %j and %j', async ([ending, other]) => {
    const script = ['<script setup lang="ts">', 'const a = 1 +', '2 // one', 'f(a, [', '3]) // two', '</script>'];
    const lines = ['', other, ...script, '<style></style>', ''];
    const text = lines.join(ending);
    const result = await instrumented({ file, text }, await mutantsOf(text, { file }));
    const numbers = (code: string): number[] =>
      ['// one', '// two', '<style>'].map((mark) => code.split(ending!).findIndex((line) => line.includes(mark)));
    expect(numbers(result.text)).toEqual(numbers(text));
    expect([...result.lineSites.keys()]).toContain(6);
  });

  test('keeps to the lines asked for, and obeys disable comments', async () => {
    const text = '<script>\nx = 1\n// testbite disable next-line\nx = 3\nx = 5\n</script>';
    const mutants = await mutantsOf(text, { file, lines: [{ first: 4, last: 6 }] });
    expect(mutants.map(({ replacement, ignored }) => `${replacement} ${!!ignored}`)).toEqual(['4 true', '6 false']);
  });

  test("gives a syntax error the file's own position", async () => {
    await expect(found(file, '<!-- a -->\n<script>\nx = ;\n</script>')).rejects.toThrow(`${file}:3:5 does not parse`);
  });

  test('makes no mutant that would end the script', async () => {
    expect(await found(file, String.raw`<script>x = RegExp('^<\/script>')</script>`)).toEqual([
      String.raw`'^<\/script>' → ''`,
    ]);
  });
});

import { describe, expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { editOf, instrumented, mutantsOf, shown } from './sources.ts';

/** `recompile` is an edit on disk that matters wherever the file loads, even if its probe never runs. */
async function placement(file: string, text: string, original: string, replacement: string): Promise<string> {
  const mutants = await javascript.adopt({ file, text }, [editOf(text, original, replacement)]);
  const { placements, loadSite } = await instrumented({ file, text }, mutants);
  const { site, switchable, recompiles } = placements.get(mutants[0]!.id)!;
  if (switchable) return recompiles === undefined ? 'switch' : 'switch, dropping imports';
  if (site === loadSite) return 'load';
  return recompiles === undefined ? 'probe' : 'recompile';
}

async function found(file: string, text: string): Promise<string[]> {
  const mutants = await mutantsOf(text, { file });
  return mutants.filter(({ ignored }) => !ignored).map((mutant) => shown(text, mutant));
}

async function instrumentedText(file: string, text: string): Promise<string> {
  return (await instrumented({ file, text }, await mutantsOf(text, { file }))).text;
}

describe('Vue', () => {
  test.each([
    ['switch', 'const a = ref(1)', '1', '2'],
    ['load', 'const a = 1', '1', '2'],
    ['probe', 'const a = 1, b = f()', '1', '2'],
    ['switch', 'const a = b > 1', 'b > 1', 'b >= 1'],
    ['recompile', 'const a = b > 1', 'b > 1', 'true'],
    ['load', 'defineProps({ a: { default: 1 } })', '1', '2'],
    ['switch', 'defineProps({ a: { default: () => [1] } })', '1', '2'],
    ['load', 'const p = withDefaults(defineProps<P>(), { a: 1 })', '1', '2'],
    ['load', 'const { a = 1 } = defineProps<P>()', '1', '2'],
    ['load', 'const emit = defineEmits(["a"])', '"a"', '""'],
    ['load', 'const a = defineModel("a")', '"a"', '""'],
    ['load', 'defineOptions({ inheritAttrs: false })', 'false', 'true'],
    ['switch', 'defineExpose({ a })', '{ a }', '{}'],
    ['probe', 'defineExpose({ a });', 'defineExpose({ a });', ';'],
    ['recompile', 'await a(); await b();', 'await a()', 'a()'],
  ])('gives a %s to %j with %j as %j', async (expected, code, original, replacement) => {
    expect(await placement('a.vue', `<script setup lang="ts">${code}</script>`, original, replacement)).toBe(expected);
  });

  test.each([
    ['recompile', '{ a: 1 }', '{}'],
    ['recompile', '"b"', '""'],
    ['switch', '1', '2'],
  ])('gives a %s to %j in the options', async (expected, original, replacement) => {
    const text = '<script>export default { props: ["b"], data() { return { a: 1 }; } }</script>';
    expect(await placement('a.vue', text, original, replacement)).toBe(expected);
  });

  test.each([
    ['defineProps(); defineEmits(); defineSlots(); defineExpose(); f();', ['f(); → ;']],
    ['const { a = b || c } = defineProps<P>()', ['b || c → b && c']],
    ['const { a } = defineProps<P>(); x = toRef(a.trim()), toRef(b.trim())', ['b.trim() → b']],
  ])('makes only mutants that compile of %j', async (code, expected) => {
    expect(await found('a.vue', `<script setup lang="ts">${code}</script>`)).toEqual(expected);
  });

  test('moves the constants that Vue would hoist into the script that it adds', async () => {
    const text = await instrumentedText('a.vue', '<script setup lang="ts">const a = 1; defineProps(a)</script>');
    expect(text).toMatch(/^<script setup lang="ts">; +__testbite\(1\);defineProps\(a\)<\/script><script lang="ts">/);
    expect(text).toMatch(/function __testbite.*__testbite\(0\);const a = 1;+<\/script>$/);
  });

  test.each([
    ['switch', '<MyCard />'],
    ['switch', '<my-card />'],
    ['switch', '<a :b="MyCard.c" />'],
    ['switch', '{{ f(MyCard) }}'],
    ['switch, dropping imports', '<a b="MyCard">MyCard {{ c.MyCard + "MyCard" }}<!-- <MyCard /> --></a>'],
  ])('gives a %s to the last use of an import in the script, beside %s', async (expected, markup) => {
    const script = '<script setup lang="ts">import { MyCard, g } from "a"; g();</script>';
    expect(await placement('a.vue', `${script}<template>${markup}</template>`, 'g();', ';')).toBe(expected);
  });
});

describe('Svelte', () => {
  test.each([
    ['switch', 'let a = $state(1); a++', '1', '2'],
    ['probe', 'let a = $state(1)', '1', '2'],
    ['probe', 'const a = $derived(b + 1), b = 3', '1', '2'],
    ['switch', 'const a = $derived(b > 1 ? "c" : "d")', '"c"', '""'],
    ['recompile', 'const a = $derived(b > 1 ? "c" : "d")', 'b > 1', 'true'],
    ['switch', '$effect(() => { f(); });', '{ f(); }', '{}'],
    ['probe', '$effect(() => { $inspect.trace(); f(1); });', '1', '2'],
    ['probe', 'let { a = 1 } = $props()', '1', '2'],
    ['probe', 'let { a = $bindable([1]) } = $props()', '1', '2'],
    ['switch', 'let { a = () => 1 } = $props()', '1', '2'],
    ['probe', 'export let a = [1]', '1', '2'],
    ['probe', 'let a = [1]; export { a as class }', '1', '2'],
    ['switch', 'export const a = [1]', '1', '2'],
    ['switch', '$: a = b + c', 'b + c', 'b - c'],
    ['recompile', '$: a = b && c', 'b && c', 'false'],
    ['recompile', '$: a = b + c + b', 'b + c + b', 'c + b'],
    ['recompile', '$: if (a) { b = 1; } b = 2', '{ b = 1; }', '{}'],
    ['switch', '$: a = b.map((c) => c > 1)', 'c > 1', 'true'],
    ['probe', '$: a += 1', 'a += 1', 'a -= 1'],
    ['recompile', 'let a; function f() { a = 1; }', '{ a = 1; }', '{}'],
    ['switch', 'let a; function f() { a = 1; } [a] = b', '{ a = 1; }', '{}'],
    ['recompile', 'let a; function f() { a = 1; } function g(a) { a = 2; }', '{ a = 1; }', '{}'],
    ['recompile', 'function f() { g($store); }', 'g($store);', ';'],
    ['switch', 'function f() { g($store); } h($store)', 'g($store);', ';'],
    ['recompile', '$state; class A { constructor() { this.a = $state(); } }', '{ this.a = $state(); }', '{}'],
    ['load', 'const a = await f(); function g() { return 1; }', '1', '2'],
  ])('gives a %s to %j with %j as %j', async (expected, code, original, replacement) => {
    expect(await placement('a.svelte', `<script>${code}</script>`, original, replacement)).toBe(expected);
  });

  test('removes no rune that has to stand where it does, and takes $inspect for logging', async () => {
    const text = '<script>$effect(f); $effect.pre(f); $inspect(a + b).with(f); $host().focus();</script>';
    expect(await found('a.svelte', text)).toEqual(['$host().focus(); → ;']);
  });

  test.each([
    ['a.svelte.ts', true],
    ['a.ts', false],
  ])('leaves the rune of a field in %s bare: %s', async (file, isBare) => {
    expect((await instrumentedText(file, 'class A { a = $state(1); }')).includes('a = $state(')).toBe(isBare);
  });

  test('sees the imports that the markup uses', async () => {
    const script = '<script lang="ts">import { A, g } from "a"; g();</script>';
    expect(await placement('a.svelte', `${script}<A />`, 'g();', ';')).toBe('switch');
    expect(await placement('a.svelte', `${script}{#if A}a{/if}`, 'g();', ';')).toBe('switch');
  });
});

/** Which mutant a fingerprint leads to after its file has been edited. `«` marks where the mutant starts. */

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isFingerprint, parseFingerprint } from '../../src/core/fingerprint.ts';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Source } from '../../src/core/source.ts';
import { languageOf } from '../../src/languages/index.ts';
import { need, packagesOf, ROOT } from '../e2e/project.ts';
import { PROGRAMS } from './programs.ts';
import { interpreter } from './python/sources.ts';
import { editOf } from './sources.ts';

function sourceOf(file: string, marked: string): Source {
  return { file, text: marked.replace('«', ''), interpreter };
}

function mutantsIn(source: Source): Promise<Mutant[]> {
  return languageOf(source.file)!.mutants(source, { lines: 'all', ignoreOperators: [], ignoreCallees: [] });
}

async function follow(before: Source, mutants: Mutant[], after: Source): Promise<(string | undefined)[]> {
  const language = languageOf(before.file)!;
  const identities = await language.identify(before, mutants);
  expect(identities.map(({ id }) => id)).toEqual(mutants.map(({ id }) => id));
  expect(identities.filter(({ fingerprint }) => !isFingerprint(fingerprint))).toEqual([]);
  const fingerprints = identities.map(({ fingerprint }) => parseFingerprint(fingerprint));
  return language.follow(after, fingerprints);
}

/** `after` with the mark where the first marked mutant of `before` is found. No other code may have taken its id. */
async function trace(file: string, before: string, after: string): Promise<string> {
  const [old, now] = [sourceOf(file, before), sourceOf(file, after)];
  const mutant = (await mutantsIn(old)).find(({ span }) => span.start === before.indexOf('«'))!;
  const [id] = await follow(old, [mutant], now);
  const mutants = await mutantsIn(now);
  expect(mutants.filter((other) => other.id === mutant.id && other.id !== id)).toEqual([]);
  if (id === undefined) return now.text;
  const { start } = mutants.find((other) => other.id === id)!.span;
  return `${now.text.slice(0, start)}«${now.text.slice(start)}`;
}

describe('JavaScript', () => {
  const inFunction = (body: string): string => `function f(a, b) { ${body} }`;

  test.for([
    ['outlives new lines on both sides', 'x = «1;', 'p(); x = «1; q();'],
    ['outlives a new type', 'let x = «1;', 'let x: number = «1;'],
    ['outlives a move into a try', 'x = «1;', 'try { x = «1; } finally { q(); }'],
    ['outlives an edit of its condition', 'if (a) { p(); x = «1; }', 'if (a && b) { p(); x = «1; }'],
    ['outlives an edit of an outer condition', 'if (a) { if (b) x = «1; }', 'if (!a) { if (b) x = «1; }'],
    ['outlives more code in its body', 'if («a > 0) p();', 'if («a > 0) { o(); p(); q(); } else r();'],
    [
      'outlives a new branch before it',
      'if (a) p(); else if (b) x = «1;',
      'if (a) p(); else if (c) q(); else if (b) x = «1;',
    ],
    ['outlives a new entry', 'x = { a: «1, b: 2 };', 'x = { c: 1, a: «1, b: 2 };'],
    ['outlives a new row', 'x = [{ n: a, on: «true }];', 'x = [{ n: b, on: true }, { n: a, on: «true }];'],
    ['outlives an edit of an outer element', 'x = <p a="1"><i />{a && «1}</p>;', 'x = <p a="2"><i />{a && «1}</p>;'],
    ['outlives new code around a space', "x = <p><i />{«' '}</p>;", "p(); x = <p><b />{' '}<i />{«' '}</p>;"],
    ['stays with its statement', 'const p = «true;', 'const q = true; const p = «true;'],
    ['stays with its condition', 'if (a) return «true;', 'if (b) return true; if (a) return «true;'],
    ['stays with its body', 'if («a > 0) p();', 'if (a > 0) q(); if («a > 0) p();'],
    ['stays with its neighbours', 'p(); x = «1; q();', 'x = 1; o(); p(); x = «1; q();'],
    ['stays second', 'x = 1; x = «1; q();', 'x = 1; x = «1; r(); q();'],
    [
      'stays with its object',
      'p = g({ run() { x = «1; } });',
      'q = g({ run() { x = 1; } }); p = g({ run() { x = «1; } });',
    ],
    ['stays in its class', 'class P { x = «1; }', 'class Q { x = 1; } class P { x = «1; }'],
    ['stays with its operand', 'x = g(1, «1);', 'p(); x = g(1, «1);'],
    ['lapses when its statement changes', 'x = a > «1;', 'x = b > 1;'],
    ['lapses when an operand comes before it', 'x = g(«true);', 'x = g(true, true);'],
    ['lapses when brackets change the meaning', 'x = «1 * (a + b);', 'x = 1 * a + b;'],
    ['lapses when spaces in a string change', 'x = «"a b";', 'x = "ab";'],
    ['lapses when its block changes', 'if (a.c) «{ p(); if (b) q(); }', 'if (a.c) { p(); if (b) r(); }'],
    ['lapses when its object changes', 'x = «{ a: b };', 'x = { a: b, b: a };'],
    ['lapses when its object goes elsewhere', 'x = { a: «1 };', 'y = { a: 1 };'],
    ['lapses when only a copy under another condition is left', 'if (a) return «true;', 'if (b) return true;'],
    ['lapses when only a copy with another body is left', 'if («a > 0) p();', 'if (a > 0) q();'],
    ['lapses when only a copy among other entries is left', 'g({ n: a, on: «true });', 'g({ n: b, on: true });'],
    ['lapses when one of two equals goes', 'p(); x = «1; x = 1; q();', 'p(); x = 1; q();'],
    ['lapses when a copy comes right beside it', 'p(); x = «1; q();', 'p(); x = 1; x = 1; q();'],
    ['lapses when one equal goes and another comes', 'x = «1; p(); x = 1; q();', 'p(); x = 1; q(); x = 1;'],
  ])('%s', async ([, before, after]) => {
    expect(await trace('a.tsx', inFunction(before!), inFunction(after!))).toBe(inFunction(after!));
  });

  test('outlives a new parameter, and lapses in another function', async () => {
    const after = 'function g(a) { return 1; } function f(a, b) { return «1; }';
    expect(await trace('a.ts', 'function f(a) { return «1; }', after)).toBe(after);
    expect(await trace('a.ts', 'function f() { return «1; }', 'function g() { return 1; }')).not.toContain('«');
  });

  test.for(['a.vue', 'a.svelte'])('outlives edits to the markup of %s', async (file) => {
    const after = '<template><p>new</p></template>\n<script lang="ts">\n  g(a, «"s")\n</script>';
    expect(await trace(file, `<script lang="ts">g(a,«'s');</script>`, after)).toBe(after);
  });

  test("follows another tool's edit", async () => {
    const [before, after] = [sourceOf('a.ts', 'x = a + b;'), sourceOf('a.ts', 'p();\nx = (a+b)')];
    const language = languageOf('a.ts')!;
    const [old, now] = [
      await language.adopt(before, [editOf(before.text, 'a + b', '7')]),
      await language.adopt(after, [editOf(after.text, 'a+b', '7')]),
    ];
    expect(await follow(before, old, after)).toEqual([now[0]!.id]);
  });
});

describe('Python', () => {
  const inFunction = (body: string): string => `def f(a, b):\n${body.replace(/^/gm, '  ')}\n`;

  test.for([
    ['outlives new lines, a docstring and a type', 'x: int = «1', '"doc"\np()\nx: float = «1\nq()'],
    ['outlives an edit of its condition', 'if a:\n p()\n x = «1', 'if a and b:\n p()\n x = «1'],
    ['outlives a new branch before it', 'if a: p()\nelif b: x = «1', 'if a: p()\nelif c: q()\nelif b: x = «1'],
    ['outlives a new entry', 'x = {a: «1, b: 2}', 'x = {c: 1, a: «1, b: 2}'],
    ['outlives brackets around what is deleted', 'del a[«0], b', 'del (a[«0], b,)'],
    ['outlives joined strings', 'g("a" "b", «1)', "g(u'ab', «1)"],
    ['stays with its condition', 'if a: return «True', 'if b: return True\nif a: return «True'],
    ['stays with its body', 'if «a > 0: p()', 'if a > 0: q()\nif «a > 0: p()'],
    ['stays with its handler', 'try: p()\nexcept A: x = «1', 'try: p()\nexcept B: x = 1\nexcept A: x = «1'],
    ['stays in its class', 'class P: x = «1', 'class Q: x = 1\nclass P: x = «1'],
    ['lapses when its statement changes', 'x = a > «1', 'x = b > 1'],
    ['lapses when its body changes', 'def g():\n «x = a\n y = b', 'def g():\n x = a\n y = c'],
    ['lapses when one of two equals goes', 'x = «1\nx = 1', 'x = 1'],
  ])('%s', async ([, before, after]) => {
    expect(await trace('a.py', inFunction(before!), inFunction(after!))).toBe(inFunction(after!));
  });
});

describe('a formatter changes no id', () => {
  async function expectSameIds(before: Source, text: string): Promise<void> {
    expect(text).not.toBe(before.text);
    const mutants = await mutantsIn(before);
    const ids = mutants.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect((await mutantsIn({ ...before, text })).map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
    expect(await follow(before, mutants, { ...before, text })).toEqual(ids);
  }

  const AWKWARD = `
    const o = { 'a': 0XFF, "b-c": .50, 1: 1E3, d: 'it\\'s', e: /x+/ig, f: new Array, g: (x) => (x > 1) };;
    if (((a < b) && c)) { go(/* why */ a ?? b, // and
      -1) } else return_(!(a), a?.b)
    ;[1, 2].forEach(n => { total += n % 2 * 3 })
    type T = | 'a' | 'b'; enum E { 'A' = 1 }
    const view = <p title='a "b"'>Some words here, <b>{n + 1}</b> and more words {on ? <i>yes</i> : 'no'}</p>`;

  test.for([
    { printWidth: 24, semi: false, singleQuote: true, arrowParens: 'avoid', quoteProps: 'consistent', useTabs: true },
    { printWidth: 200, trailingComma: 'none', bracketSpacing: false, endOfLine: 'crlf' },
  ] as const)('oxfmt at a width of $printWidth', async (options) => {
    const { format } = await import('oxfmt');
    for (const source of [
      { file: 'a.tsx', text: AWKWARD },
      ...PROGRAMS.filter(({ file }) => !file.endsWith('x')).slice(0, 12),
    ]) {
      await expectSameIds(source, (await format(source.file, source.text, options)).code);
    }
  });

  test('ruff', async (context) => {
    const ruff = join(packagesOf('python-tools'), 'bin/ruff');
    need(context, existsSync(ruff), 'This needs ruff: run `npm run lint` once.');
    const own = readFileSync(join(ROOT, 'src/languages/python/testbite_syntax/candidates.py'), 'utf8');
    const text = `${own}\nif (0XFF<a<=1E3) :x=g(a,k = 'it\\'s' 'b',j=(not b),);y=f"{a+1}"  # why\n`;
    const settings = ['--isolated', '--no-cache', '--line-length=30', '--config=format.quote-style="single"'];
    await expectSameIds(
      sourceOf('a.py', text),
      execFileSync(ruff, ['format', ...settings, '-'], { input: text }).toString(),
    );
  });
});

test('fingerprints stay as committed waiver files have them', async () => {
  const printed = [];
  for (const source of [
    sourceOf('a.ts', 'function f(a) { p; if (a) { q; return { n: g(a, 1), m }; } }'),
    sourceOf('a.py', 'def f(a):\n  p\n  if a:\n    q\n    return {n: g(a, 1), m: f"{a}"}'),
  ]) {
    const mutants = (await mutantsIn(source)).filter(({ replacement }) => replacement === '2');
    printed.push(...(await languageOf(source.file)!.identify(source, mutants)));
  }
  expect(printed).toMatchInlineSnapshot(`
    [
      {
        "fingerprint": "09b9afecf001.85a1e4733de0..dc9e63.fda38e.5bfd5b.-ccbf39.5bfd5b.0.0.0.1.1",
        "id": "526afb55254c",
        "within": "f",
      },
      {
        "fingerprint": "bc5a6c2d9664.d3b0ef31d5c9..85719c.d787e9.8b94ff.-ab396d.8b94ff.0.0.0.1.1",
        "id": "03dc2e44970b",
        "within": "f",
      },
    ]
  `);
});

test('after any one statement comes or goes, a fingerprint leads to its own mutant or to none', async () => {
  const statement = fc.constantFrom(
    'x = 1;',
    'y = 1;',
    'p;',
    'if (a) x = 1;',
    'if (b) x = 1;',
    'if (a) { p; x = 1; }',
    'if (1) p;',
    'if (1) q;',
    'g({ n: 1, a });',
    'g({ n: 1, b });',
  );
  const edits = fc.tuple(fc.array(statement, { minLength: 1, maxLength: 7 }), fc.nat(), fc.option(statement));
  await fc.assert(
    fc.asyncProperty(edits, async ([lines, place, inserted]) => {
      const at = place % lines.length;
      const rows = lines.map((text, origin) => ({ text, origin }));
      const edited = inserted ? rows.toSpliced(at, 0, { text: inserted, origin: -1 }) : rows.toSpliced(at, 1);
      const [before, after] = [rows, edited].map((list) => sourceOf('a.ts', list.map(({ text }) => text).join('\n')));
      const rowOf = ({ text }: Source, { span }: Mutant): number => text.slice(0, span.start).split('\n').length - 1;
      const [old, now] = [await mutantsIn(before!), await mutantsIn(after!)];
      expect(await follow(before!, old, before!)).toEqual(old.map(({ id }) => id));
      const found = (await follow(before!, old, after!)).map((id) => now.find((mutant) => mutant.id === id));
      const strays = old.filter((mutant, nth) => {
        const row = rowOf(before!, mutant);
        if (found[nth]) return edited[rowOf(after!, found[nth])]!.origin !== row;
        // With no twin at all, there is no excuse for losing it.
        return inserted === 'p;' && lines.filter((line) => /1/.test(line)).length === 1;
      });
      expect(strays).toEqual([]);
    }),
    { seed: 5, numRuns: 300 },
  );
});

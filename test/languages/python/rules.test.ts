import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyMutant } from '../../../src/core/mutant.ts';
import { ask } from '../../../src/languages/python/helper.ts';
import { python } from '../../../src/languages/python/index.ts';
import { shown } from '../sources.ts';
import { filled } from '../templates.ts';
import { execute } from './execute.ts';
import { everyMutantOf, listed, mutantsOf, sourceOf } from './sources.ts';

async function dropped(text: string): Promise<string[]> {
  const [every, kept] = [await everyMutantOf(text), await mutantsOf(text)];
  return every.filter(({ id }) => !kept.some((mutant) => mutant.id === id)).map((mutant) => shown(text, mutant));
}

const withPlaceholder = (rest: string): string => `def f(a):\n  v = 0\n${rest.replace(/^/gm, '  ')}\n  return v`;

const CASES: Record<string, { fires: [source: string, ...dropped: string[]]; silent: string[] }> = {
  'built-in-default': {
    fires: ['x = zip(a, strict=False)', 'zip(a, strict=False) → zip(a)'],
    silent: [
      'x = zip(a, strict=True), sum(a, start=0.0), sum(a, start=False), a.sorted(reverse=False)',
      'x = sorted(a, reverse=False, **b), enumerate(*a, start=0)',
      'from a import zip\nx = zip(a, strict=False)',
      'from a import *\nx = zip(a, strict=False)',
    ],
  },
  'equal-factors': {
    fires: ['x = 60 * 24 * 60 * a', '60 → 61'],
    silent: ['x = a * 60 * 60, 60 / 60, 0.1 * 0.1, a * 1, a + 0'],
  },
  'length-boundary': {
    fires: ['x = len(a) < 2, len(a) >= 4, 6 > len(a)', '2 → 3', '4 → 5', '6 → 7'],
    silent: ['x = len(a) > 2, len(a) < 2.5, size(a) < 2, len(a) < 2 < b', 'def len(a): pass\nx = len(a) < 2'],
  },
  'lone-statement': {
    fires: ['def f():\n  "Doc."\n  g()\ndef h(): return a', 'g() → pass', 'return a → pass'],
    silent: ['def f(): return 1', 'def f(): g(); g()'],
  },
  'negated-test': {
    fires: ['x = not a in b', 'not a in b → a in b'],
    silent: ['x = not a == b, not a < b, not a is b is c'],
  },
  placeholder: {
    fires: [withPlaceholder('if a: v = a\nelse: raise a'), '0 → 1'],
    silent: [
      'if a: v = a',
      'if a: v += a\nelse: v = a',
      'try: v = a()\nexcept E: pass',
      'try: v = a()\nfinally: g(v)',
      'with a: v = a()',
      'g(locals())\nif a: v = a\nelse: v = g',
      'if a: v = a\nelse: v = g\nglobal w\ndef g(): nonlocal v',
    ].map(withPlaceholder),
  },
  'repeated-step': { fires: ['x = not not a', 'not not a → not a'], silent: ['x = not -a'] },
  'unread-number': { fires: ['while 1: pass', '1 → 2'], silent: ['while 0: x = 1 if a else 1'] },
};

describe.each(Object.entries(CASES))('%s', (_name, { fires: [text, ...expected], silent }) => {
  test(`fires on ${JSON.stringify(text)}`, async () => {
    expect(await dropped(text)).toEqual(expected);
  });
  test.each(silent)('stays silent on %j', async (source) => {
    expect(await dropped(source)).toEqual([]);
  });
});

test('a duplicate is dropped whatever the scope, stays when its twin is ignored, and can be adopted', async () => {
  const text = 'def f(a):\n  return a\n';
  expect(await listed(text, { lines: [{ first: 1, last: 1 }] })).toEqual([]);
  const [emptied] = await mutantsOf(text, { ignoreOperators: ['ReturnValue'] });
  expect(emptied).toMatchObject({ operator: 'BlockStatement' });
  expect(await python.adopt(sourceOf(text), [emptied!])).toEqual([emptied]);
});

/** What the rules look for, and near misses. Each `$` stands for an expression. `o` overloads what it can. */
const ATOMS = ['a', 'b', 'v', 'o', '1', '3 * 2 * 3', '1 // b'];
const EXPRESSIONS = [
  '(not not $)',
  '(not $ in [0, $])',
  '(not $ is $)',
  '(not $ == $)',
  '(len("x" * a) < 1)',
  '(3 <= len("x" * a))',
  '(len("x" * b) > 1)',
  '($ if 1 else $)',
  '($ * 1)',
  'sorted([b, a], reverse=False)',
  'sum([$], start=0)',
];
const STATEMENTS = [
  'if $: v = $\nelse: v = $',
  'if $: v = $\nelif $: return $',
  'try: v = $\nexcept Exception: v = $',
  'try: v = $\nexcept Exception: pass',
  'def g(): return $\nsee(g())',
  'def g(): see($)\ng()',
];
const OPENING = `class O:
  __eq__ = __ne__ = __mul__ = lambda *_: see("overloaded")
  __repr__ = lambda _: "o"
o = O()
`;

test('a dropped mutant behaves as the original, or as its twin', async () => {
  const atom = fc.constantFrom(...ATOMS);
  const statement = filled(STATEMENTS, fc.oneof(atom, filled(EXPRESSIONS, atom)));
  const pairs: { what: string; operator: string; texts: string[] }[] = [];
  for (const body of fc.sample(fc.tuple(statement, statement), { seed: 1, numRuns: 80 })) {
    const text = `${OPENING}def f(a, b):\n${['v = 5', ...body, 'return v'].join('\n').replace(/^/gm, '  ')}\n`;
    const { candidates } = await ask(sourceOf(text), 'candidates', { text, callees: null });
    const edited = (await everyMutantOf(text)).map((mutant) => applyMutant(text, mutant));
    for (const [at, { sameAs, ...edit }] of candidates.entries()) {
      if (sameAs === null) continue;
      const texts = [edited[at]!, sameAs === 'original' ? text : edited[sameAs]!];
      pairs.push({ what: `${shown(text, edit)} in\n${text}`, operator: edit.operator, texts });
    }
  }
  const outcomes = execute(pairs.flatMap(({ texts }) => texts)).map((runs) => JSON.stringify(runs));
  expect(pairs.filter((_, at) => outcomes[2 * at] !== outcomes[2 * at + 1]).map(({ what }) => what)).toEqual([]);
  expect(new Set(pairs.map(({ operator }) => operator))).toEqual(
    new Set(['BlockStatement', 'BooleanLiteral', 'KeywordArgument', 'NumberLiteral']),
  );
}, 30_000);

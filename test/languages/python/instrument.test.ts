import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { applyMutant } from '../../../src/core/mutant.ts';
import { python } from '../../../src/languages/python/index.ts';
import { JOURNAL_PLACEHOLDER } from '../../../src/runtime/sites.ts';
import { filled } from '../templates.ts';
import { shown } from '../sources.ts';
import { execute } from './execute.ts';
import { everyMutantOf, interpreter, sourceOf } from './sources.ts';

async function instrumented(text: string) {
  const mutants = await everyMutantOf(text);
  return { mutants, ...(await python.instrument(sourceOf(text), { mutants, lines: 'all', firstSite: 5 })) };
}

/** Each `$` stands for an expression. */
const EXPRESSIONS = [
  '$ + $',
  '($) ** 2',
  '$ and $',
  '($ or\n $)',
  '(not $)',
  '($ if $ else $)',
  '($ < $ <= $)',
  '($ is not None)',
  '(lambda c=$: $)()',
  'sum([$ for c in range(a) if $ for d in [$]])',
  'max($, 1,\n key=lambda c: -c)',
  'len(f"{a + 1=}")',
  'len("é😀"\n "b")',
  'max(*[$], 0)',
];
const STATEMENTS = [
  'see($); b += $',
  'if $: return $\nelif $: see($)',
  'for c in $, $:\n  if c: continue\n  see(c)\n  break',
  'try:\n  assert $, see($)\nexcept (AssertionError, KeyError)[$ > 9]: see(1)',
  'match $:\n  case 1 | True if $: see(2)\n  case {1: "a", 2: -1}: pass',
  'def g():\n  return 1\n  see((yield))\nsee(type(g()))',
  'def h(c: int, *, d=$):\n  "Doc."\n  if c: return e\n  if c: see(e := 1)\nsee(h(a))',
  'class E(__import__("enum").Enum):\n  "Doc."\n  A = 1 + 1\n  def m(self): return super().__str__()\nsee([E.__doc__, *E, E.A.m()])',
  '@__import__("dataclasses").dataclass(order=True)\nclass D:\n  c: int = $\nsee(D() < D(2))',
];
const OPENINGS = [
  '',
  '"Doc."\n',
  'from __future__ import annotations\n',
  'class A:\n  c = 1\n',
  'try: c = 1\nfinally: pass\n',
  'def t(): return 1\ndef u(c: t()): pass\n',
];

const atom = fc.constantFrom('a', 'b', '0', '2', 'True');
const expression = filled(EXPRESSIONS, fc.oneof(atom, atom, filled(EXPRESSIONS, atom)));
const program = fc
  .tuple(
    fc.constantFrom(...OPENINGS),
    fc.array(filled(STATEMENTS, expression), { minLength: 1, maxLength: 2 }),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([opening, body, end]) =>
    `${opening}def f(a, b):\n${body.join('\n').replace(/^/gm, '  ')}\ne = 7\n`.replaceAll('\n', end),
  );

const lineCount = (text: string): number => text.split('\n').length;

test('mutants compile and keep lines; probes change nothing, and run whenever a mutant matters', async () => {
  const texts = fc.sample(program, { seed: 1, numRuns: 30 });
  const subjects = await Promise.all(texts.map(async (original) => ({ original, ...(await instrumented(original)) })));
  const versions = subjects.map(({ original, text, mutants }) => [
    original,
    text,
    ...mutants.map((mutant) => applyMutant(original, mutant)),
  ]);
  for (const all of versions) expect(all.filter((text) => lineCount(text) !== lineCount(all[0]!))).toEqual([]);

  const results = execute(versions.flat());
  for (const { original, mutants, placements, loadSite } of subjects) {
    const [plain, probed, ...mutated] = results.splice(0, mutants.length + 2);
    expect(
      probed!.map(({ outcome, hits }) => [outcome, hits[0]]),
      original,
    ).toEqual(plain!.map(({ outcome }) => [outcome, loadSite]));
    const missed = mutants.filter(({ id }, at) =>
      probed!.some(
        ({ outcome, hits }, run) => mutated[at]![run]!.outcome !== outcome && !hits.includes(placements.get(id)!.site),
      ),
    );
    expect(
      missed.map((mutant) => shown(original, mutant)),
      original,
    ).toEqual([]);
  }
}, 30_000);

test('tells apart what runs from what does not', async () => {
  const original =
    'def f(a, b):\n  return a and 1, (lambda: 2), [3 for c in ()], 4\ndef g():\n  def h(): pass\n  x = 5\n';
  const { text, mutants, placements, lineSites } = await instrumented(original);
  const { hits } = execute([text])[0]![0]!;
  const reached = mutants.filter(
    ({ id, operator }) => operator === 'NumberLiteral' && hits.includes(placements.get(id)!.site),
  );
  expect(reached.map((mutant) => shown(original, mutant))).toEqual(['4 → 5']);
  expect([...lineSites].map(([line, sites]) => [line, sites.some((site) => hits.includes(site))])).toEqual([
    [2, true],
    [5, false],
  ]);
});

test('with no handler, writes each site to the journal once, whatever is mocked, or else raises', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'testbite-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { text } = await instrumented('a = 1\ndef f(): return 1\n');
  const run = (journal: string): unknown => {
    const code = text.replace(JOURNAL_PLACEHOLDER, () => JSON.stringify(journal).slice(1, -1));
    const noImports = 'import builtins, io, os; builtins.__import__ = None\n';
    const input = `${noImports}${code}builtins.open = io.open = os.open = os.write = None; os.environ.clear(); f(); f()`;
    return execFileSync(interpreter, ['-IS', '-'], { input, stdio: 'pipe' });
  };
  const journal = join(folder, "it's é");
  run(journal);
  expect(readFileSync(journal, 'utf8')).toBe('hit 5\nhit 6\n');
  expect(() => run(join(folder, 'missing/journal'))).toThrow('FileNotFoundError');
});

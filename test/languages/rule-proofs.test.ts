import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyMutant } from '../../src/core/mutant.ts';
import type { Edit } from '../../src/core/mutant.ts';
import { candidatesOn } from '../../src/languages/javascript/candidates.ts';
import { proofFor, rules } from '../../src/languages/javascript/rules/index.ts';
import { treeOf } from '../../src/languages/javascript/syntax/tree.ts';
import { compile, observe } from './execution.ts';
import { mutantsOf, shown } from './sources.ts';
import { filled } from './templates.ts';

/** What the rules look for, and near misses. Each `$` stands for an expression, and each `@` for a statement. */
const ATOMS = 'a a b v 0 1 a?.p b?.p a.p 3*2*3 void(0) !!a ~~b'.split(' ');
const EXPRESSIONS = [
  ...'* / + - % && || ?? === == < ,'.split(' ').map((operator) => `($ ${operator} $)`),
  ...'!$ !($===$) !($<$) !($&&$) ($*1) ($/-1) ($?$:$) see($) (a=$) (a!=null) (a!==null) (a&&a?.p)'.split(' '),
  '(typeof a === "string")',
  '(typeof a.p !== "number")',
  ...'/a+b+/ /a+b/y /^a+b/ /a+(?!a)/'.split(' ').map((regex) => `${regex}.test(b)`),
  'String($).slice(1).slice(1)',
];
const SIMPLE = ['see($);', 'v = $;', 'v = $;', 'a *= -1;', 'return $;', 'return;', 'throw new Error();', 'b = $;'];
const STATEMENTS = [
  '@',
  'if ($) { @ }',
  'if (a) { @ @ }',
  'if (!a) @',
  'if ($) { @ } else { @ }',
  'if (g) { const g = $; see(g?.p); }',
  'try { @ } catch { @ }',
  'try { @ } finally { @ }',
  'for (const c of [a, b]) { @ if (c) { continue; } }',
  'while (1) { if ($) { break; } @ break; }',
  'switch (a) { case 0: return 7; case 1: return 7; case null: @ default: break; }',
  'switch (a) { default: break; case 0: @ }',
  'see((() => { @ })());',
];
const VALUES = `[undefined, null, 0, -0, 1, NaN, 2n, '', 'aabb', { get p() { see('p'); }, valueOf: () => see(2), toJSON: () => 'o' }]`;

const atom = fc.constantFrom(...ATOMS);
const expression = fc.oneof(atom, filled(EXPRESSIONS, atom));
const simple = filled(SIMPLE, expression);
const statement = filled(STATEMENTS, fc.oneof(simple, simple, filled(STATEMENTS, simple, '@')), '@').chain((text) =>
  fc.infiniteStream(expression).map((parts) => text.replaceAll('$', () => parts.next().value)),
);
const program = fc
  .tuple(statement, statement, fc.constantFrom('', 'see(v);'))
  .map((parts) => `function f(a, b) { let v = 5; ${parts.join(' ')} }`);

async function behaviour(text: string): Promise<string> {
  const calls = `const g = 1; ${VALUES}.forEach((a) => [null, -0, 'aabb', a].forEach((b) => {
    try { see(f(a, b)); } catch (error) { see(error); } }));`;
  return (await observe(await compile({ file: 'a.js', text: `${text}\n${calls}` }))).seen;
}

const TEXTS = fc.sample(program, { seed: 1, numRuns: 150 });

test('a dropped mutant behaves as the original, or as its twin', async () => {
  const tried = new Set<string>();
  const wrong: string[] = [];
  for (const text of TEXTS) {
    const tree = treeOf({ file: 'a.js', text });
    const edited = (edit: Edit): string => applyMutant(text, { ...edit, id: '', file: 'a.js' });
    for (const candidate of candidatesOn(tree, 'all')) {
      const proof = proofFor(candidate, tree);
      if (!proof) continue;
      tried.add(proof.rule);
      const expected = await behaviour(proof.sameAs === 'original' ? text : edited(proof.sameAs));
      if ((await behaviour(edited(candidate))) !== expected) wrong.push(`${shown(text, candidate)} in ${text}`);
    }
  }
  expect(wrong).toEqual([]);
  expect(tried).toEqual(new Set(rules.map(({ name }) => name)));
}, 30_000);

test('no two mutants leave the same text', async () => {
  for (const text of TEXTS) {
    const edited = (await mutantsOf(text, { file: 'a.js' })).map((mutant) => applyMutant(text, mutant));
    expect(edited).toEqual([...new Set(edited)]);
  }
});

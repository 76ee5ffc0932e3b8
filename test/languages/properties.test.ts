import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyMutant } from '../../src/core/mutant.ts';
import { earlyErrors } from '../../src/languages/javascript/syntax/parser.ts';
import { disagreements } from './execution.ts';
import { instrumented, everyMutantOf } from './sources.ts';

const RUNS = { seed: 1, numRuns: 200 };

/** In these forms `E` is an expression, `S` a statement, and `_` a space, a line break, a comment or nothing. */
const ATOMS = 'a b o o.m o?.n 0 1.5 "s" `t` true null [] {} /a+/ a++ --b (a) function(){}'.split(' ');
const EXPRESSIONS = [
  ...'+ - * / % ** < <= > >= === != && || ?? ,'.split(' ').map((operator) => `E_${operator}_E`),
  ...'! - + ~'.split(' ').map((operator) => `${operator}_E`),
  ...'(E) see(E) see(E,E) E?E:E a_+=_E b??=E [E] {k:E} ()=>E (()=>{S})() `${E}` typeof(E)'.split(' '),
  ...'E_.trim() E?.trim() E_?.m E?.[E] E?.() E.m() E.slice(E).length E.some(E) E`t`'.split(' '),
  'E in o',
  'new E',
  'delete E',
  'await E',
  'class { k = E\n[a] = E }',
];
const TYPED = ['E as T', 'E satisfies T', 'E!', '<T>E', 'E<T>(E)', 'E?.<T>()', '(x: T): T => E'];
const STATEMENTS = [
  ...'E;|E\n|see(E)\n|b = E\n|var v = E\n|return E\n|throw new Error(E)\n|{S}|SS|l: S|if (E) S|if (E) S else S'.split(
    '|',
  ),
  'while (a < E) S',
  'do S while (E)\n',
  'for (b = E;;) S',
  'switch (E) { case E: S default: S }',
  'try {S} catch {S}',
];

function programs(expressions: string[]): fc.Arbitrary<string> {
  const gap = fc.constantFrom('', '', ' ', '\n', '/**/');
  const from = (forms: string[], parts: Record<string, fc.Arbitrary<string>>): fc.Arbitrary<string> =>
    fc.oneof(
      ...forms.map((form) =>
        fc
          .tuple(...form.split(/(E(?!rr)|S|_)/).map((part) => parts[part] ?? fc.constant(part)))
          .map((all) => all.join('')),
      ),
    );
  let [E, S] = [fc.constantFrom(...ATOMS), fc.constant('see(a)\n')] as fc.Arbitrary<string>[];
  for (let depth = 0; depth < 3; depth++) {
    E = fc.oneof(fc.constantFrom(...ATOMS), { arbitrary: from(expressions, { E: E!, S: S!, _: gap }), weight: 2 });
    S = from(STATEMENTS, { E, S: S! });
  }
  return fc.tuple(S!, S!).map(([first, second]) => `async function f(a, b, o) {;\n${first}${second}}`);
}

const errorsIn = (text: string, lang: 'jsx' | 'ts'): string[] =>
  earlyErrors({ file: `a.${lang}`, text }, { lang, sourceType: 'module' });

test('every mutant of a TypeScript program parses, and so does its instrumented form', async () => {
  const valid = programs([...EXPRESSIONS, ...TYPED, ...TYPED]).filter((text) => errorsIn(text, 'ts').length === 0);
  await fc.assert(
    fc.asyncProperty(valid, async (text) => {
      const mutants = await everyMutantOf(text);
      const { placements, loadSite } = await instrumented({ file: 'a.ts', text }, mutants);
      const broken = mutants
        .map((mutant) => applyMutant(text, mutant))
        .filter((each) => errorsIn(each, 'ts').length > 0);
      expect(broken).toEqual([]);
      // Only two comparisons, which could turn into type arguments, give cause to watch the whole file.
      const unplaced = mutants.filter(({ id }) => placements.get(id)!.site === loadSite);
      expect(/[<>][^]*[<>]/.test(text) ? [] : unplaced).toEqual([]);
    }),
    RUNS,
  );
});

test('a switch is its edit in any JavaScript program', async () => {
  const valid = programs(EXPRESSIONS).filter((text) => errorsIn(text, 'jsx').length === 0);
  // Functions print alike, since their text does change.
  const call = `\nconst text = Function.prototype.toString; Function.prototype.toString = () => 'f';
    f(1, ' b ', { m() { return this; } }).then(see, see).finally(() => { Function.prototype.toString = text; });`;
  await fc.assert(
    fc.asyncProperty(valid, async (text) => {
      const mutants = await everyMutantOf(text, { file: 'a.js' });
      expect(await disagreements({ file: 'a.js', text: text + call }, mutants)).toEqual([]);
    }),
    RUNS,
  );
});

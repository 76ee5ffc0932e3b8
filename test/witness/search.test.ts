import { runInThisContext } from 'node:vm';
import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { CallText } from '../../src/core/witness.ts';
import { notation } from '../../src/witness/javascript/notation.ts';
import type { Comparison, Prober } from '../../src/witness/prober.ts';
import { search } from '../../src/witness/search.ts';
import { type Call, code, type Literal, type Term } from '../../src/witness/terms.ts';

/** Each says of the arguments of `f` whether the mutant changes its result. */
type Tells = Record<string, (...args: never[]) => boolean>;

const number = (value: number): Literal => ({ kind: 'number', value });
const string = (value: string): Literal => ({ kind: 'string', value });
const list = (...items: Term[]): Term => ({ kind: 'list', open: '[', close: ']', items, spare: [] });

async function found(tells: Tells, args: Term[], constants: Literal[] = [], own: Partial<Prober> = {}) {
  const mutants = Object.keys(tells).map((id, at): Mutant => ({
    id,
    file: 'a.js',
    operator: '',
    replacement: '',
    span: { start: at, end: at },
  }));
  const differs = ({ id }: Mutant, { expression }: CallText): boolean =>
    runInThisContext(`(f) => ${expression}`)(tells[id]);
  const asked: string[] = [];
  const outcome = { kind: 'returns', text: '', isLiteral: true } as const;
  const prober: Prober = {
    notation,
    budget: 100,
    notes: [],
    seeds: () => Promise.resolve([]),
    constants: (mutant) => Promise.resolve(mutant === mutants[0] ? constants : []),
    explore: (calls) => Promise.resolve(calls.map(() => ({ reached: mutants, near: [] }))),
    compare: (trials) =>
      Promise.resolve(
        trials.map(({ mutant, calls }) =>
          calls.map((call): Comparison => {
            asked.push(call.expression);
            const others = mutants.filter((other) => other !== mutant && differs(other, call));
            return { end: differs(mutant, call) ? 'differs' : 'same', others };
          }),
        ),
      ),
    confirm: (pairs) => Promise.resolve(pairs.map(({ call }) => ({ ...call, original: outcome, mutated: outcome }))),
    close: () => Promise.resolve(),
    ...own,
  };
  const seed: Call = {
    beside: '',
    imports: [],
    setup: [],
    expression: code('f(', ...args.flatMap((term, at) => (at ? [', ', term] : [term])), ')'),
  };
  const witnesses = await search(prober, mutants, [seed]);
  return { calls: Object.fromEntries([...witnesses].map(([{ id }, { expression }]) => [id, expression])), asked };
}

test('meets a boundary from the constants, and simplifies the rest', async () => {
  const { calls } = await found({ edge: (n: number) => n === 100 }, [number(37), string('some name')], [number(100)]);
  expect(calls).toEqual({ edge: "f(100, 'a')" });
});

test('shrinks a list to what matters', async () => {
  const tells = { long: (items: number[]) => items.some((n) => n > 500) };
  expect((await found(tells, [list(...[12, 77, 987.5, 31, 8].map(number))])).calls).toEqual({ long: 'f([990])' });
});

test('simplifies a literal in all its places at once', async () => {
  const tells = { same: (a: string, b: string) => a === b && a !== '' };
  expect((await found(tells, [string('user:42'), string('user:42')])).calls).toEqual({ same: "f('a', 'a')" });
});

test("takes up another mutant's call that happens to tell it apart", async () => {
  const { calls } = await found({ never: () => false, lucky: (n: number) => n === 4712 }, [number(5)], [number(4711)]);
  expect(calls).toEqual({ lucky: 'f(4712)' });
});

test('stays within its budget, repeats no call, and is the same every time', async () => {
  const run = () => found({ never: () => false }, [number(5), string('a b'), list(number(1))]);
  const { calls, asked } = await run();
  expect([calls, asked.length, new Set(asked).size]).toEqual([{}, 100, 100]);
  expect((await run()).asked).toEqual(asked);
});

test('reports nothing that is not confirmed', async () => {
  const confirm: Prober['confirm'] = (pairs) => Promise.resolve(pairs.map(() => undefined));
  expect((await found({ always: () => true }, [number(5)], [], { confirm })).calls).toEqual({});
});

/** Any sequence of disable comments, against a model that reads them from top to bottom. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DISABLED } from '../../src/languages/disable-comments.ts';
import { mutantsOf as pythonMutantsOf } from './python/sources.ts';
import { mutantsOf } from './sources.ts';

const OPERATORS = ['NumberLiteral', 'StringLiteral'];

const directive = fc.record({
  tool: fc.constantFrom('testbite', 'Stryker'),
  verb: fc.constantFrom('disable', 'disable', 'restore'),
  isForNextLine: fc.boolean(),
  names: fc.subarray(['all', 'NumberLiteral', 'stringliteral', 'REGEX'], { maxLength: 2 }),
  reason: fc.constantFrom('', 'why', 'all: é, next-line', 'testbite restore'),
  gap: fc.constantFrom(' ', ' ', '  ', '\t'),
  colon: fc.constantFrom(':', ': ', ' : '),
  /** A comment that only speaks of a directive, or a string that holds one, does nothing. */
  place: fc.constantFrom('line', 'line', 'block', 'mention', 'string'),
});
type Directive = typeof directive extends fc.Arbitrary<infer Value> ? Value : never;

/** Each statement, as the directives above it. */
const statements = fc.array(fc.array(directive, { maxLength: 2 }), { minLength: 1, maxLength: 6 });

function spelt({ tool, verb, isForNextLine, names, reason, gap, colon }: Directive): string {
  const words = [tool, verb, isForNextLine && 'next-line', names.join(`,${gap}`)].filter(Boolean);
  return words.join(gap) + (reason && colon + reason);
}

function reasonsBy(model: Directive[][]): (string | undefined)[] {
  const lasting = new Map<string, string | undefined>();
  return model.flatMap((directives) => {
    const here = new Map(lasting);
    for (const { tool, verb, isForNextLine, names, reason, place } of directives) {
      if (place === 'mention' || place === 'string') continue;
      const isForAll = names.includes('all') || (names.length === 0 && tool === 'testbite');
      for (const operator of OPERATORS) {
        if (!isForAll && !names.some((name) => name.toLowerCase() === operator.toLowerCase())) continue;
        for (const state of isForNextLine ? [here] : [here, lasting])
          state.set(operator, verb === 'disable' ? reason || DISABLED : undefined);
      }
    }
    return OPERATORS.map((operator) => here.get(operator));
  });
}

test.for([
  { language: 'JavaScript', find: mutantsOf, line: '//', block: (text: string) => `/* ${text} */`, numRuns: 200 },
  { language: 'Python', find: pythonMutantsOf, line: '#', block: (text: string) => `#${text}\n`, numRuns: 50 },
])('in $language, the last comment that covers a mutant decides', async ({ find, line, block, numRuns }) => {
  const property = fc.asyncProperty(statements, fc.constantFrom('\n', '\r\n'), async (model, lineEnd) => {
    const lines = model.flatMap((directives) => {
      const comments = directives.map((each) => {
        const text = spelt(each);
        return { line: `${line} ${text}`, block: block(text), mention: `${line} See ${text}`, string: '' }[each.place];
      });
      const quoted = directives.flatMap((each) => (each.place === 'string' ? `${line} ${spelt(each)}` : []));
      return [...comments, `x = f(5, "😀 ${quoted.join('')}")`];
    });
    const mutants = await find(lines.join('\n').replaceAll('\n', lineEnd));
    const reasons = mutants.filter(({ operator }) => OPERATORS.includes(operator)).map(({ ignored }) => ignored);
    expect(reasons).toEqual(reasonsBy(model));
  });
  await fc.assert(property, { seed: 11, numRuns });
});

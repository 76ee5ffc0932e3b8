import { expect, test } from 'vitest';
import { steady } from '../../src/hunt/outside/steady.ts';
import { assessHunt } from '../../src/jobs/hunt/gate.ts';
import { modesOf } from '../../src/jobs/hunt/modes.ts';

test.for<[Parameters<typeof modesOf>[0], string[], string[]]>([
  [{}, ['spec', 'property'], []],
  [{ modes: [] }, ['spec', 'property'], []],
  [{ bin: 'tool', paths: [] }, [], ['cli']],
  [{ start: 'npm start' }, [], ['http']],
  [{ url: 'http://localhost:1', pages: ['/'] }, [], ['browser']],
  [{ bin: 'tool', openapi: 'api.yaml' }, [], ['http', 'cli']],
  [{ modes: ['spec', 'cli'], paths: ['src'] }, ['spec'], ['cli']],
])('the modes of %j', ([options, inCode, outside]) => {
  expect(modesOf(options)).toEqual({ inCode, outside });
});

test('an option that no mode would heed is refused', () => {
  expect(() => modesOf({ modes: ['spec'], url: 'http://localhost:1' })).toThrow(
    '--url is for the mode http or browser',
  );
  expect(() => modesOf({ modes: ['cli'], paths: ['src'] })).toThrow('the path "src" has no meaning');
  expect(() => modesOf({ modes: ['spec'], until: 'map' })).toThrow('--until is for the mode assumptions alone');
});

test('what differs between runs is kept out of a request, and values are not', () => {
  const said =
    'id 3f2b8c1e-0a4d-4c6e-9b1a-7d5e2f8a9c0b made 2027-01-02T10:50:41.123Z on localhost:41234, n-1798887041123: 404';
  expect(steady(said, 'a.mjs')).toBe('id … made … on localhost:…, n-…: 404');
});

test('an escaped line break leaves no letter behind where a listing is taken out', () => {
  const said = String.raw`'Traceback:\n  File "x", line 1, in y\n    code\nBrokenPipeError: 32'`;
  expect(steady(said, 'a.mjs')).toBe(String.raw`'Traceback:\n  BrokenPipeError: 32'`);
  expect(steady(String.raw`got\ntotal(a) { return a; }`, 'a.mjs')).toBe(String.raw`got\n(a function)`);
});

test.for([
  ['http', ['broken', 'broken', 'unproven'], 'most tests of /notes are broken'],
  ['http', ['broken', 'unproven'], undefined],
  ['spec', ['broken', 'broken', 'unproven'], undefined],
] as const)('in the mode %s, a gate over %j has the gap: %s', ([mode, outcomes, gap]) => {
  const rulings = outcomes.map((outcome) => ({ mode, outcome, unit: '/notes' }));
  const result = { rulings, findings: [], leftOut: [], untested: [], exchanges: [], account: { waiting: [] } };
  expect(assessHunt(result as never, 0.8)?.gap).toBe(gap);
});

/** A reason says what failed and where, in the same words each time. */

import { expect, test } from 'vitest';
import type { Failure, Frame } from '../../src/core/run.ts';
import { failureIn, FAILS_NOW, funnelOf, type Ruling } from '../../src/trial/proposal.ts';
import { commonTo, describe, inOneLine } from '../../src/trial/wording.ts';

test.for([
  ['\u001B[31mno\u001B[39m <A at 0x7F12ab34cd56> 0x12', 'no <A at 0x…> 0x12'],
  ["<Mock id='140234567'> id='12'", "<Mock id='…'> id='12'"],
  ['/tmp/x1/y, $TMPDIR/a/b: a/tmp/b', '/tmp/… $TMPDIR/…: a/tmp/b'],
  [
    "localhost:41234 127.0.0.1:41234 ('0.0.0.0', 41234) [::1]:41234 :::41234 localhost:80",
    "localhost:… 127.0.0.1:… ('0.0.0.0', …) [::1]:… :::… localhost:80",
  ],
  ['PID 77, port: 8080 (node:123)', 'PID …, port: … (node)'],
  [
    'in 0.31s, took  12 ms, duration: 1s, duration_ms 3.5 ms, Time: 2 seconds',
    'in …, took …, duration: …, duration_ms …, Time: …',
  ],
  ['a (12ms) b (1.5 s) c (2 items)', 'a b c (2 items)'],
  ['Property failed after 12 tests', 'Property failed'],
  ['a.js?t=123 b.js?testbiteRun=ab c.js?testbite=1 d?q=1', 'a.js b.js c.js d?q=1'],
  [
    "no 'x' in (/opt/env/lib/python3.12/site-packages/a.py), '/srv/node_modules/b', c/node_modules/d",
    "no 'x' in (…/site-packages/a.py), '…/node_modules/b', c/node_modules/d",
  ],
  ['/usr/lib/python3.12/os.py /node_modules/a', '…/lib/python3.12/os.py …/node_modules/a'],
  ["Cannot find './a'\n\nRequire stack:\n  - t.js\n- /opt/mocha.js\nthen", "Cannot find './a' then"],
  [
    ' no \n\n{ seed: 1 }\nShrunk 12 time(s)\n- Expected\n+ Received\n+  where <f> = a\nNode.js v22.1\nsee Hint: a ',
    'no see Hint: a',
  ],
  ['123456789'.split('').join('\n'), '1 2 3 4 5 6 7 8'],
  ['x'.repeat(500), 'x'.repeat(500)],
  ['x'.repeat(501), `${'x'.repeat(500)}…`],
])('%j in one line', ([said, line]) => {
  expect(inOneLine(said!)).toBe(line);
});

test.for([
  ['got id-4f2 for 3 at 1.5', 'got id-a91 for 3 at 2.5', 'got … for 3 at …'],
  ['got a b, then 3', 'got c, then 3', 'got …, then 3'],
  ['got c, then 3', 'got a b, then 3', 'got …, then 3'],
  ['got a ', 'got a b', 'got a '],
])('%j and %j have %j in common', ([one, other, common]) => {
  expect(commonTo(one!, other!)).toBe(common);
});

const TEST = { file: 'a.test.js', text: `  first();\r\n\r\n${'y'.repeat(161)}` };
const thrown = (text: string, ...frames: Frame[]): Partial<Failure> => ({ thrown: { text, frames } });
const own = (line: number): Frame => ({ file: TEST.file, line });

test.for<[Partial<Failure>, string]>([
  [{ message: 'adds: no', title: 'adds' }, 'no'],
  [{ message: 'adds up: no', title: 'adds' }, 'adds up: no'],
  [{ message: 'undefined: no' }, 'undefined: no'],
  [{ message: 'brief', ...thrown('') }, 'brief'],
  [thrown('no', { ...own(3), isInstalled: true }, own(1), own(3)), 'no; at `first();`'],
  [
    thrown('no', { file: 'node:fs', line: 1, isInstalled: true }, { file: 'a.js', line: 3 }, own(1)),
    'no; thrown in a.js; at `first();`',
  ],
  [thrown('no', own(2)), 'no'],
  [thrown('no', own(9)), 'no'],
  [thrown('no', own(3)), `no; at \`${'y'.repeat(160)}…\``],
  [
    thrown('failed\nCounterexample: [0, 1]\nwhy, Counterexample: none'),
    'failed why, Counterexample: none; Counterexample: [0, 1]',
  ],
  [thrown('no\nFalsifying example: test_a(\n    n=f(0),\n)\nmore'), 'no more; Falsifying example: test_a( n=f(0), )'],
  [thrown('Failing explicit test case: test_a(n=0)\nno'), 'no; Failing explicit test case: test_a(n=0)'],
])('describes %j', ([failure, told]) => {
  expect(describe({ kind: 'throw', message: '', ...failure }, TEST)).toBe(told);
});

test("a finding's failure is its reason without the opening", () => {
  expect([`${FAILS_NOW}no`, 'other'].map((reason) => failureIn({ reason } as Ruling))).toEqual(['no', 'other']);
});

test('the funnel counts each outcome', () => {
  const funnel = funnelOf([{ outcome: 'flaky' }, { outcome: 'delivered' }, { outcome: 'flaky' }]);
  expect(funnel).toEqual({
    proposed: 3,
    broken: 0,
    flaky: 2,
    finding: 0,
    trivial: 0,
    redundant: 0,
    unproven: 0,
    delivered: 1,
  });
});

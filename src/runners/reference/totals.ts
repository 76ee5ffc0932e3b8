/** Reads the totals that a test runner prints last. */

import { stripVTControlCharacters } from 'node:util';

const NO_TESTS = [
  /^=* ?(?:no tests ran|(?:\d+ (?:skipped|deselected|warnings?)[, ]*)+) ?in [\d.]+s(?![^]*\d+ errors?\b)/m,
  /^Ran 0 tests in [^]*^(?:OK|NO TESTS RAN)|^Ran (\d+) tests? in .*\s+(?:OK|NO TESTS RAN) \(skipped=\1\)/m,
  /^(?:Error: )?No test(?: file)?s found/m,
  /^ *Tests:? +(?:no tests|(?:\d+ (?:skipped|todo)[ |,]*)+(?:\(\d+\)|\d+ total))/m,
  /^ +0 passing\b(?![^]*\d+ failing)/m,
  /^Could not find '.*\*.*'$/m,
  /^[#ℹ] pass 0\n[#ℹ] fail 0$/m,
];

interface Totals {
  passed: number;
  /** With those that failed. */
  ran: number;
}

export function ranNoTests(output: string): boolean {
  const text = stripVTControlCharacters(output);
  // One command may run several suites, of which only some are empty.
  return (
    NO_TESTS.some((pattern) => pattern.test(text)) && !/\b[1-9]\d* (?:passed|passing|failed)\b|pass [1-9]/.test(text)
  );
}

/** `undefined` when there are none, as after a crash. */
export function totalsIn(output: string): Totals | undefined {
  const text = stripVTControlCharacters(output);
  const last = (pattern: RegExp): RegExpExecArray | undefined => [...text.matchAll(pattern)].at(-1);
  const sum = (summary: string, counts: RegExp): number =>
    [...summary.matchAll(counts)].reduce((total, [, count]) => total + Number(count), 0);

  const [, ran, others = ''] = last(/^Ran (\d+) tests? in .*\s+(?:OK|FAILED)(.*)/gm) ?? [];
  if (ran)
    return {
      ran: Number(ran),
      passed:
        Number(ran) - sum(others, /skipped=(\d+)/g) - Math.min(Number(ran), sum(others, /(?:failures|errors)=(\d+)/g)),
    };
  const [, tests, pass] = last(/^[#ℹ] tests (\d+)\n(?:[#ℹ] .*\n)*?[#ℹ] pass (\d+)/gm) ?? [];
  if (tests) return { ran: Number(tests), passed: Number(pass) };
  const [summary] =
    last(/^ *Tests:? +\d.*|^ +\d+ passing.*(?:\n +\d+ (?:pending|failing))*|^[= ]*\d+ \w+.* in [\d.]+s.*/gm) ?? [];
  if (summary === undefined) return undefined;
  return { passed: sum(summary, /(\d+) pass(?:ed|ing)/g), ran: sum(summary, /(\d+) (?:pass|fail|error)/g) };
}

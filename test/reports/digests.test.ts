/** What each job's digest says, and that hostile text stays text on its way through. */

import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import type { CheckResult, Gates } from '../../src/core/result.ts';
import { assessClaims } from '../../src/jobs/claims/gate.ts';
import { assess } from '../../src/jobs/gates.ts';
import { assessHunt } from '../../src/jobs/hunt/gate.ts';
import type { HuntResult } from '../../src/jobs/hunt/result.ts';
import type { Listed } from '../../src/jobs/review.ts';
import type { Digest } from '../../src/reports/digest.ts';
import { benchmarkDigest, probesDigest } from '../../src/reports/digests/benchmark.ts';
import { checkDigest } from '../../src/reports/digests/check.ts';
import { claimsDigest } from '../../src/reports/digests/claims.ts';
import { hardenDigest } from '../../src/reports/digests/harden.ts';
import { huntDigest } from '../../src/reports/digests/hunt.ts';
import { matrixDigest, scaffoldDigest } from '../../src/reports/digests/matrix.ts';
import { waitingDigest } from '../../src/reports/digests/requests.ts';
import { catchesDigest, reviewDigest } from '../../src/reports/digests/review.ts';
import { verifyDigest } from '../../src/reports/digests/verify.ts';
import { markdownOf } from '../../src/reports/markdown/index.ts';
import { sarifOf } from '../../src/reports/sarif.ts';
import type { Ruling } from '../../src/trial/proposal.ts';
import { expectHarmless, expectOnlyText, HOSTILE as H, type Run, runIn } from './hostile.ts';
import { fileOf, fileWith, replaysOf, resultOf } from './results.ts';

const SITE = { folder: '', anchor: 'package.json' };
const COST = { usd: 0, inputTokens: 0, outputTokens: 0, isPriceKnown: true };
const CELL = { layer: 'L1', direction: 'D1' } as const;
const REQUEST = { id: 'r', kind: 'test', promptFile: H, answerFile: H } as const;

function cart(lead = '', lineEnd = '\n'): CheckResult {
  const text = `${lead}if (a < b) f(${H});\nx = c ? d : e;\n  g();\n  h();\nwaived();\n`.replaceAll('\n', lineEnd);
  const line = (code: string): number => text.slice(0, text.indexOf(code)).split('\n').length;
  const uncovered = ['  g()', '  h()'].map((code) => ({ line: line(code), within: H }));
  const file = fileOf(
    'a.js',
    text,
    [
      { from: 'a < b', to: 'true', verdict: 'Survived', operator: 'ConditionalExpression' },
      { from: 'a < b', to: 'a <= b', verdict: 'Survived' },
      { from: 'd : e', to: '0', verdict: 'NoCoverage' },
      { from: 'waived()', to: '', verdict: 'Ignored' },
    ],
    { covered: [1], uncovered: [...uncovered, { line: line('waived') }] },
  );
  const placebos = { tests: [{ file: 't.js', name: H, line: line('if (a'), reason: H }], gaps: [] };
  return resultOf([file], { scope: H, notes: [H], placebos });
}

function checked(result: CheckResult, gates: Gates = {}): Digest {
  return checkDigest(result, assess(result, gates));
}

const FINDING: Finding = {
  id: 'abc',
  name: H,
  sentence: H,
  unit: { file: 'app/a.js', name: H },
  mode: 'spec',
  requirement: { id: 'R1', text: H, origin: 'spec', file: 'SPEC.md', line: 3 },
  class: 'unclassified',
  confidence: 0.9,
  factors: { reproduction: 1, fidelity: 1, classifier: 1, authority: 0.9 },
  doubts: [H],
  failure: H,
  test: { file: 't.js', text: H },
  alike: [H],
};

function hunted(more: Partial<HuntResult> = {}): Digest {
  const outside = { id: 'def', unit: { file: '', name: 'GET /' }, confidence: 0.5, scene: { response: H, curl: H } };
  const result: HuntResult = {
    folder: 'app',
    scope: H,
    modes: ['spec'],
    units: [{ ...FINDING.unit, line: 7, requirements: [], passedOver: {} }],
    findings: [{ ...FINDING, ...outside }, FINDING, { ...FINDING, id: 'ghi', waived: H }],
    account: { model: H, cost: COST, asked: 0, recalled: 0, waiting: [], notes: [H] },
    leftOut: [],
    untested: [],
    rulings: [],
    exchanges: [],
    files: [],
    notes: [],
    stopped: undefined,
    durationMs: 1,
    ...more,
  };
  return huntDigest(result, assessHunt(result, 0.8));
}

function hardened(): Digest {
  const before = cart();
  const aims = [before.files[0]!.mutants[1]!.mutant];
  const proposal = { name: H, sentence: H, file: 't.js', text: H, aims };
  const rulings: Ruling[] = [
    { proposal, outcome: 'delivered', reason: H, kills: aims },
    { proposal, outcome: 'finding', reason: H, kills: [] },
  ];
  const files = [{ file: H, isNew: true }];
  return hardenDigest({ modes: [], before, rulings, files, notes: [H], stopped: undefined, durationMs: 1 }, false);
}

function claimed(): Digest {
  const claims = (['proven', 'untested', 'unnoticed', undefined] as const).map((level, at) => {
    return { file: 'a.js', line: at + 1, name: H, aliases: [], level, reason: H, named: true, advertised: at === 2 };
  });
  const result = { scope: H, isStatic: false, claims, alreadyEmpty: [], skipped: [], setAside: [], notes: [] };
  return claimsDigest(result, assessClaims(result, { failOnClaims: true }));
}

function verified(): Digest {
  const mutant = { id: 'm', file: 'a.js', original: H, replacement: '' };
  const replays = (['holds', 'kills-no-more', 'test-gone'] as const).map((state) => {
    return { test: { file: 't.js', name: H, sentence: H }, mutant, state };
  });
  const receipts = { total: 3, replays, notReached: 0, isPruned: false };
  return verifyDigest({
    ...replaysOf([{}, { observed: 'failed', agrees: false, detail: H }], { command: H }),
    receipts,
  });
}

function reviewed(): Digest {
  const own = { order: 0, name: H, sentence: H, file: 't.js', text: H, mutants: [], proof: { sources: {} }, job: {} };
  const waiting = (['delivered', 'unproven', 'finding'] as const).map((kind): Listed => ({ ...own, kind, id: kind }));
  const deeds = [{ item: waiting[0]!, action: 'kept', reason: H, exitCode: 1 } as const];
  return reviewDigest({ deeds, waiting, running: [], notes: [H] });
}

function benchmarked(requests: (typeof REQUEST)[]): Digest {
  const findings = [{ name: H, class: '', confidence: 0.9, failure: H, onCorrect: 'fails' as const }];
  const attempt = { corpus: H, unit: H, mode: 'spec', model: H, tests: [], unrun: 0, findings, cost: COST, notes: [] };
  return benchmarkDigest({ gateConfidence: 0.8, corpora: [{ name: H }], attempts: [attempt], requests, problems: [] });
}

const JOBS: [job: string, make: () => Digest, remarks: string[], isPartial: boolean][] = [
  [
    'check',
    () => checked(cart()),
    ['placebo t.js:1', 'survivor a.js:1', 'survivor a.js:1', 'uncovered a.js:6', 'uncovered a.js:5'],
    false,
  ],
  ['harden', hardened, ['finding a.js:1', 'delivered-test a.js:1', 'survivor a.js:1', 'uncovered a.js:5'], false],
  ['hunt', () => hunted(), ['finding a.js:7', 'finding ../SPEC.md:3'], false],
  ['claims', claimed, ['unnoticed-symbol a.js:3', 'untested-symbol a.js:2', 'unjudged a.js:4'], true],
  ['verify', verified, ['disagreement src/a.ts:2', 'broken-receipt a.js:1', 'stale-receipt a.js:1'], false],
  ['review', reviewed, ['reviewed', 'delivered-test', 'unproven-test', 'finding'], false],
  ['resume', () => waitingDigest('resume', [REQUEST]), ['request'], true],
  ['benchmark', () => benchmarked([]), ['false-block', 'missed-bug'], false],
  ['benchmark', () => benchmarked([REQUEST]), ['request'], true],
  [
    'benchmark',
    () => {
      const shown = { showing: 'passes', message: H } as const;
      return probesDigest({ probes: [{ corpus: H, unit: H, isSound: false, buggy: shown, correct: shown }] });
    },
    ['unsound-probe'],
    false,
  ],
  [
    'catches',
    () => {
      const one = { ...FINDING, key: 'k', date: '2026-01-02T00:00:00Z', fingerprint: '', model: H, commit: null };
      return catchesDigest({ catches: [one], file: H, notes: [] });
    },
    ['catch app/a.js:1'],
    false,
  ],
  [
    'matrix',
    () => {
      const place = { ...CELL, by: 'name', inferred: false } as const;
      const tests = [{ file: 't.js', line: 4, name: H, place, standing: { status: 'unearned', reason: H } as const }];
      const gaps = [{ ...CELL, kind: 'pure' as const, why: '', what: '', example: { file: 'a.js', line: 2, name: H } }];
      const rest = { scope: H, isStatic: false, skippedTests: 0, kinds: [], notes: [] };
      return matrixDigest(
        { ...rest, tests, gaps, setAside: [{ file: '', name: H, kind: 'failing', message: H }] },
        true,
      );
    },
    ['unearned-cell t.js:4', 'failing-test', 'empty-cell a.js:2'],
    true,
  ],
  [
    'scaffold',
    () => {
      const skeletons = [{ ...CELL, symbol: H, title: 'adds' }];
      const text = "\ntest.skip('adds');";
      return scaffoldDigest({ source: H, file: 't.js', text, companions: [H], isWritten: true, skeletons, twins: 0 });
    },
    ['skeleton t.js:2'],
    false,
  ],
];

test.each(JOBS)('%s (%#) has its remarks, as text in Markdown and in valid SARIF', (job, make, remarks, isPartial) => {
  const digest = make();
  expect(digest.remarks.map(({ rule, place }) => rule + (place ? ` ${place.file}:${place.line}` : ''))).toEqual(
    remarks,
  );
  expectOnlyText(markdownOf(digest, { color: false, verbose: true }));
  const sarif = sarifOf(digest, SITE);
  expectHarmless(sarif);
  expect(runIn(sarif)).toMatchObject({
    automationDetails: { id: `testbite/${job}/` },
    invocations: [{ executionSuccessful: !isPartial }],
  });
});

test('fingerprints outlive a move of lines, and CRLF changes nothing', () => {
  const resultsOf = (result: CheckResult): Run['results'] => runIn(sarifOf(checked(result), SITE)).results;
  const [here, moved] = [resultsOf(cart()), resultsOf(cart('\n\n'))];
  expect(moved.map((one) => one.partialFingerprints)).toEqual(here.map((one) => one.partialFingerprints));
  expect(moved[0]!.locations).not.toEqual(here[0]!.locations);
  expect(resultsOf(cart('', '\r\n'))).toEqual(here);
});

test('of the survivors on a line, the most telling leads, and the rest are minor', () => {
  const survivors = checked(cart()).remarks.filter(({ rule }) => rule === 'survivor');
  expect(survivors.map(({ title, isMinor }) => [title.split('→ ')[1], isMinor])).toEqual([
    ['a <= b', undefined],
    ['true', true],
  ]);
});

test.each<[string, CheckResult, string, boolean]>([
  ['clean', resultOf([fileWith({ Killed: 2 })]), 'Mutation score 100%: no mutant survived.', false],
  ['stopped', resultOf([fileWith({ Killed: 2 })], { stopped: 'max-time' }), 'The run stopped early.', true],
  ['unjudged', resultOf([fileWith({ Killed: 1, Pending: 1 })]), 'Mutation score 100%: 1 mutant got no verdict.', true],
  ['empty', resultOf([], { emptyBecause: 'Nothing changed.' }), 'Nothing to judge. Nothing changed.', false],
])('a check that is %s says so', (_, result, headline, isPartial) => {
  const digest = checked(result, { failUnder: 80 });
  expect(digest).toMatchObject({ headline, isPartial, gates: [{ standing: isPartial ? 'undecided' : 'passed' }] });
});

test('a finding that fails the gate is an error, and one from outside has its scene', () => {
  const { remarks, gates } = hunted();
  expect(gates).toEqual([{ standing: 'failed', text: '1 finding at a confidence of 0.8 or more.' }]);
  expect(remarks.map(({ level }) => level)).toEqual(['error', 'warning']);
  expect(remarks[1]!.details.map(({ label }) => label)).toEqual(expect.arrayContaining(['Response', 'Send again']));
  expect(hunted({ findings: [], untested: ['f'] })).toMatchObject({
    isPartial: true,
    gates: [{ standing: 'undecided' }],
  });
});

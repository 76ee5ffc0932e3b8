/** The HTML report's markup. test/e2e/html-report.test.ts has what only a browser can tell. */

import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import type { MatrixResult, MatrixTest } from '../../src/core/matrix.ts';
import type { FileResult } from '../../src/core/result.ts';
import type { HardenResult } from '../../src/jobs/harden.ts';
import type { HuntResult } from '../../src/jobs/hunt/result.ts';
import type { Digest } from '../../src/reports/digest.ts';
import { htmlOf } from '../../src/reports/html/index.ts';
import type { Ruling } from '../../src/trial/proposal.ts';
import { folder } from '../project/folder.ts';
import { fileOf, resultOf, type Sketch } from './results.ts';

const DIGEST: Digest = { job: 'check', headline: 'Done.', figures: [], gates: [], remarks: [], notes: [] };
const HOSTILE = '"\'><x-evil on=1></script><!--\u001B\u0000\u202E';

const pageOf = (...files: FileResult[]): string => htmlOf(DIGEST, { job: 'check', result: resultOf(files) });
const all = (html: string, pattern: RegExp): string[] => [...html.matchAll(pattern)].map(([, found]) => found!);
const sectionOf = (html: string, id: string): string =>
  all(html, new RegExp(`<section id="${id}">(.*?)</section>`, 'gs')).join('');
const textOf = (html: string): string =>
  html.replaceAll(/<[^>]*>/g, '').replaceAll(/&#(\d+);/g, (_, unit: string) => String.fromCharCode(Number(unit)));
const marksOf = (html: string): string[] =>
  all(html, /<mark class="(.*?)<\/mark>/g).map((mark) => textOf(mark.replace('">', ': ')));

function expectInert(html: string): void {
  expect(html).not.toMatch(/<x-evil|<!--|[^\P{Cc}\n]|\u202E/u);
  expect(all(html, /(<\/script>)/g)).toHaveLength(1);
  expect(textOf(html)).toContain('<x-evil on=1></script><!--');
}

function ruling(outcome: Ruling['outcome'], text: string, kills: Ruling['kills'] = []): Ruling {
  return { proposal: { name: text, sentence: text, file: text, text, aims: kills }, outcome, reason: text, kills };
}

test('marks nested spans, after tabs and astral characters, alike with CRLF', () => {
  const text = "// 😀\n\tif ('😀' && a < b) {\n\t\tgo();\n\t}\n";
  const page = (ending: string): string =>
    pageOf(
      fileOf('a.ts', text.replaceAll('\n', ending), [
        { from: "'😀' && a < b", to: 'true', verdict: 'Killed' },
        { from: 'a < b', to: 'a <= b', verdict: 'Survived' },
        { from: '{\n\t\tgo();\n\t}'.replaceAll('\n', ending), to: '{}', verdict: 'NoCoverage' },
      ]),
    );
  expect(marksOf(page('\n'))).toEqual(["Killed: '😀' && ", 'Survived Killed: a < b', 'NoCoverage: {']);
  expect(page('\r\n')).toBe(page('\n'));
});

test('folds the lines that are far from the scope, and keeps them all', () => {
  const lines = Array.from({ length: 300 }, (_, at) => `line(${at + 1});`);
  const html = pageOf(fileOf('a.ts', lines.join('\n'), [{ from: 'line(50)', to: '', verdict: 'Survived' }]));
  expect(all(html, /<summary>(Lines .*?)</g)).toEqual(['Lines 1 to 45', 'Lines 55 to 300']);
  expect(all(html, /class="number">\d+<\/span><code>(.*?)<\/code>/g).map(textOf)).toEqual(lines);
});

test('does not repeat a long line for each of its mutants', () => {
  const terms = Array.from({ length: 500 }, (_, at) => `a${at} < b`);
  const sketches = terms.map((from): Sketch => ({ from, to: 'true', verdict: 'Survived' }));
  const html = pageOf(fileOf('min.js', terms.join(' || '), sketches));
  expect(marksOf(html)).toHaveLength(500);
  expect(html.length / 500).toBeLessThan(1200);
});

test('names neither the folder of the run nor the home folder, but leaves source as it is', () => {
  const notes = [`at file://${process.cwd()}/src/a.ts`, `${process.cwd()}-other`];
  const html = htmlOf({ ...DIGEST, notes });
  expect(all(html, /<li>(.*?)<\/li>/g)[0]).toBe('at ./src/a.ts');
  expect(all(html, /<li>(.*?)<\/li>/g)[1]).toMatch(/\w-other$/);
  expect(pageOf(fileOf('a.ts', `// ${homedir()}/a ${process.cwd()}/a`, []))).toContain(
    `${homedir()}/a ${process.cwd()}/a`,
  );
});

test('keeps every text of a digest as text, on the page of a job that has only that', () => {
  const text = HOSTILE;
  const html = htmlOf({
    job: 'claims',
    headline: text,
    figures: [{ label: text, text }],
    gates: [{ text, standing: 'failed' }],
    remarks: [
      {
        rule: 'unjudged',
        level: 'error',
        fingerprint: text,
        title: text,
        place: { file: text, line: 3 },
        details: [{ label: text, text }],
      },
    ],
    notes: [text],
    next: [`\`${text}\``],
  });
  expectInert(html);
  expect(textOf(sectionOf(html, 'remarks-1'))).toContain('\\u001b\\u0000\\u202e:3');
});

test('harden shows each test with the mutants that it kills, and only the rest as survivors', () => {
  const file = fileOf('a.ts', 'a < b;\nc < d;\n', [
    { from: 'a < b', to: 'a <= b', verdict: 'Survived' },
    { from: 'c < d', to: 'c <= d', verdict: 'Survived' },
  ]);
  const rulings = [
    ruling('delivered', HOSTILE, [file.mutants[0]!.mutant]),
    ruling('flaky', HOSTILE),
    ruling('finding', HOSTILE),
  ];
  const result: HardenResult = {
    modes: ['witness'],
    before: resultOf([file]),
    rulings,
    files: [],
    notes: [],
    stopped: undefined,
    durationMs: 1,
  };
  const html = htmlOf(DIGEST, { job: 'harden', result });
  expectInert(html);
  expect(marksOf(html)).toEqual(['Hardened: a < b', 'Survived: c < d']);
  expect(textOf(sectionOf(html, 'delivered'))).toContain('a.ts:1 a < b → a <= b a.ts#0');
  expect(all(sectionOf(html, 'survived'), /href="(.*?)"/g)).toEqual(['#f1-2']);
  expect(all(sectionOf(html, 'funnel'), /scope="row">(.*?)<\/b>/g).map(textOf)).toEqual([
    'proposed3',
    'flaky1',
    'finding1',
    'delivered1',
  ]);
  expect(textOf(sectionOf(html, 'files'))).toContain('50% 1 of 2');
});

test('hunt shows a finding with its scene, and inlines a screenshot only if it is a PNG', () => {
  const { path: root } = folder({ 'words.png': 'not a picture' });
  const png = Buffer.from('89504e470d0a1a0a0102', 'hex');
  writeFileSync(join(root, 'shot.png'), png);
  const text = HOSTILE;
  const finding = (screenshot: string): Finding => ({
    id: 'f1',
    name: text,
    sentence: text,
    unit: { file: 'app/a.ts', name: text },
    mode: 'browser',
    requirement: { id: 'R1', text, context: text, origin: 'spec', file: 'SPEC.md', line: 7 },
    class: 'spec-violation',
    confidence: 0.899,
    factors: { reproduction: 1, fidelity: 1, classifier: 0.899, authority: 1 },
    doubts: [text],
    failure: text,
    expected: '\u001B[32m490\u001B[39m',
    actual: '245',
    test: { file: text, text },
    scene: { screenshot, request: text, log: text, exitCode: 0 },
    alike: [text],
  });
  const tagged = '// testbite: layer L2, direction D1';
  const result = {
    folder: 'app',
    units: [],
    findings: ['shot.png', 'words.png', 'gone.png'].map(finding),
    rulings: [ruling('finding', tagged), ruling('redundant', tagged), ruling('broken', tagged)],
  } as unknown as HuntResult;
  const html = htmlOf(DIGEST, { job: 'hunt', result, root });
  expectInert(html);
  expect(all(html, /<img [^>]*src="(.*?)"/g)).toEqual([`data:image/png;base64,${png.toString('base64')}`]);
  for (const fact of ['../SPEC.md:7', 'Expected490Actual245', 'Exit code0', 'Confidence0.89'])
    expect(textOf(html)).toContain(fact);
  expect(all(html, /<td class[^>]*title="(.*?)"/g)).toEqual(['L2 D1 boundary, range: 2 tests, 1 failing']);
});

test('matrix says in figures what its colours say, and links each cell to its tests', () => {
  const placed = (layer: 'L1' | 'L2', standing: MatrixTest['standing']): MatrixTest => ({
    file: HOSTILE,
    line: 1,
    name: HOSTILE,
    place: { layer, direction: 'D1', by: 'comment', inferred: false },
    standing,
  });
  const earned = placed('L1', { status: 'earned', kill: { id: 'a', file: HOSTILE, line: 2, replacement: HOSTILE } });
  const unearned = { status: 'unearned', reason: HOSTILE } as const;
  const result: MatrixResult = {
    scope: '.',
    isStatic: false,
    tests: [earned, earned, placed('L1', unearned), placed('L2', unearned)],
    skippedTests: 0,
    kinds: ['pure'],
    gaps: [
      {
        layer: 'L3',
        direction: 'D1',
        kind: 'pure',
        why: '',
        what: '',
        example: { file: 'a.ts', line: 1, name: HOSTILE },
      },
    ],
    setAside: [],
    notes: [],
  };
  const html = htmlOf(DIGEST, { job: 'matrix', result });
  expectInert(html);
  const cells = [...html.matchAll(/<td class="(.*?)".*?href="#(.*?)".*?>(.*?)</g)];
  expect(cells.map(([, look, , figure]) => `${figure} ${look}`)).toEqual([
    '2/3 good depth-2',
    '0/1 bad depth-1',
    'gap warn depth-1',
  ]);
  for (const [, , id] of cells) expect(html).toContain(` id="${id}"`);
});

/** Markdown, SARIF and annotations, from digests that no job has to make. */

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { annotationsOf } from '../../src/reports/annotations.ts';
import type { Digest, Remark } from '../../src/reports/digest.ts';
import { markdownOf } from '../../src/reports/markdown/index.ts';
import { cutToFit } from '../../src/reports/markdown/room.ts';
import { prose, sentence } from '../../src/reports/markdown/text.ts';
import { sarifOf } from '../../src/reports/sarif.ts';
import {
  digestFullOf,
  digestOf,
  expectHarmless,
  expectOnlyText,
  HOSTILE,
  remarkOf,
  type Run,
  runIn,
} from './hostile.ts';

const PLAIN = { color: false, verbose: false };
const SITE = { folder: '', anchor: 'package.json' };

function many(count: number, more: Partial<Remark> = {}): Remark[] {
  return Array.from({ length: count }, (_, at) => remarkOf({ title: `Remark ${at}`, ...more }));
}

describe('Markdown', () => {
  test.each([
    ['Cart > adds 2 items, at 50%.', 'Cart > adds 2 items, at 50%.'],
    ['see @a #1 or src/a.ts.', 'see `@a #1` or `src/a.ts`.'],
    ['1. GH-7 3f9a1c07be42', '`1. GH-7 3f9a1c07be42`'],
    ['> a `b`', '`>` a `` `b` ``'],
  ])('shows %j as text', (text, shown) => {
    expect(prose(text)).toBe(shown);
  });

  test("keeps the commands in testbite's own sentences whole", () => {
    expect(sentence('Run `testbite waive ID`, or see a_b.')).toBe('Run `testbite waive ID`, or see `a_b`.');
  });

  test('no text makes markup, a link, a mention or a command', () => {
    const pieces = fc.constantFrom(...HOSTILE.split(/\s/), ' ', ' ', '\n', '`', '\\', 'word');
    const texts = fc.array(pieces, { minLength: 1 }).map((parts) => parts.join(''));
    const property = fc.property(texts, (text) => expectOnlyText(markdownOf(digestFullOf(text), PLAIN)));
    fc.assert(property, { seed: 10, numRuns: 150, examples: [[HOSTILE]] });
    expect(markdownOf(digestFullOf(HOSTILE), PLAIN)).toContain('<img src=x> </details> [a](b)');
  });

  test('leads with the failed gate, folds a long list, and counts what it leaves out', () => {
    const gates: Digest['gates'] = [
      { text: 'one', standing: 'passed' },
      { text: 'two', standing: 'failed' },
    ];
    const digest = digestOf([...many(1, { isMinor: true, title: 'Minor' }), ...many(60)], { gates });
    const markdown = markdownOf(digest, PLAIN);
    expect(markdown).toMatch(/headline.+failed:\*\* two.+passed:\*\* one.+Remark 4\n\n<details><summary>45 more/s);
    expect(markdown).toMatch(/Remark 49\n\n<\/details>\n\n… and 11 more, which `--verbose` shows.\n$/);
    expect(markdownOf(digest, { ...PLAIN, verbose: true })).toMatch(/Minor.+Remark 59\n\n<\/details>\n$/s);
  });

  test('fits a comment, whatever is long, and gives each list its share', () => {
    const long = '語 | '.repeat(2000);
    const details = [{ label: 'Log', text: `${long}\n`.repeat(25) }];
    const notes = Array.from({ length: 200 }, () => long);
    const remarks = [...many(12, { details }), ...many(1, { rule: 'uncovered', title: 'The last' })];
    const figures = notes.map((text) => ({ label: 'Package', text }));
    const markdown = markdownOf(digestOf(remarks, { headline: long, notes, figures }), { ...PLAIN, verbose: true });
    expect(Buffer.byteLength(markdown)).toBeLessThan(65_000);
    expect(markdown).toContain('The last');
    expect(markdown.match(/… and \d+ more that did not fit/g)).toHaveLength(3);
    expectOnlyText(markdown);
  });

  test("cuts a job's own Markdown after a line", () => {
    expect(cutToFit('## A\n\n- b\n')).toBe('## A\n\n- b\n');
    const cut = cutToFit('- an item of a list\n'.repeat(5000));
    expect(cut.length).toBeLessThan(65_000);
    expect(cut).toMatch(/list\n\n… and \d+ more lines that did not fit/);
  });
});

describe('SARIF', () => {
  const resultsOf = (remarks: Remark[]): Run['results'] => runIn(sarifOf(digestOf(remarks), SITE)).results;
  const printsOf = (remarks: Remark[]): string[] =>
    resultsOf(remarks).map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);

  test('is valid and harmless with hostile text', () => {
    const sarif = sarifOf(digestFullOf(`${HOSTILE}\uD800`), SITE);
    expectHarmless(sarif);
    const { results, tool } = runIn(sarif);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex]!.id)).toEqual(['placebo', 'finding']);
    expect(() => runIn(sarif.replace('"warning"', '"loud"'))).toThrow('to be null');
  });

  test('makes no placeholder or link of a message', () => {
    const [result] = resultsOf([remarkOf({ title: String.raw`{0} [a](1) \[b \n` })]);
    expect(result!.message.text).toBe(String.raw`{{0}} \[a\](1) \\\[b \n`);
  });

  test('encodes a path, and gives a result with no place the anchor', () => {
    const place = { file: 'c:é/a #1%?.js', line: 2, column: 3, endLine: 4, endColumn: 5 };
    const results = resultsOf([remarkOf({ place }), remarkOf({ place: undefined })]);
    expect(results.map(({ locations }) => locations[0].physicalLocation)).toMatchObject([
      {
        artifactLocation: { uri: 'c%3A%C3%A9/a%20%231%25%3F.js' },
        region: { startLine: 2, startColumn: 3, endLine: 4, endColumn: 5 },
      },
      { artifactLocation: { uri: 'package.json' }, region: { startLine: 1 } },
    ]);
  });

  test('tells apart results that are alike', () => {
    const others = [{ fingerprint: 'g' }, { rule: 'uncovered' }, { place: { file: 'b.js', line: 2 } }] as const;
    expect(new Set(printsOf([...many(2), ...others.map((more) => remarkOf(more))])).size).toBe(5);
  });

  test('a run that is partial, or over the limit, is not successful', () => {
    const runOf = (digest: Digest): Run => (JSON.parse(sarifOf(digest, SITE)) as { runs: [Run] }).runs[0];
    const runs = [digestOf([]), digestOf([], { isPartial: true }), digestOf(many(25_001))].map(runOf);
    expect(runs.map(({ invocations }) => invocations[0].executionSuccessful)).toEqual([true, false, false]);
    expect(runs[2]!.results.length).toBe(25_000);
  });
});

describe('annotations', () => {
  test('escape their properties and message, and have columns only on one line', () => {
    const place = { file: 'a,b:%\n.js', line: 2, column: 3, endLine: 2, endColumn: 9 };
    const details = [{ label: 'Log', text: '100%\r\n::error::x' }];
    const remarks = [
      remarkOf({ level: 'note', place: undefined }),
      remarkOf({ place, details }),
      remarkOf({ level: 'error', place: { ...place, file: 'a.js', endLine: 3 } }),
    ];
    expect(annotationsOf(digestOf(remarks)).split('\n')).toEqual([
      '::error file=a.js,line=2,endLine=3,title=testbite%3A Placebo tests::A title',
      String.raw`::warning file=a%2Cb%3A%25%0A.js,line=2,endLine=2,col=3,endColumn=9,title=testbite%3A Placebo tests::A title%0ALog:%0A  100%25%0A  \::error::x`,
      '::notice title=testbite%3A Placebo tests::A title',
      '',
    ]);
  });

  test('hostile text adds no command', () => {
    const printed = annotationsOf(digestFullOf(HOSTILE));
    expect(printed.match(/^.{9}/gm)).toEqual(['::warning', '::warning']);
    expectHarmless(printed.replaceAll(/^::warning /gm, ''));
  });

  test('are ten of each level at most', () => {
    const remarks = [...many(3, { isMinor: true }), ...many(12), ...many(11, { level: 'error' })];
    const lines = annotationsOf(digestOf(remarks)).trimEnd().split('\n');
    expect(['::warning', '::error'].map((lead) => lines.filter((line) => line.startsWith(lead)).length)).toEqual([
      10, 10,
    ]);
    expect(lines.at(-1)).toMatch(/^3 more remarks/);
  });
});

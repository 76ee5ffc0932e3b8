/** The sections on a run's mutants: what needs attention, the files with their scores, and the source. */

import type { CheckResult, FileResult } from '../../core/result.ts';
import { type Ratio, summarise } from '../../jobs/gates.ts';
import { uncoveredRemarks } from '../digests/mutants.ts';
import { locate, type Located } from '../located.ts';
import { PLAIN } from '../style.ts';
import { mostTelling } from '../survivors.ts';
import { percent } from '../words.ts';
import { listing } from './listing.ts';
import { type Content, markup, type Markup } from './markup.ts';
import { lineLink, mutantCard, mutantLink, type Shown, STATUSES, tally } from './mutant.ts';
import { badge, bar, few, type Section, table } from './parts.ts';

const MOST = { shown: 6, listed: 200, rows: 12, openLines: 3000 };

export interface ShownFile {
  file: FileResult;
  anchor: string;
  mutants: Shown[];
}

/** `amend` gives what has become of a mutant since the run. */
export function shownFiles({ files }: CheckResult, amend?: (mutant: Located) => Partial<Shown>): ShownFile[] {
  return files.map((file, nth) => {
    const anchor = `f${nth + 1}`;
    const mutants = locate([file]).map((one): Shown => ({
      ...one,
      anchor,
      status: one.verdict.status,
      ...amend?.(one),
    }));
    return { file, anchor, mutants };
  });
}

export function attentionSections(files: ShownFile[]): Section[] {
  const survivors = files.flatMap(({ mutants }) => mutants.filter(({ status }) => status === 'Survived'));
  const scored = survivors.filter(({ viaTests }) => !viaTests);
  const reached = survivors.filter(({ viaTests }) => viaTests);
  const uncovered = files.flatMap(uncoveredRows);
  return [
    survivorSection(scored, {
      id: 'survived',
      title: 'Survived',
      lead: 'The tests still pass with each of these edits.',
    }),
    { id: 'uncovered', title: 'Not covered', body: few(uncovered, MOST.rows) },
    survivorSection(reached, {
      id: 'via-tests',
      title: 'Survived outside the score',
      lead: 'These are in code that the changed tests run.',
    }),
  ];
}

function survivorSection(survivors: Shown[], heading: Omit<Section, 'body'>): Section {
  const telling = mostTelling(survivors, PLAIN).slice(0, MOST.listed) as Shown[];
  const rest = survivors.length - telling.length;
  const more = ` Shown here is the most telling of each line. The source below has ${rest} more.`;
  const cards = telling.map((one) => mutantCard(one, mutantLink(one)));
  return { ...heading, count: survivors.length, lead: [heading.lead, rest > 0 && more], body: few(cards, MOST.shown) };
}

/** Less the code that a new test has been seen to run. */
function uncoveredRows({ file, anchor, mutants }: ShownFile): Markup[] {
  const hardened = mutants.filter(({ status }) => status === 'Hardened').map(({ position }) => position.line);
  return uncoveredRemarks([file], mutants).flatMap(({ title, place }) => {
    const { line, endLine = line } = place!;
    if (hardened.some((one) => line <= one && one <= endLine)) return [];
    return markup`<p class="row">${lineLink(anchor, file.source.file, line)} <span>${title}</span></p>`;
  });
}

export function sourceSections(result: CheckResult, files: ShownFile[]): Section[] {
  const worstFirst = files.toSorted((a, b) => undetected(b) - undetected(a));
  const all = files.flatMap(({ mutants }) => mutants);
  let lines = 0;
  const listings = worstFirst.map((one) => {
    const { file, anchor, mutants } = one;
    lines += file.source.text.split('\n').length;
    const isOpen = lines <= MOST.openLines && (files.length === 1 || undetected(one) > 0);
    const statuses = tally(mutants).map(([status]) => status);
    if (file.coverage?.uncovered.length) statuses.push('NoCoverage');
    return markup`<details class="file ${statuses.join(' ')}" id="${anchor}"${isOpen && markup` open`}>
      <summary><span class="place">${file.source.file}</span> <span class="badges">${badges(mutants)}</span></summary>
      ${listing(file, anchor, mutants)}</details>`;
  });
  const heads = ['File', 'Mutation score', 'Line coverage', 'Mutants'];
  const rows = worstFirst.map((one) => fileRow(result, one));
  return [
    { id: 'files', title: 'Files', count: files.length, body: rows.length > 0 ? [table('Files', heads, rows)] : [] },
    {
      id: 'source',
      title: 'Source',
      lead: all.length > 0 && 'Open a marked line to see its mutants.',
      body: all.length > 0 ? [filter(all), listings] : listings,
    },
  ];
}

function undetected({ mutants }: ShownFile): number {
  return mutants.filter(({ status }) => status === 'Survived' || status === 'NoCoverage').length;
}

function badges(mutants: Shown[]): Content {
  return tally(mutants).map(([status, count]) => {
    const { tone, sign, label } = STATUSES[status];
    return badge(tone, `${sign} ${count} ${label}`);
  });
}

function fileRow(result: CheckResult, { file, anchor, mutants }: ShownFile): Content[] {
  const { score, lineCoverage } = summarise({ ...result, files: [file] });
  const gained = mutants.filter(({ status, viaTests }) => status === 'Hardened' && !viaTests).length;
  const isOutside = mutants.length > 0 && mutants.every(({ viaTests }) => viaTests);
  return [
    markup`<a class="place" href="#${anchor}">${file.source.file}</a>`,
    isOutside
      ? 'outside the score'
      : result.shard
        ? 'not known in a shard'
        : share({ ...score, part: score.part + gained }),
    file.coverage ? share(lineCoverage!) : 'not measured',
    markup`<span class="badges">${badges(mutants)}</span>`,
  ];
}

function share(ratio: Ratio): Content {
  if (ratio.whole === 0) return 'none';
  return markup`<span class="share">${bar('good', ratio)}<b>${percent(ratio)}</b> <small>${ratio.part} of ${ratio.whole}</small></span>`;
}

/** The style sheet does the filtering, so that it works with scripts off. */
function filter(mutants: Shown[]): Markup {
  const choices = tally(mutants).map(([status, count]) => {
    return markup`<label><input type="radio" name="only" value="${status}"> ${STATUSES[status].label} <small>${count}</small></label>`;
  });
  return markup`<div class="filter" role="radiogroup" aria-label="Show mutants by status">
    <label><input type="radio" name="only" value="" checked> all <small>${mutants.length}</small></label>${choices}</div>`;
}

/** The leaderboard of each corpus, as words and cells that any format can lay out. */

import type { Attempt, Scores } from '../jobs/benchmark/result.ts';
import { type FalseBlock, isOtherBug, type Row, rowsOf, unrealBlocks } from '../jobs/benchmark/rows.ts';
import type { Ratio } from '../jobs/gates.ts';
import { dollars } from '../models/money.ts';
import { percent, plural } from './words.ts';

export interface Board {
  title: string;
  caveat: string[];
  /** The first row has the headings. */
  table: string[][];
  /** An item's first line leads it. */
  lists: { title: string; items: string[][] }[];
}

const NONE = '-';

export function boardsOf(scores: Scores): Board[] {
  const [all, blocks] = [rowsOf(scores), unrealBlocks(scores)];
  return scores.corpora.map(({ name, caveat }) => {
    const own = <T extends { corpus: string }>(items: T[]): T[] => items.filter(({ corpus }) => corpus === name);
    const [rows, attempts] = [own(all), own(scores.attempts)];
    const lists = [
      { title: 'Baseline', items: rows.flatMap(baselineItem) },
      { title: 'Missed', items: rows.flatMap(missedItem) },
      { title: 'False blocks', items: own(blocks).flatMap((one) => (isOtherBug(one) ? [] : [blockItem(one)])) },
      { title: 'Other real bugs', items: own(blocks).filter(isOtherBug).map(blockItem) },
      {
        title: 'Not wholly judged',
        items: remarks(attempts, ({ problem }) => (problem === undefined ? [] : [problem])),
      },
      { title: 'Notes', items: remarks(attempts, notesOn) },
    ];
    return {
      title: `Corpus ${name}: ${plural(new Set(attempts.flatMap(({ unit, isCorrect }) => (isCorrect ? [] : unit))).size, 'bug')}`,
      caveat: caveat === undefined ? [] : [caveat],
      table: tableOf(rows, scores.gateConfidence),
      lists: lists.filter(({ items }) => items.length > 0),
    };
  });
}

function tableOf(rows: Row[], gate: number): string[][] {
  const ofFindings = (cell: (row: Row) => string) => (row: Row) => (row.baseline ? NONE : cell(row));
  const columns: [heading: string, cell: (row: Row) => string, isShown?: boolean][] = [
    ['Model', ({ model }) => model],
    ['Mode', ({ mode, unjudged }) => (unjudged.length > 0 ? `${mode} (${unjudged.length} unjudged)` : mode)],
    ['Caught', ({ caught, units }) => `${caught}/${units}`],
    [`At ${gate}`, ofFindings(({ caughtAtGate, units }) => `${caughtAtGate}/${units}`)],
    ['Fidelity', ({ fidelity }) => share(fidelity)],
    ['Mutation', ({ mutationScore }) => share(mutationScore), rows.some((row) => row.mutationScore)],
    [
      'Classifier',
      ({ classifierPrecision }) => share(classifierPrecision),
      rows.some((row) => row.classifierPrecision),
    ],
    ['Real blocks', ({ blocking: { real, total } }) => share({ part: real, whole: total })],
    [
      'With other bugs',
      ({ blocking: { real, otherBugs, total } }) => share({ part: real + otherBugs, whole: total }),
      rows.some(({ blocking }) => blocking.otherBugs > 0),
    ],
    ['False blocks', ofFindings(({ blocking }) => String(blocking.falseBlocks))],
    [
      'Blocks on correct',
      ({ blocksOnCorrect }) => String(blocksOnCorrect ?? NONE),
      rows.some((row) => row.blocksOnCorrect !== undefined),
    ],
    [
      'Cost',
      ({ cost }) => (cost.isPriceKnown ? dollars(cost.usd) : cost.usd > 0 ? `over ${dollars(cost.usd)}` : 'unknown'),
    ],
  ];
  const shown = columns.filter(([, , isShown = true]) => isShown);
  return [shown.map(([heading]) => heading), ...rows.map((row) => shown.map(([, cell]) => cell(row)))];
}

function share(ratio: Ratio | undefined): string {
  return ratio && ratio.whole > 0 ? `${percent(ratio, 0)} (${ratio.part}/${ratio.whole})` : NONE;
}

function baselineItem({ model, baseline, units }: Row): string[][] {
  if (!baseline) return [];
  const { pinningTests, pinnedBugs, discardedBugs } = baseline;
  return [
    [
      model,
      `Kept tests that fail once the bug is fixed: ${pinningTests}. They pin ${pinnedBugs} of ${plural(units, 'bug')}.`,
      `Bugs shown by a test that was thrown away for failing: ${discardedBugs}.`,
    ],
  ];
}

function missedItem({ model, mode, missed, baseline }: Row): string[][] {
  return baseline || missed.length === 0 ? [] : [[`${model}, ${mode}: ${missed.join(', ')}`]];
}

function blockItem(block: FalseBlock): string[] {
  const { unit, mode, model, name, confidence, requirement = 'none cited', failure, onCorrect, otherBug } = block;
  return [
    `${unit}, ${mode}, ${model}: "${name}" (confidence ${Number(confidence.toFixed(2))})`,
    `Requirement: ${requirement}`,
    `Failure: ${failure}`,
    ...(onCorrect === 'fails'
      ? []
      : [`On the correct version it ${onCorrect === 'broken' ? 'cannot run' : 'varies'}.`]),
    ...(isOtherBug(block) ? [`Evidence: ${otherBug}`] : []),
  ];
}

/** Also what makes a miss say little about the model's eye for bugs. */
function notesOn({ notes, tests, unrun }: Attempt): string[] {
  const isCutOff = tests.some(({ onCorrect }) => onCorrect === 'broken');
  return [
    ...notes,
    ...(tests.length === 0 && unrun > 0 ? ['every test was broken'] : []),
    ...(isCutOff ? ['a test that ran on the buggy version cannot run on the correct one'] : []),
  ];
}

/** Each remark once, with the units that it is about. */
function remarks(attempts: Attempt[], of: (attempt: Attempt) => string[]): string[][] {
  return [...new Set(attempts.flatMap(of))].map((remark) => {
    const about = attempts.filter((attempt) => of(attempt).includes(remark));
    return [remark, about.map(({ unit, mode }) => `${unit} (${mode})`).join(', ')];
  });
}

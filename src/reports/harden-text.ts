/** The text report of `harden`: the delivered tests, what is left, and the figures last. */

import { groupBy } from '../core/group.ts';
import type { Ratio } from '../jobs/gates.ts';
import type { HardenResult } from '../jobs/harden.ts';
import type { Quote } from '../models/model.ts';
import type { Ruling } from '../trial/proposal.ts';
import { editLine } from './diff.ts';
import { type Hardened, hardened } from './harden-outcome.ts';
import { notesSection, skippedSection, unjudgedSection } from './left-out.ts';
import { editOf, locate, type Located } from './located.ts';
import { accountLines, dryRunSection, failureSection, waitingSection } from './model-text.ts';
import { messageLines, visible } from './plain.ts';
import { redLine, setAsideSections } from './set-aside.ts';
import { capped, hiddenNote, indent, page, paint, section, spaced, type TextOptions } from './style.ts';
import { deliveryLines, funnelLines, lapseSection, rulingEntry, rulingSection } from './trial-text.ts';
import { duration, percent, place, plural, STOPPED } from './words.ts';

const MOST_KILLS = 3;
const MOST_LISTED = 10;
const PINS = 'These tests pin present behaviour, which is not always what is intended. Read each sentence.';

export function hardenText(result: HardenResult, isRed: boolean, options: TextOptions): string {
  const { before, rulings, stopped, durationMs, model } = result;
  if (model?.quotes) return dryRunText(result, model.quotes, options);
  const outcome = hardened(result);
  const having = (...outcomes: Ruling['outcome'][]): Ruling[] =>
    rulings.filter((one) => outcomes.includes(one.outcome));
  const delivered = having('delivered').map((ruling) => deliveredEntry(ruling, outcome, options));
  const failed = having('broken', 'flaky', 'trivial', 'unproven', ...(options.verbose ? (['redundant'] as const) : []));
  const findings = having('finding').map((one) => [
    ...rulingEntry(one),
    ...indent(messageLines(one.proposal.text).map((line) => `| ${line}`)),
  ]);
  return page([
    [
      `Scope: ${visible(before.scope)} (${duration(durationMs)})`,
      ...messageLines(nothingToDo(result, outcome)).filter(Boolean),
    ],
    section('Delivered', delivered.length > 0 ? spaced([[paint('yellow', PINS, options)], ...delivered]) : [], options),
    section('Findings: these tests fail on the present code', spaced(findings), options),
    rulingSection('Not delivered', failed, options),
    lapseSection(model?.exchanges ?? [], options),
    section('Still unnoticed', mutantBlocks(outcome.left, options), options),
    section('Left out', mutantBlocks(outcome.skipped, options), options),
    ...setAsideSections(before, options),
    unjudgedSection(locate(before.files), options),
    skippedSection(before, options),
    notesSection({ notes: [...before.notes, ...result.notes, ...(model?.account.notes ?? [])] }, options),
    [...(stopped ? [paint('yellow', STOPPED[stopped], options)] : []), ...figures(result, outcome, options)],
    isRed ? [redLine(options)] : [],
    model ? failureSection(model.account, options) : [],
    model?.account.waiting.length
      ? waitingSection(model.account.waiting, options)
      : section('Next', nextSteps(result, outcome), options),
  ]);
}

function dryRunText(result: HardenResult, quotes: Quote[], options: TextOptions): string {
  const { before, durationMs, model } = result;
  const { left, skipped } = hardened(result);
  const pinned = result.rulings.flatMap(({ kills }) => kills).length;
  return page([
    [
      `Scope: ${visible(before.scope)} (${duration(durationMs)})`,
      ...(pinned > 0 ? [`Witness tests would kill ${plural(pinned, 'mutant')} first, at no cost.`] : []),
    ],
    section(
      'Left out',
      mutantBlocks([...left.filter(({ mutant }) => model!.whyLeft.has(mutant)), ...skipped], options),
      options,
    ),
    dryRunSection(quotes, model!.account, options),
  ]);
}

export function nothingToDo({ before, rulings, stopped, model }: HardenResult, { left }: Hardened): string {
  if (rulings.length > 0 || stopped) return '';
  if (before.emptyBecause !== undefined) return `Nothing to do. ${before.emptyBecause}`;
  if (left.length === 0) return 'Nothing to do: no mutant in scope was seen to survive.';
  if (model) return '';
  if (left.every(({ verdict }) => verdict.status === 'NoCoverage'))
    return 'Nothing to do: a witness starts from a test that runs the code, and no test runs the code that is left.';
  return 'Nothing to do: no witness was found for any survivor.';
}

function deliveredEntry({ proposal, kills }: Ruling, { placeOf }: Hardened, options: TextOptions): string[] {
  const shown = capped(kills, MOST_KILLS, options).map((mutant) => `kills ${mutantLine(placeOf(mutant), options)}`);
  return [visible(proposal.sentence), ...indent([...shown, ...hiddenNote(kills.length - shown.length, options)])];
}

function mutantLine(located: Located, options: TextOptions): string {
  return `${paint('cyan', place(located.file.source.file, located.position), options)}  ${editLine(editOf(located))}`;
}

function mutantBlocks(mutants: Hardened['left'], options: TextOptions): string[] {
  const blocks = [...groupBy(mutants, ({ why }) => why)].map(([why, all]) => {
    const shown = capped(all, MOST_LISTED, options).map(
      (one) => `${mutantLine(one, options)}  ${paint('dim', one.mutant.id, options)}`,
    );
    return [
      ...messageLines(`${plural(all.length, 'mutant')}: ${why}`),
      ...indent([...shown, ...hiddenNote(all.length - shown.length, options)]),
    ];
  });
  return spaced(blocks);
}

function figures(
  { rulings, files, receipts, model }: HardenResult,
  { score }: Hardened,
  options: TextOptions,
): string[] {
  const figure = (ratio: Ratio): string =>
    `${paint('bold', percent(ratio), options)} (${ratio.part} of ${ratio.whole})`;
  const after = files.length > 0 ? ` before, ${figure(score.after)} with the new tests` : '';
  return [
    ...funnelLines(rulings),
    ...(score.before.whole > 0 ? [`Mutation score  ${figure(score.before)}${after}`] : []),
    ...(model ? accountLines(model.account) : []),
    ...deliveryLines({ files, receipts }),
  ];
}

export function nextSteps({ files, receipts, waiting, model }: HardenResult, { left }: Hardened): string[] {
  const steps: string[] = [];
  if (receipts !== undefined)
    steps.push(
      `Read the new tests, and commit them with ${visible(receipts)}. \`testbite verify\` replays those receipts.`,
    );
  else if (files.length > 0)
    steps.push('To add these tests to the project, run `testbite review`, or `testbite review --accept all`.');
  if (waiting?.finding) steps.push('For each finding, fix the code, or edit or drop its test in `testbite review`.');
  if (!model && left.length > 0)
    steps.push('To have a model write tests for the rest, add --model agent or another --model: see docs/models.md.');
  if (model?.exchanges.some(({ outcome }) => outcome === 'over-cost'))
    steps.push('To ask about the rest, run this again with a higher --max-cost. No answer is paid for twice.');
  if (left.length > 0 && !model?.account.failure)
    steps.push('For what is still unnoticed, write a test by hand, or accept it with `testbite waive`.');
  return steps;
}

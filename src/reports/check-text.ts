/** The text report of `check`. What needs action comes first, and the figures last, where a terminal leaves them. */

import type { CheckResult, FileResult, Judged, Shard } from '../core/result.ts';
import type { Assessment } from '../jobs/gates.ts';
import { isUnsampled } from '../jobs/sample.ts';
import { ignoredSection, notesSection, skippedSection, unjudgedSection } from './left-out.ts';
import { locate, type Located } from './located.ts';
import { placeboSection } from './placebos.ts';
import { messageLines, visible } from './plain.ts';
import { redLine, setAsideSections } from './set-aside.ts';
import { page, paint, section, type TextOptions } from './style.ts';
import { survivorsSection, viaTestsSection } from './survivors.ts';
import { gateLine, packageTotals, totals } from './totals.ts';
import { uncoveredSection } from './uncovered.ts';
import { waiverSection } from './waivers.ts';
import { duration, plural, STOPPED } from './words.ts';

export function checkText(result: CheckResult, assessment: Assessment, options: TextOptions): string {
  const { summary, gates, isRed } = assessment;
  const mutants = locate(result.files);
  const empty = result.files.length === 0;
  const uncovered = uncoveredSection(result.files, mutants, options);
  return page([
    heading(result, mutants.filter((mutant) => !isPassedOver(mutant)).length),
    survivorsSection(mutants, options),
    uncovered,
    viaTestsSection(mutants, options),
    placeboSection(result, options),
    ...setAsideSections(result, options),
    unjudgedSection(mutants, options),
    ignoredSection(mutants, options),
    waiverSection('Stale waivers: their code has changed or is gone', result.staleWaivers, options),
    skippedSection(result, options),
    notesSection(result, options),
    [
      ...(result.stopped ? [paint('yellow', STOPPED[result.stopped], options)] : []),
      ...(result.shard ? [paint('yellow', shardLine(result.shard, mutants.length, result), options)] : []),
      ...(empty ? [] : totals(summary, mutants, result.shard, options)),
      ...packageTotals(assessment, result.shard),
    ],
    [...gates.map((gate) => gateLine(gate, options)), ...(isRed ? [redLine(options)] : [])],
    section('Next', nextSteps(result, mutants, uncovered.length > 0), options),
  ]);
}

function heading(result: CheckResult, mutants: number): string[] {
  const { scope, emptyBecause, files, stopped, shard, recalled, durationMs } = result;
  const took = durationMs === undefined ? '' : `, ${duration(durationMs)}`;
  const cached = recalled ? `, ${recalled === mutants ? 'all' : recalled} from the cache` : '';
  const size = `${plural(mutants, 'mutant')} in ${plural(files.filter(isTakenUp).length, 'file')}`;
  const title = `Scope: ${visible(scope)}${shard ? `, shard ${shard.index} of ${shard.count}` : ''}`;
  if (emptyBecause !== undefined) return [title, ...messageLines(`Nothing to judge. ${emptyBecause}`)];
  return [`${title} (${size}${took}${cached}${stopped ? ', partial' : ''})`];
}

/** Changed tests can run thousands of mutants, and those beyond the sample are no part of the scope. */
function isPassedOver({ viaTests, verdict }: Judged): boolean {
  return viaTests && isUnsampled(verdict);
}

function isTakenUp({ mutants, coverage }: FileResult): boolean {
  const hasLines = !coverage || coverage.covered.length + coverage.uncovered.length > 0;
  return hasLines || mutants.length === 0 || !mutants.every(isPassedOver);
}

export function shardLine({ index, count, inScope, viaTests }: Shard, own: number, { stopped }: CheckResult): string {
  const part = `This is only a part of the run: shard ${index} of ${count}`;
  // One that stopped before the split does not know its share.
  if (stopped) return `${part}.`;
  const all = plural(inScope.size + viaTests.size, 'mutant');
  return `${part}, with ${own} of its ${all}.`;
}

export function nextSteps(result: CheckResult, mutants: Located[], anyUncovered: boolean): string[] {
  const { stopped, files, shard, staleWaivers } = result;
  const steps: string[] = [];
  if (shard) steps.push('Save each shard with --output FILE.json, then join them all: `testbite report FILE.json...`.');
  const anySurvived = mutants.some(({ verdict }) => verdict.status === 'Survived');
  const hasWitness = mutants.some(({ witness }) => witness);
  if (hasWitness) {
    steps.push(
      'If the values above are right, `testbite harden --write` on the same scope turns those calls into tests.',
    );
  }
  if (mutants.some(({ verdict, witness }) => verdict.status === 'Survived' && !witness)) {
    steps.push(`For each ${hasWitness ? 'other ' : ''}survivor, write a test that fails with its edit.`);
  }
  if (result.placebos?.tests.length) {
    steps.push(
      'Have each placebo test assert on what the code returns. If its point is that nothing throws, name it so.',
    );
  }
  if (anyUncovered) steps.push('Write a test that runs the code that is not covered.');
  if (anySurvived || mutants.some(({ verdict }) => verdict.status === 'NoCoverage')) {
    steps.push('To accept a mutant: `testbite waive ID --reason "<why>"`. To accept them all: `testbite waive --all`.');
  }
  if (anySurvived) {
    const comment = files.every(({ dialect }) => dialect === 'python') ? '#' : '//';
    steps.push(
      `If an edit cannot matter, put \`${comment} testbite disable next-line all: <why>\` above its line.`,
      'To confirm the verdicts with your plain test command, run `testbite verify`.',
    );
  }
  if (staleWaivers.length > 0) steps.push('To drop the stale waivers, run `testbite waive --prune`.');
  if (stopped === 'max-time') steps.push('To judge the rest, raise --max-time or name fewer paths.');
  const own = mutants.filter(({ viaTests, verdict }) => !viaTests && verdict.status !== 'Ignored').length;
  const waitsForTests = mutants.some(({ viaTests, verdict }) => viaTests && verdict.status === 'Pending');
  if (stopped && waitsForTests && own > 0)
    steps.push(`To judge only the changed code, and not all that the changed tests run, pass --max-mutants ${own}.`);
  return steps;
}

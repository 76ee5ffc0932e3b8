/** The end of the text report: the counts, the score, line coverage and the gates. */

import type { Status } from '../core/mutant.ts';
import type { Shard } from '../core/result.ts';
import type { Assessment, Gap, GateResult, Summary } from '../jobs/gates.ts';
import type { Located } from './located.ts';
import { visible } from './plain.ts';
import { GATE_TINTS, paint, type TextOptions } from './style.ts';
import { percent, plural } from './words.ts';

const LABELS: Record<Status, string> = {
  Killed: 'killed',
  Timeout: 'timed out',
  Survived: 'survived',
  NoCoverage: 'not covered',
  Ignored: 'ignored',
  CompileError: 'rejected by the build',
  RuntimeError: 'could not be judged',
  Pending: 'pending',
};

export function totals(
  { score, lineCoverage }: Summary,
  mutants: Located[],
  shard: Shard | undefined,
  options: TextOptions,
): string[] {
  const viaTests = mutants.filter((mutant) => mutant.viaTests);
  const scored = mutants.filter((mutant) => !mutant.viaTests);
  return [
    `Mutants         ${tally(scored)}`,
    ...(viaTests.length > 0 ? [`Via tests       ${tally(viaTests)} (outside the score)`] : []),
    `Mutation score  ${scoreText(score, shard, options)}`,
    `Line coverage   ${coverageText(lineCoverage, options)}`,
  ];
}

export function scoreText(score: Summary['score'], shard: Shard | undefined, options: TextOptions): string {
  if (shard) return 'not known until the shards are joined';
  if (score.whole === 0) return 'none, as there is nothing to score';
  return `${paint('bold', percent(score), options)} (${score.part} of ${plural(score.whole, 'mutant')} detected)`;
}

/** A line for each package. In a shard their scores are not known. */
export function packageTotals({ packages }: Assessment, shard: Shard | undefined): string[] {
  const width = Math.max(...packages.map(({ title }) => visible(title).length));
  return (shard ? [] : packages).map(({ title, summary: { score, lineCoverage } }) => {
    const scored = score.whole === 0 ? 'nothing to score' : `${percent(score)} (${score.part} of ${score.whole})`;
    const covered = lineCoverage?.whole ? `, ${percent(lineCoverage)} of lines` : '';
    return `  ${visible(title).padEnd(width)}  ${scored}${covered}`;
  });
}

export function tally(mutants: Located[]): string {
  const parts = Object.entries(LABELS).flatMap(([status, label]) => {
    const count = mutants.filter(({ verdict }) => verdict.status === status).length;
    return count === 0 ? [] : [`${count} ${label}`];
  });
  return parts.join(', ') || 'none';
}

export function coverageText(lines: Summary['lineCoverage'], options: TextOptions): string {
  if (!lines) return 'not measured';
  if (lines.whole === 0) return 'none, as there are no lines to run';
  return `${paint('bold', percent(lines), options)} (${lines.part} of ${plural(lines.whole, 'line')} run)`;
}

export function gateLine(gate: GateResult, options: TextOptions): string {
  const where = gate.of === undefined ? '' : ` in ${visible(gate.of)}`;
  return `${paint(GATE_TINTS[gate.outcome], `Gate ${gate.outcome}`, options)}${where}: ${gateText(gate)}`;
}

export function gateText(gate: GateResult): string {
  const flag = 'threshold' in gate ? `--${gate.gate} ${tidy(gate.threshold)}%` : `--${gate.gate}`;
  return `${flag}, as ${grounds(gate)}.`;
}

function grounds(gate: GateResult): string {
  if (gate.outcome === 'deferred') return 'only `testbite report` on all the shards can decide it';
  if (gate.outcome === 'undecided') return new Intl.ListFormat('en-GB').format(gate.gaps.map(gapText));
  if (gate.gate === 'fail-on-survivors') return `${plural(gate.undetected, 'mutant')} went undetected`;
  if (gate.gate === 'fail-on-placebo')
    return gate.placebos === 1 ? '1 test is a placebo' : `${gate.placebos || 'no'} tests are placebos`;
  if (gate.ratio.whole === 0) return 'there is nothing to measure';
  // To as many places as the threshold, or 66.6% would be seen to pass 66.66%.
  const decimals = tidy(gate.threshold).split('.')[1]?.length ?? 1;
  return `${gate.gate === 'fail-under' ? 'the score' : 'line coverage'} is ${percent(gate.ratio, decimals)}`;
}

function gapText(gap: Gap): string {
  switch (gap.kind) {
    case 'stopped':
      return 'the run stopped early';
    case 'unjudged':
      return `${plural(gap.count, 'mutant')} got no verdict`;
    case 'skipped':
      return `${plural(gap.count, 'file')} had to be skipped`;
    case 'placebos':
      return visible(gap.why);
    case 'no-coverage':
      return 'line coverage could not be measured';
  }
}

/** Drops the dust of floating point: 0.07 × 100 is 7.000000000000001. */
function tidy(threshold: number): string {
  return String(Number(threshold.toFixed(9)));
}

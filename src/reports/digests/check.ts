/** The digest of `check`, and of `report`. */

import type { CheckResult } from '../../core/result.ts';
import { gapsOf, type Assessment } from '../../jobs/gates.ts';
import { nextSteps, shardLine } from '../check-text.ts';
import type { Digest, Remark } from '../digest.ts';
import { locate, type Located } from '../located.ts';
import { PLAIN } from '../style.ts';
import { coverageText, gateText, scoreText, tally } from '../totals.ts';
import { percent, plural } from '../words.ts';
import { survivorRemarks, uncoveredRemarks, unjudgedNotes } from './mutants.ts';
import { fingerprint, listed, redGate, setAsideRemarks, skippedNotes, stoppedNote } from './parts.ts';

export function checkDigest(result: CheckResult, assessment: Assessment): Digest {
  const { counts } = assessment.summary;
  const { shard, staleWaivers, setAside } = result;
  const mutants = locate(result.files);
  const survivors = mutants.filter(({ verdict }) => verdict.status === 'Survived');
  const uncovered = uncoveredRemarks(result.files, mutants);
  const isPartial =
    shard !== undefined || assessment.isRed || gapsOf(result, counts.Pending + counts.RuntimeError).length > 0;
  return {
    job: 'check',
    headline: headline(result, assessment),
    figures: figures(result, assessment, mutants),
    gates: [
      ...assessment.gates.map((gate): Digest['gates'][number] => ({
        text: `${gate.of === undefined ? '' : `In ${gate.of}: `}${gateText(gate)}`,
        standing: gate.outcome === 'deferred' ? 'undecided' : gate.outcome,
      })),
      ...redGate(assessment.isRed),
    ],
    remarks: [
      ...setAsideRemarks(setAside.filter(({ kind }) => kind === 'failing')),
      ...placeboRemarks(result),
      ...survivorRemarks(survivors.filter(({ viaTests }) => !viaTests)),
      ...uncovered,
      ...setAsideRemarks(setAside.filter(({ kind }) => kind === 'flaky')),
      ...survivorRemarks(survivors.filter(({ viaTests }) => viaTests)),
    ],
    notes: [
      ...stoppedNote(result.stopped),
      ...(shard ? [shardLine(shard, mutants.length, result)] : []),
      ...unjudgedNotes(mutants),
      ...skippedNotes(result.skipped),
      ...(staleWaivers.length > 0 ? [`${plural(staleWaivers.length, 'stale waiver')}: the code has changed.`] : []),
      ...result.notes,
    ],
    isPartial,
    next: nextSteps(result, mutants, uncovered.length > 0),
  };
}

function headline({ emptyBecause, placebos, stopped, shard }: CheckResult, { summary }: Assessment): string {
  if (emptyBecause !== undefined) return `Nothing to judge. ${emptyBecause}`;
  const { counts, score } = summary;
  const unjudged = counts.Pending + counts.RuntimeError;
  const tests = placebos?.tests.length ?? 0;
  const faults = listed([
    counts.Survived && `${plural(counts.Survived, 'mutant')} survived`,
    counts.NoCoverage && `no test reaches ${plural(counts.NoCoverage, 'mutant')}`,
    tests && (tests === 1 ? '1 test is a placebo' : `${tests} tests are placebos`),
    unjudged && `${plural(unjudged, 'mutant')} got no verdict`,
  ]);
  if (stopped) return `The run stopped early${faults && `: ${faults}`}.`;
  if (shard) return `Shard ${shard.index} of ${shard.count}: ${faults || 'no mutant survived'}.`;
  if (score.whole === 0) return `There is nothing to score${faults && `: ${faults}`}.`;
  return `Mutation score ${percent(score)}: ${faults || 'no mutant survived'}.`;
}

function figures({ scope, files, shard }: CheckResult, assessment: Assessment, mutants: Located[]): Digest['figures'] {
  if (files.length === 0) return [{ label: 'Scope', text: scope }];
  const { score, lineCoverage } = assessment.summary;
  const viaTests = mutants.filter((mutant) => mutant.viaTests);
  return [
    { label: 'Scope', text: scope },
    { label: 'Mutation score', text: scoreText(score, shard, PLAIN) },
    { label: 'Line coverage', text: coverageText(lineCoverage, PLAIN) },
    { label: 'Mutants', text: tally(mutants.filter((mutant) => !mutant.viaTests)) },
    ...(viaTests.length > 0 ? [{ label: 'Via tests', text: `${tally(viaTests)} (outside the score)` }] : []),
    ...(shard ? [] : assessment.packages).map(({ title, summary }) => ({
      label: `Score of ${title}`,
      text: scoreText(summary.score, undefined, PLAIN),
    })),
  ];
}

function placeboRemarks({ placebos }: CheckResult): Remark[] {
  return (placebos?.tests ?? []).map(({ file, line, name, reason }) => ({
    rule: 'placebo',
    level: 'warning',
    fingerprint: fingerprint(name),
    title: `The test ${name} would pass whatever the code returned: ${reason}`,
    place: { file, line },
    details: [],
  }));
}

/** The JSON report of `harden`. */

import type { Ratio } from '../jobs/gates.ts';
import type { HardenResult } from '../jobs/harden.ts';
import { funnelOf } from '../trial/proposal.ts';
import { hardened } from './harden-outcome.ts';
import { editOf, type Located } from './located.ts';
import { accountJson, dryRunJson } from './model-json.ts';
import { printJson } from './plain.ts';
import type { DescribedMutant, HardenReport, Score } from './shapes/trial.ts';
import { VERSIONS } from './versions.ts';

export function hardenJson(result: HardenResult): string {
  return printJson(hardenReport(result));
}

function hardenReport(result: HardenResult): HardenReport {
  const { before, rulings, files, receipts, stopped, notes, modes, model } = result;
  const { placeOf, left, skipped, score } = hardened(result);
  const described = (located: Located): DescribedMutant => ({
    id: located.mutant.id,
    file: located.file.source.file,
    ...located.position,
    ...editOf(located),
  });
  const counted = ({ part, whole }: Ratio): Score => ({ detected: part, total: whole });
  return {
    testbite: VERSIONS,
    candidates: rulings.map(({ proposal: { name, file, sentence }, outcome, reason, kills }) => ({
      name,
      outcome,
      reason,
      kills: kills.map(({ id }) => id),
      file,
      sentence,
    })),
    findings: rulings
      .filter(({ outcome }) => outcome === 'finding')
      .map(({ proposal: { name, file, text }, reason }) => ({ name, file, failure: reason, text })),
    ...accountJson(model?.account),
    ...(model?.quotes && dryRunJson(model.quotes)),
    modes,
    answers: model?.exchanges.map(({ name, ...exchange }) => ({ function: name, ...exchange })),
    funnel: funnelOf(rulings),
    score: { before: counted(score.before), after: counted(score.after) },
    written: receipts !== undefined,
    files,
    killed: rulings.flatMap(({ kills }) => kills.map(placeOf)).map(described),
    left: left.map((located) => ({ ...described(located), reason: located.why })),
    skipped: skipped.map((located) => ({ ...described(located), reason: located.why })),
    emptyBecause: before.emptyBecause,
    stopped,
    notes: [...before.notes, ...notes, ...(model?.account.notes ?? [])],
  };
}

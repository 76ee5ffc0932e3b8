/** The JSON report of `hunt`. Its paths are relative to the folder where the command ran. */

import type { Requirement } from '../core/finding.ts';
import type { HuntGate } from '../jobs/hunt/gate.ts';
import type { HuntResult } from '../jobs/hunt/result.ts';
import { funnelOf } from '../trial/proposal.ts';
import { reproductionOf } from './finding-rows.ts';
import { pathIn, sceneIn, sourceOf } from './hunt-paths.ts';
import { accountJson, dryRunJson } from './model-json.ts';
import type { HuntReport } from './shapes/trial.ts';
import { VERSIONS } from './versions.ts';

export function huntReport(result: HuntResult, gate?: HuntGate): HuntReport {
  const { rulings, findings, units, leftOut, exchanges, account, quotes, modes, files, receipts } = result;
  const near = (file: string): string => pathIn(result, file);
  const cited = <One extends Requirement>({
    file,
    line,
    ...rest
  }: One): Omit<One, 'file' | 'line'> & { source: string } => ({
    ...rest,
    source: sourceOf(result, { file, line }),
  });
  return {
    testbite: VERSIONS,
    candidates: rulings.map(({ proposal: { name, file, sentence }, outcome, reason, kills, mode, unit }) => ({
      name,
      outcome,
      reason,
      kills: kills.map(({ id }) => id),
      file: near(file),
      sentence,
      mode,
      unit,
    })),
    findings: findings.map((finding) => ({
      ...finding,
      unit: { ...finding.unit, file: near(finding.unit.file) },
      requirement: finding.requirement ? cited(finding.requirement) : null,
      test: { ...finding.test, file: near(finding.test.file) },
      scene: sceneIn(result, finding),
      reproduce: reproductionOf(finding),
    })),
    ...accountJson(account),
    ...(quotes && dryRunJson(quotes)),
    modes,
    units: units.map(({ file, requirements, assumptions, ...unit }) => ({
      ...unit,
      file: near(file),
      requirements: requirements.map(cited),
      assumptions: assumptions?.map(cited),
    })),
    leftOut: leftOut.map((unit) => ({ ...unit, file: near(unit.file) })),
    answers: exchanges.map(({ name, ...exchange }) => ({ unit: name, ...exchange })),
    funnel: funnelOf(rulings),
    gate: gate && { ...gate, blocking: gate.blocking.map(({ id }) => id) },
    written: receipts !== undefined,
    files,
    emptyBecause: result.emptyBecause,
    stopped: result.stopped,
    notes: [...new Set([...result.notes, ...account.notes])],
  };
}

/** Matches waivers to findings, and tells when one has lapsed. */

import type { Finding, Requirement } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';
import { requirementPrint } from '../../core/subject-key.ts';
import type { FindingWaiver } from '../../store/finding-waivers.ts';
import { fromCwd } from '../file-results.ts';
import { isGone } from '../stale-waivers.ts';

/** What a hunt has read about a unit. */
export interface Reading {
  unit: Finding['unit'];
  /** Set for a part of a running program, which each mode reads in its own way. */
  mode?: string;
  specs: string[];
  requirements: Requirement[];
}

/** A merge can leave a finding with several waivers, and then it has all their reasons. */
export function reasonFor(waivers: FindingWaiver[], unit: Finding['unit'], fingerprint: string): string | undefined {
  const own = waivers.filter((waiver) => isOf(waiver, unit) && waiver.fingerprint === fingerprint);
  return own.length > 0 ? [...new Set(own.map(({ reason }) => reason))].toSorted().join('; ') : undefined;
}

/** False where it cannot be told: for an assumption, which no document has, or a spec that was not read. */
export function hasLapsed(
  project: Project,
  { origin, source, fingerprint }: Pick<FindingWaiver, 'origin' | 'source' | 'fingerprint'>,
  { mode, specs, requirements }: Reading,
): boolean {
  if (source === undefined || origin === 'inferred') return false;
  if (requirements.some((one) => requirementPrint(one) === fingerprint)) return false;
  const wasRead = specs.includes(source) || requirements.some(({ file }) => file === source);
  if (mode !== undefined) return wasRead;
  return wasRead || origin !== 'spec' || isGone(project, source);
}

export function lapseNotes(project: Project, waivers: FindingWaiver[], readings: Reading[]): string[] {
  return waivers
    .filter((waiver) =>
      readings.some((one) => isOf(waiver, one.unit) && waiver.mode === one.mode && hasLapsed(project, waiver, one)),
    )
    .map(
      ({ id, unit, mode, source, requirement }) =>
        `The waiver ${id} of ${unit} has lapsed, since its requirement in ${source ? fromCwd(project, source) : 'the program'} has changed or is gone: "${requirement}" \`testbite waive ${mode ? `--remove ${id}` : '--prune'}\` removes it.`,
    );
}

function isOf(waiver: FindingWaiver, { file, name }: Finding['unit']): boolean {
  return waiver.file === file && waiver.unit === name;
}

/** The last stage of a `check`: a witness for each survivor that has one. */

import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import type { Copies, Suites } from '../core/runner.ts';
import type { Surveyed } from './file-results.ts';
import { type Job, workersOf } from './part.ts';

export async function findWitnesses(job: Job, copies: Copies): Promise<void> {
  const { project, options, signal, findings, notes } = job;
  const shares = new Map<Suites, Surveyed & { mutants: Mutant[] }>();
  for (const mutant of [...findings.inScope, ...findings.viaTests]) {
    if (findings.verdicts.get(mutant)?.status !== 'Survived') continue;
    const surveyed = findings.surveys.get(mutant.file)!.made.find(({ survey }) => survey.runs(mutant));
    if (surveyed) once(shares, surveyed.suites, () => ({ ...surveyed, mutants: [] })).mutants.push(mutant);
  }
  for (const { suites, survey, mutants } of shares.values()) {
    options.onProgress?.({ kind: 'stage', title: 'Searching for witnesses' });
    const { searchWitnesses } = await import('../witness/index.ts');
    const ground = { project, suites, survey, mutants, signal, targets: findings.targets, workers: workersOf(job) };
    const searched = await searchWitnesses({ ...ground, copies: copies.strict });
    for (const [mutant, witness] of searched.witnesses) findings.witnesses.set(mutant, witness);
    notes.push(...searched.notes);
  }
}

/** The last stage of a `check`: a witness for each survivor that has one. It never changes a verdict or an exit code. */

import { digestOfAll } from '../core/digest.ts';
import type { Mutant } from '../core/mutant.ts';
import { once } from '../core/once.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import { showWitness, type Witness } from '../core/witness.ts';
import type { Remembering } from '../engine/memory.ts';
import type { Secrets } from '../secrets/index.ts';
import type { Searched } from '../witness/index.ts';
import type { Findings, Surveyed } from './file-results.ts';
import { type Job, workersOf } from './part.ts';

interface Share extends Surveyed {
  mutants: Mutant[];
}

interface Sought {
  witness?: Witness;
  /** Why there may be none. */
  notes: string[];
}

const WITHHELD = 'A witness that holds what looks like a secret is left out.';

export async function findWitnesses(job: Job, { sealed }: Copies, secrets: Secrets): Promise<void> {
  const { options, signal, notes } = job;
  for (const share of sharesOf(job)) {
    try {
      await settle(job, share, sealed, secrets);
    } catch (error) {
      if (options.signal?.aborted) throw error;
      if (signal.aborted) return void notes.push('The search for witnesses was cut short by --max-time.');
      notes.push(`The search for witnesses failed: ${(error as Error).message.split('\n')[0]}`);
    }
  }
}

/** Such a witness is of no use. Masked, it is a call that shows nothing, and whole, it would be copied into a test. */
export function holdsSecret(witness: Witness, secrets: Secrets): boolean {
  return secrets.holdsSecret(Object.values(showWitness(witness)).join('\n'));
}

/** Starts the strict runner for a survivor, while the other mutants are judged. */
export function prepareSearch({ options, findings }: Job, mutant: Mutant, { sealed }: Copies): void {
  const surveyed = surveyedFor(findings, mutant);
  if (options.witness === false || !sealed.isConfined || !surveyed) return;
  const { suites, remembering } = surveyed;
  if (!isUnsure(suites.fast) && !remembering?.cache.open(witnessKey(mutant, remembering, true)))
    suites.fast.warmUp?.(sealed);
}

function surveyedFor({ surveys }: Findings, mutant: Mutant): Surveyed | undefined {
  return surveys.get(mutant.file)!.made.find(({ survey }) => survey.runs(mutant));
}

/** Each survivor goes to the first suite that runs it. */
function sharesOf({ findings }: Job): Iterable<Share> {
  const shares = new Map<Suites, Share>();
  for (const mutant of [...findings.inScope, ...findings.viaTests.keys()]) {
    if (findings.verdicts.get(mutant)?.status !== 'Survived') continue;
    const surveyed = surveyedFor(findings, mutant);
    if (surveyed) once(shares, surveyed.suites, () => ({ ...surveyed, mutants: [] })).mutants.push(mutant);
  }
  return shares.values();
}

async function settle(job: Job, share: Share, copies: Copies, secrets: Secrets): Promise<void> {
  const { findings, notes } = job;
  const cache = share.remembering?.cache;
  const keyOf = (mutant: Mutant): string => witnessKey(mutant, share.remembering!, copies.isConfined);
  const take = (mutant: Mutant, sought: Sought): void => {
    if (!sought.witness) notes.push(...sought.notes);
    else if (holdsSecret(sought.witness, secrets)) notes.push(WITHHELD);
    else findings.witnesses.set(mutant, sought.witness);
  };
  const open: Mutant[] = [];
  for (const mutant of share.mutants) {
    const recalled = cache?.open(keyOf(mutant)) as Sought | undefined;
    if (recalled) take(mutant, recalled);
    else open.push(mutant);
  }
  if (open.length === 0) return;

  const searched = await search(job, { ...share, mutants: open }, copies);
  for (const mutant of open) {
    const sought = { witness: searched.witnesses.get(mutant), notes: searched.notes };
    take(mutant, sought);
    if (sought.witness || !searched.isFaulty) cache?.seal(keyOf(mutant), sought);
  }
}

/** A call that no test makes may load what no test loads, so any file of the project may bear on it. */
function witnessKey(mutant: Mutant, { contents, suite, setting }: Remembering, isConfined: boolean): string {
  const { file, span, replacement, fitted } = mutant;
  return digestOfAll('witness', suite, setting, isConfined, contents.whole(), file, span, fitted ?? replacement);
}

async function search(job: Job, { suites, survey, mutants }: Share, copies: Copies): Promise<Searched> {
  const { project, options, signal, findings } = job;
  options.onProgress?.({ kind: 'stage', title: 'Searching for witnesses' });
  const { searchWitnesses } = await import('../witness/index.ts');
  const { targets } = findings;
  const searched = await searchWitnesses({
    project,
    suites,
    survey,
    targets,
    mutants,
    copies,
    signal,
    workers: workersOf(job),
  });
  signal.throwIfAborted();
  return searched;
}

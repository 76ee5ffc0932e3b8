/** `harden`: has tests written for what `check` finds, and delivers those that pass the trial. */

import { refuseUnconfined } from '../copy/strict/refusal.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { generatorFiles } from '../harden/generators.ts';
import { hasModel, openModel } from '../models/index.ts';
import type { Account, Quote } from '../models/model.ts';
import { secretsOf } from '../project/secrets.ts';
import { readWaiting } from '../store/proposals.ts';
import { readReceipts } from '../store/receipts.ts';
import type { Ruling } from '../trial/proposal.ts';
import { examine } from './check.ts';
import { deliver, type Delivery } from './delivery.ts';
import { fromCwd } from './file-results.ts';
import { Commission } from './harden/model.ts';
import { HARDEN_MODES, type HardenMode, type HardenOptions, limitsOf } from './harden/options.ts';
import { pinWitnesses } from './harden/witnesses.ts';
import { Sitting } from './sitting.ts';
import { chooseTests, stopperFor } from './testing.ts';
import type { Exchange } from './waves.ts';
import { holdsSecret } from './witnesses.ts';
import { Workshop } from './workshop.ts';

/** Its paths are relative to the folder where the command ran, but for those of mutants. */
export interface HardenResult extends Delivery {
  modes: HardenMode[];
  /** What the suite noticed without the new tests. */
  before: CheckResult;
  rulings: Ruling[];
  /** Absent when no mode uses a model. */
  model?: {
    account: Account;
    exchanges: Exchange[];
    /** For a mutant that was up for the model: why it is left, if it is. */
    whyLeft: Map<Mutant, string>;
    /** Set in a dry run. */
    quotes?: Quote[];
  };
  stopped: CheckResult['stopped'];
  durationMs: number;
}

/** `inspect` stands in for the `check` that finds the survivors. */
export async function harden(project: Project, options: HardenOptions, inspect = examine): Promise<HardenResult> {
  const started = performance.now();
  const modes = modesOf(project, options);
  const modelModes = modes.filter((mode) => mode !== 'witness');
  const limits = limitsOf(options);
  const stopper = stopperFor(options);
  // What is wrong with a file or a choice is told of before any slow work.
  if (options.write) readReceipts(project);
  if (modelModes.length > 0) readWaiting(project);
  if (modes.includes('property')) generatorFiles(project);
  const secrets = await secretsOf(project);
  const model = modelModes.length > 0 ? await openModel(project, options, stopper.signal, secrets) : undefined;
  const choice = chooseTests(project, options);
  const workshop = new Workshop(project, choice);
  let sitting: Sitting | undefined;
  try {
    if (model && options.sandbox !== false && !options.dryRun) refuseUnconfined(await workshop.copies);
    const maxMutants = model ? limits.maxMutants : options.maxMutants;
    const { result: before, findings } = await inspect(project, { ...options, maxMutants, placebos: false }, workshop);
    // The check knew only the secrets of the files that the tests load.
    for (const [mutant, witness] of findings.witnesses)
      if (holdsSecret(witness, secrets)) findings.witnesses.delete(mutant);
    sitting = new Sitting({
      project,
      findings,
      workshop,
      choice,
      workers: options.workers,
      signal: stopper.signal,
      onProgress: options.onProgress,
    });
    const commission = model && new Commission(sitting, model, { ...limits, modes: modelModes, secrets });
    const pinned: Ruling[] = [];
    let quotes: Quote[] | undefined;
    const stopped =
      before.stopped ??
      (await stopper.guard(async () => {
        // The search for witnesses may have been cut short.
        stopper.signal.throwIfAborted();
        if (modes.includes('witness')) await pinWitnesses(sitting!, (ruling) => pinned.push(ruling));
        if (options.dryRun) quotes = await commission?.quote();
        else await commission?.carryOut();
      }));

    const rulings = [...pinned, ...(commission?.rulings ?? [])];
    const isWaiting = model !== undefined && model.account.waiting.length > 0;
    // A job that is to be resumed has to find the project as it was.
    const write = options.write === true && stopped !== 'interrupted' && !isWaiting;
    const { targets, verdicts } = findings;
    const terms = { targets, verdicts, choice, secrets, write, isPartial: stopped !== undefined || isWaiting };
    const made = { rulings, changes: sitting.changes };
    return secrets.redactData({
      modes,
      before,
      rulings: rulings.map((one) => ({
        ...one,
        proposal: { ...one.proposal, file: fromCwd(project, one.proposal.file) },
      })),
      ...(options.dryRun ? { files: [], notes: [] } : await deliver(project, made, terms)),
      model: commission && {
        account: model.account,
        exchanges: commission.exchanges,
        whyLeft: commission.whyLeft,
        quotes,
      },
      stopped,
      durationMs: performance.now() - started,
    });
  } finally {
    await sitting?.close();
    await workshop.close();
  }
}

export function modesOf(project: Project, options: HardenOptions): HardenMode[] {
  const usual: HardenMode[] = hasModel(project, options) || options.dryRun ? ['witness', 'example'] : ['witness'];
  return HARDEN_MODES.filter((mode) => (options.modes ?? usual).includes(mode));
}

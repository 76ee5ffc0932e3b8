/** Runs the steps before the tests once, to learn which of them a mutant can affect, and which the tests need. */

import { join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Overlay } from '../../core/run.ts';
import type { Copies } from '../../core/runner.ts';
import { expandWildcards } from '../../process/tool.ts';
import { NEEDLESS, type Staging, type StepFacts, type Study } from './facts.ts';
import { dropIncrementalState, recordsReads } from './files.ts';
import { observe, type Observed } from './observe.ts';
import { claimUnwritten, findUses, passesUnbuilt } from './uses.ts';

/** `sources` are the files to be mutated, as they are. Throws a `UserError` when a step that is needed fails. */
export async function study(staging: Staging, copies: Copies, sources: Overlay, signal: AbortSignal): Promise<Study> {
  const copy = copies.make(1);
  copy.setMutated(false);
  const needsBuilds = !(await passesUnbuilt(staging, copy, signal));
  const steps = staging.steps.filter(({ isInferred }) => needsBuilds || !isInferred);
  // Laid anew, they are newer than what was built from them.
  copy.lay(sources);
  dropIncrementalState(copy);
  const seesReads = recordsReads(copy);
  const observed: Observed[] = [];
  for (const step of steps) observed.push(await observe({ copy, sources, seesReads, earlier: observed }, step, signal));
  dropIncrementalState(copy);
  copy.keep();

  const inDoubt = observed.filter(({ isUsed, isNeedless }) => !isUsed && !isNeedless);
  claimUnwritten(inDoubt, observed, copy);
  if (inDoubt.length > 0) await findUses(inDoubt, { staging, copy, seesReads }, signal);
  for (const { isUsed, fedBy } of observed.toReversed()) if (isUsed) for (const feeder of fedBy) feeder.isUsed = true;
  const failed = observed.find(({ failure, isUsed }) => failure && isUsed);
  if (failed?.failure) throw failed.failure;

  const facts = staging.steps.map((step): StepFacts => {
    const seen = observed.find((other) => other.step === step);
    if (!seen || seen.failure) return NEEDLESS;
    const { isNeedless, affectedBy, isUsed, reachesOutside, isTest, isInstall } = seen;
    // Packages may build into one folder.
    const others = observed
      .filter((other) => other.step.dir !== step.dir || !other.step.isInferred)
      .flatMap(({ products }) => products);
    const creates = seen.creates.filter((path) => !others.some((product) => isWithin(product, join(copy.root, path))));
    return { isNeedless, affectedBy, isUsed, reachesOutside, isTest, isInstall, creates };
  });
  const words = staging.globs.map((globs) =>
    globs ? expandWildcards(globs, join(copy.root, staging.dir)) : undefined,
  );
  return { facts, words, copy };
}

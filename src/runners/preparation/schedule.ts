/** Decides which steps run once and which for each mutant, from what was seen of them. */

import type { StagedStep, StepFacts } from './facts.ts';

/** How the mutants of some files are put to the tests. */
export interface Schedule {
  files: string[];
  once: StagedStep[];
  each: StagedStep[];
  /** Those whose work the tests never use: type checks, in effect. */
  unused: StagedStep[];
  installs: StagedStep[];
}

/** At most two: for the files that the tests load as they are, and for those that reach them through a build. */
export function schedule(steps: StagedStep[], facts: StepFacts[], files: string[]): Schedule[] {
  const all = steps.map((step, at) => ({ ...facts[at]!, step: { ...step, isTest: facts[at]!.isTest } }));
  const active = all.filter(({ isNeedless }) => !isNeedless);
  const carriers = active.filter(({ affectedBy, isUsed }) => isUsed && affectedBy.length > 0);
  const built = new Set(carriers.flatMap(({ affectedBy }) => affectedBy));
  const unused = all
    .filter(({ step, isUsed, isInstall }) => !isUsed && !isInstall && !step.isInferred)
    .map(({ step }) => step);
  const installs = all.filter(({ isInstall }) => isInstall).map(({ step }) => step);

  const direct: Schedule = {
    files: files.filter((file) => !built.has(file)),
    once: active.map(({ step }) => step),
    each: active.filter(({ reachesOutside }) => reachesOutside).map(({ step }) => step),
    unused,
    installs,
  };

  // A package's build runs again as a whole, as it would by hand. The test script goes on from its first carrier.
  const first = carriers.find(({ step }) => !step.isInferred);
  const rest = first ? active.slice(active.indexOf(first)) : [];
  const each = active.flatMap((one): StagedStep[] => {
    const { step, isUsed, reachesOutside } = one;
    if (!isUsed) return [];
    if (reachesOutside || rest.includes(one)) return [step];
    if (!step.isInferred) return [];
    const own = carriers.filter((carrier) => carrier.step.isInferred && carrier.step.dir === step.dir);
    return own.length > 0
      ? [{ ...step, clears: one.creates, onlyFor: [...new Set(own.flatMap(({ affectedBy }) => affectedBy))] }]
      : [];
  });
  const once = active.filter((one) => !rest.includes(one)).map(({ step }) => step);
  return [direct, { files: [...built], once, each, unused, installs }].filter((one) => one.files.length > 0);
}

/** Runs one step before the tests, and sees what it reads, writes and reaches. */

import { existsSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { UserError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { Overlay } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { NEEDLESS, type StagedStep, type StepFacts } from './facts.ts';
import { clonedInto, markUnread, pathsIn, stampsOf, wasRead } from './files.ts';
import { failedStep, runOnce } from './preparation.ts';
import { CODE, recording } from './recorder.ts';

export interface Observed extends StepFacts {
  step: StagedStep;
  /** Absolute paths. */
  products: string[];
  /** The affected steps whose products it read. */
  fedBy: Observed[];
  failure?: UserError;
}

interface Scene {
  copy: Copy;
  sources: Overlay;
  seesReads: boolean;
  earlier: Observed[];
}

export async function observe(
  { copy, sources, seesReads, earlier }: Scene,
  step: StagedStep,
  signal: AbortSignal,
): Promise<Observed> {
  const affected = earlier.filter(({ affectedBy }) => affectedBy.length > 0);
  const paths = [...sources.keys()].map((file) => join(copy.root, file));
  const watched = [...paths, ...affected.flatMap(({ products }) => products)];
  markUnread(watched);
  const present = new Set(pathsIn(copy.root));
  const before = stampsOf([...present]);
  const result = await runOnce(copy, step, signal);
  const journal = copy.readJournal();
  const after = pathsIn(copy.root);
  const created = after.filter(
    (path) => !present.has(path) && (dirname(path) === copy.root || present.has(dirname(path))),
  );
  const products = [...stampsOf(after)].filter(([path, stamp]) => before.get(path) !== stamp).map(([path]) => path);

  const isInstall = journal.blocked.length > 0 && journal.blocked.every((path) => path.includes('/node_modules/'));
  if (result.end !== 'passed' && isInstall && !step.isInferred)
    return { ...NEEDLESS, isInstall, step, products: [], fedBy: [] };

  const written = new Set(products);
  const taken = new Set(
    watched.filter((path) => before.has(path) && (!seesReads || wasRead(path) || written.has(path))),
  );
  for (const path of clonedInto(products, watched)) taken.add(path);
  const fedBy = affected.filter((other) => other.products.some((path) => taken.has(path)));
  const read = paths.filter((path) => taken.has(path));
  const affectedBy = new Set([
    ...read.map((path) => relative(copy.root, path)),
    ...fedBy.flatMap((other) => other.affectedBy),
  ]);
  const isUnseen = products.length === 0 && !step.isGuarded;
  const reachesOutside =
    !step.isInferred && step.kind === 'other' && (journal.connected || journal.wroteOutside || isUnseen);
  // One that writes nothing may be a test of its own, or write only what has changed.
  const isUsed =
    affectedBy.size === 0 ||
    reachesOutside ||
    (products.length === 0 && step.kind !== 'tsc') ||
    paths.some((path) => written.has(path));

  // tsc reports type errors, and builds all the same. Whether that counts depends on what the tests use.
  const failure = result.end === 'passed' ? undefined : failedStep(step, result, copy, journal.blocked);
  // So it does for the build of a package that holds no mutant.
  const isAside =
    step.isInferred && affectedBy.size === 0 && !paths.some((path) => isWithin(path, join(copy.root, step.dir)));
  if (failure && step.kind !== 'tsc' && !isAside) throw failure;
  const mayTest = !step.isInferred && step.kind === 'other' && products.length === 0 && read.length > 0;
  const isTest = mayTest && (await runsAny(copy, sources, step, signal));
  const facts = {
    isNeedless: false,
    affectedBy: [...affectedBy],
    isUsed: isUsed && !(failure && isAside),
    reachesOutside,
    isTest,
    isInstall: false,
  };
  return { step, products, fedBy, failure, ...facts, creates: created.map((path) => relative(copy.root, path)) };
}

async function runsAny(copy: Copy, sources: Overlay, step: StagedStep, signal: AbortSignal): Promise<boolean> {
  const ran = join(copy.tmp, 'ran-sources');
  copy.lay(new Map([...sources].map(([file, text]) => [file, CODE.test(file) ? recording(text, ran) : text])));
  await runOnce(copy, step, signal);
  copy.readJournal();
  copy.lay(sources);
  const runs = existsSync(ran);
  rmSync(ran, { force: true });
  return runs;
}

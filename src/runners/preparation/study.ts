/** Runs the steps before the tests once, to learn which of them a mutant can affect, and which the tests need. */

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import type { UserError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { PreparingStep } from '../../core/project.ts';
import { type Overlay, PLAIN, UNLIMITED } from '../../core/run.ts';
import type { Copies, Copy } from '../../core/runner.ts';
import { expandWildcards } from '../../process/tool.ts';
import { ranNoTests } from '../output.ts';
import { runStep, type StepResult } from '../reference/step.ts';
import type { PlainStep } from '../runner.ts';
import { clonedInto, dropIncrementalState, markUnread, recordsReads, stampsOf, pathsIn, wasRead } from './files.ts';
import { loadedVariables } from './loader.ts';
import { failedStep, type OnceStep, runOnce } from './preparation.ts';

export interface StagedStep extends OnceStep, Pick<PreparingStep, 'kind' | 'outputs'> {
  /** Whether it is a Node.js program, whose connections the guard sees. */
  isGuarded: boolean;
}

export interface Staging {
  steps: StagedStep[];
  /** Where the tests run, relative to the project's root. */
  dir: string;
  tests: PlainStep[];
  /** For each of the tests, its words if they hold wildcards. */
  globs: (string | undefined)[];
}

export interface StepFacts {
  /** The tests do without it, so it never runs. */
  isNeedless: boolean;
  /** The files to be mutated that it reads, itself or through what earlier steps made of them. */
  affectedBy: string[];
  /** Whether the tests, or a step that they need, may depend on it. */
  isUsed: boolean;
  /** It may reset a database or the like, so every run needs it. */
  reachesOutside: boolean;
  /** It runs the code and makes nothing, so its failure is a test's. */
  isTest: boolean;
  /** It may only write among the installed packages, as `prisma generate` does. Those are used as they are. */
  isInstall: boolean;
  /** The outermost files and folders that it added, and that hold only its package's work. From the project's root. */
  creates: string[];
}

export interface Study {
  /** One for each step. */
  facts: StepFacts[];
  /** For each of the tests with wildcards, its words once the steps have run. */
  words: (string[] | undefined)[];
  /** One in which all the steps have run. */
  copy?: Copy;
}

interface Observed extends StepFacts {
  step: StagedStep;
  /** Absolute paths. */
  products: string[];
  /** The affected steps whose products it read. */
  fedBy: Observed[];
  failure?: UserError;
}

const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;
/** No test's result depends on these, though runners read them. */
const ONLY_DESCRIBES = /\.(?:d\.[cm]?ts|map|tsbuildinfo)$/;
const PROLOGUE = /^(?:#!.*\n)?(?:\s*(?:\/\/.*|\/\*[^]*?\*\/|(["'])use \w+\1;?))*/;
const NEEDLESS: StepFacts = {
  creates: [],
  isNeedless: true,
  affectedBy: [],
  isUsed: false,
  reachesOutside: false,
  isTest: false,
  isInstall: false,
};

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

/** An alias may lead the tests to a package's sources, and its build may take minutes. */
async function passesUnbuilt({ steps, dir, tests }: Staging, copy: Copy, signal: AbortSignal): Promise<boolean> {
  const outputs = steps.flatMap((step) => step.outputs ?? []);
  if (outputs.length === 0) return false;
  const ran = join(copy.tmp, 'ran-unbuilt');
  const trap = `${recorder(ran)}\nthrow new Error('not built');\n`;
  copy.lay(PLAIN);
  const traps = new Map(outputs.filter((file) => existsSync(join(copy.root, file))).map((file) => [file, trap]));
  let passes = true;
  for (const step of tests) {
    const env = await loadedVariables(copy, { ...step, dir }, signal);
    copy.lay(traps);
    const { end, output } = await runStep(
      copy,
      { argv: [...step.argv, ...step.bailArgs], dir, env },
      UNLIMITED,
      signal,
    );
    passes &&= end === 'passed' && !ranNoTests(output) && !existsSync(ran);
  }
  copy.readJournal();
  copy.restore('unknown');
  copy.lay(PLAIN);
  return passes;
}

interface Scene {
  copy: Copy;
  sources: Overlay;
  seesReads: boolean;
  earlier: Observed[];
}

async function observe(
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

/** A bundler may leave a file alone whose content is up to date, and a tsc that failed may have written nothing. */
function claimUnwritten(inDoubt: Observed[], all: Observed[], { root }: Copy): void {
  const written = new Set(all.flatMap(({ products }) => products));
  for (const { step, products, failure } of inDoubt) {
    if (step.kind === 'tsc' && !failure) continue;
    const folders = ['dist', 'build', 'out'].map((name) => join(root, step.dir, name));
    const present = [
      ...folders.flatMap((folder) => [...stampsOf(pathsIn(folder)).keys()]),
      ...(step.outputs ?? []).map((file) => join(root, file)),
    ];
    products.push(...new Set(present.filter((path) => !written.has(path))));
  }
}

/** Runs the tests with each product made to tell when it is loaded. */
async function findUses(
  inDoubt: Observed[],
  { staging: { dir, tests }, copy, seesReads }: { staging: Staging; copy: Copy; seesReads: boolean },
  signal: AbortSignal,
): Promise<void> {
  const envs: PlainStep['env'][] = [];
  for (const step of tests) envs.push(await loadedVariables(copy, { ...step, dir }, signal));
  const tellingOf = ({ products }: Observed): string[] =>
    products.filter((path) => !ONLY_DESCRIBES.test(path) && basename(path) !== 'package.json' && existsSync(path));
  const telling = inDoubt.map(tellingOf);
  const recordOf = (at: number): string => join(copy.tmp, `used-${at}`);
  for (const [at, paths] of telling.entries()) {
    for (const path of paths.filter((file) => CODE.test(file))) {
      writeFileSync(path, recording(readFileSync(path, 'utf8'), recordOf(at)));
    }
    markUnread(paths);
  }

  const results: StepResult[] = [];
  for (const [at, { argv }] of tests.entries())
    results.push(await runStep(copy, { argv, dir, env: envs[at] }, UNLIMITED, signal));
  // Jest reads all code, to index it.
  const isIndexed = (path: string): boolean => CODE.test(path) && tests.some(({ shown }) => /\bjest\b/.test(shown));
  const couldNotTell = results.some(({ output }) => /getBuiltinModule|appendFileSync/.test(output));
  const isRed = results.some(({ end }) => end !== 'passed');
  for (const [at, observed] of inDoubt.entries()) {
    const mayBeRead = (path: string): boolean => (seesReads ? wasRead(path) && !isIndexed(path) : !CODE.test(path));
    observed.isUsed =
      existsSync(recordOf(at)) ||
      couldNotTell ||
      telling[at]!.some(mayBeRead) ||
      (isRed && observed.failure !== undefined);
  }
  copy.readJournal();
  copy.restore('unknown');
}

function recording(code: string, path: string): string {
  return code.replace(PROLOGUE, (start) => `${start}\n;${recorder(path)}\n`);
}

function recorder(path: string): string {
  return `globalThis.process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(path)}, '.');`;
}

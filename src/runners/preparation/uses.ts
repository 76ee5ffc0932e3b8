/** Runs the tests to see which built files they use. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PLAIN, UNLIMITED } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { runStep, type StepResult } from '../reference/step.ts';
import { ranNoTests, totalsIn } from '../reference/totals.ts';
import type { PlainStep } from '../runner.ts';
import type { Staging } from './facts.ts';
import { markUnread, pathsIn, stampsOf, wasRead } from './files.ts';
import { loadedVariables } from './loader.ts';
import type { Observed } from './observe.ts';
import { CODE, recorder, recording } from './recorder.ts';

/** No test's result depends on these, though runners read them. */
const ONLY_DESCRIBES = /\.(?:d\.[cm]?ts|map|tsbuildinfo)$/;

const TRIES = 4;

/** An alias may lead the tests to a package's sources, and its build may take minutes. */
export async function passesUnbuilt({ steps, dir, tests }: Staging, copy: Copy, signal: AbortSignal): Promise<boolean> {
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

/** A bundler may leave a file alone whose content is up to date, and a tsc that failed may have written nothing. */
export function claimUnwritten(inDoubt: Observed[], all: Observed[], { root }: Copy): void {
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
export async function findUses(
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

  let results: StepResult[];
  let tries = 0;
  do {
    results = [];
    for (const [at, { argv }] of tests.entries())
      results.push(await runStep(copy, { argv, dir, env: envs[at] }, UNLIMITED, signal));
    // A test that fails by chance may stop short of what it would use.
  } while (
    ++tries < TRIES &&
    results.some(({ end }) => end !== 'passed') &&
    inDoubt.some((_, at) => !existsSync(recordOf(at)))
  );
  // Jest reads all code, to index it.
  const isIndexed = (path: string): boolean => CODE.test(path) && tests.some(({ shown }) => /\bjest\b/.test(shown));
  const couldNotTell = results.some(
    ({ end, output }) => /getBuiltinModule|appendFileSync/.test(output) || (end !== 'passed' && !totalsIn(output)?.ran),
  );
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

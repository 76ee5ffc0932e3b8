/** The part that checks that time and memory grow no faster than the number of mutants. */

import { generate } from './generate.ts';
import { megabytes, seconds, table, times } from './markdown.ts';
import { NO_PROC, type Peak } from './memory.ts';
import { installedVersion } from './npm.ts';
import type { Options } from './options.ts';
import { notAssessed, target, type Outcome, type Part, type Target } from './part.ts';
import { progress } from './progress.ts';
import { tariffs } from './scale-project.ts';
import { median } from './statistics.ts';
import { checkMemory, checkWholly } from './testbite.ts';

const FEW = 300;
const MANY = 3000;
const ARGS = ['--all', '--no-witness'];

interface Size {
  modules: number;
  mutants: number;
  seconds: number[];
  peak: Peak | undefined;
}

export const scale: Part = {
  name: 'scale',
  title: 'Growth with the number of mutants',

  async run(options): Promise<Outcome> {
    // Counted, since the mutants in a module change with testbite's operators.
    const dir = await generate('scale', tariffs(1));
    const perModule = (await checkWholly(dir, ARGS)).mutants;
    const few = await measure(Math.round(FEW / perModule), options);
    const many = await measure(Math.round(MANY / perModule), options);

    const vitest = installedVersion(dir, 'vitest');
    const header = ['modules', 'mutants', 'time', 'peak, a worker', 'peak, in all'];
    return {
      blocks: [
        table(header, [row(few), row(many)]),
        `Medians of ${options.runs}, with vitest ${vitest}. Each module has one test file.`,
      ],
      targets: growthTargets(few, many),
      data: { vitest, sizes: [few, many] },
    };
  },
};

async function measure(modules: number, { runs }: Options): Promise<Size> {
  const dir = await generate('scale', tariffs(modules));
  const all: number[] = [];
  let mutants = 0;
  for (let round = 1; round <= runs; round++) {
    progress(`scale: ${modules} modules, run ${round} of ${runs}`);
    const checked = await checkWholly(dir, ARGS);
    all.push(checked.seconds);
    mutants = checked.mutants;
  }
  progress(`scale: ${modules} modules, for memory`);
  return { modules, mutants, seconds: all, peak: await checkMemory(dir, ARGS) };
}

function row(size: Size): string[] {
  const { modules, mutants, peak } = size;
  const time = seconds(median(size.seconds));
  return [String(modules), String(mutants), time, megabytes(peak?.workerMb), megabytes(peak?.totalMb)];
}

function growthTargets(few: Size, many: Size): Target[] {
  const limit = many.mutants / few.mutants;
  const claim = (what: string): string => `${what} grows no faster than the mutants (${times(limit)})`;
  const growth = (what: string, ratio: number): Target => target(claim(what), times(ratio), ratio <= limit);
  return [
    growth('Time', median(many.seconds) / median(few.seconds)),
    few.peak && many.peak
      ? growth('Memory', many.peak.totalMb / few.peak.totalMb)
      : notAssessed(claim('Memory'), NO_PROC),
  ];
}

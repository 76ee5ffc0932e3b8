/** The part that times a one-line change in a repository of 20,000 files against the same change in a small one. */

import { run } from './command.ts';
import { BenchError } from './errors.ts';
import { writeFiles } from './files.ts';
import { ADDED_FILES, COMMITTED, generateLarge, PYTEST, type Shape, type Stack, VITEST } from './large-project.ts';
import { seconds, table } from './markdown.ts';
import { type Outcome, type Part, target } from './part.ts';
import { CLI, inWork } from './paths.ts';
import { progress } from './progress.ts';
import { isJudged, mutantsOf, type Report } from './report.ts';
import { median } from './statistics.ts';

/** Inclusive. */
const MAX_EXTRA_SECONDS = 2;
const TEST_COMMAND = /ms: the plain command, .* in ([\d.]+) ms$/gm;

interface Setting {
  name: string;
  shape: Shape;
  args?: string[];
  env?: Record<string, string>;
  changesTest?: boolean;
  /** There is time for only one run, and its dozens of test commands vary by more than the target, so they are left out. */
  isReference?: boolean;
}

const SETTINGS: Setting[] = [
  { name: 'default', shape: 'source' },
  { name: 'a changed test too', shape: 'source', changesTest: true },
  { name: 'default', shape: 'workspace' },
  {
    name: 'no cache, no sandbox, one worker',
    shape: 'data',
    args: ['--no-cache', '--workers', '1'],
    env: { TESTBITE_SANDBOX: 'off' },
  },
  {
    name: 'reference runner, less its test commands',
    shape: 'data',
    args: ['--runner', 'reference'],
    isReference: true,
  },
];

interface Measured {
  runner: string;
  setting: string;
  shape: Shape;
  small: number[];
  large: number[];
}

export const large: Part = {
  name: 'large',
  title: 'A large repository',

  async run({ runs }): Promise<Outcome> {
    const measured = [...(await measure(VITEST, runs)), ...(await measure(PYTEST, runs))];
    const extra = (row: Measured): number => median(row.large) - median(row.small);
    const rows = measured.map((row) => [
      row.runner,
      row.shape,
      row.setting,
      ...[median(row.small), median(row.large), extra(row)].map(seconds),
    ]);
    const most = Math.max(...measured.map(extra));
    const claim = `With ${ADDED_FILES} more files, a one-line change takes at most ${MAX_EXTRA_SECONDS} s more`;
    return {
      blocks: [
        table(['runner', 'added files', 'setting', 'small', 'large', 'difference'], rows),
        `Medians of ${runs}, from the second run on, and one run with the reference runner.`,
      ],
      targets: [target(claim, `${seconds(most)} at worst`, most <= MAX_EXTRA_SECONDS)],
      data: measured,
    };
  },
};

async function measure(stack: Stack, runs: number): Promise<Measured[]> {
  const flags = await stack.install(inWork(`large-${stack.name}`));
  let changes = 0;

  async function time(dir: string, { args = [], env, changesTest, isReference }: Partial<Setting>): Promise<number> {
    changes++;
    const test = stack.test(COMMITTED.amount + (changesTest ? changes : 0));
    writeFiles(dir, { ...stack.source(COMMITTED.limit + changes), ...test });
    const check = [CLI, 'check', ...flags, ...args, '--format', 'json'];
    const finished = await run({
      program: process.execPath,
      args: check,
      cwd: dir,
      env: { ...env, NODE_DEBUG: 'testbite' },
    });
    const mutants = mutantsOf(JSON.parse(finished.stdout) as Report);
    if (mutants.length === 0 || !mutants.every(({ status }) => isJudged(status))) {
      throw new BenchError(`testbite did not judge every mutant in ${dir}, so its time says nothing.`);
    }
    const commands = isReference ? [...finished.stderr.matchAll(TEST_COMMAND)] : [];
    return commands.reduce((rest, [, ms]) => rest - Number(ms) / 1000, finished.seconds);
  }

  const dirs = new Map<Shape, string>();
  for (const shape of new Set<Shape>(['small', ...SETTINGS.map((setting) => setting.shape)])) {
    dirs.set(shape, await generateLarge(stack, shape));
    await time(dirs.get(shape)!, {});
  }
  const measured: Measured[] = [];
  for (const setting of SETTINGS) {
    progress(`large: ${stack.name}, ${setting.shape}, ${setting.name}`);
    const row: Measured = { runner: stack.name, setting: setting.name, shape: setting.shape, small: [], large: [] };
    // In turns, so that a busy spell on the machine slows both.
    for (let round = 0; round < (setting.isReference ? 1 : runs); round++) {
      row.small.push(await time(dirs.get('small')!, setting));
      row.large.push(await time(dirs.get(setting.shape)!, setting));
    }
    measured.push(row);
  }
  return measured;
}

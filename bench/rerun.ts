/** The part that times a rerun with nothing changed, and a one-line edit in watch mode. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENV, run } from './command.ts';
import { BenchError } from './errors.ts';
import { seconds, table, times } from './markdown.ts';
import { type Outcome, type Part, target } from './part.ts';
import { CLI } from './paths.ts';
import { prepare } from './prepare.ts';
import { progress } from './progress.ts';
import { median } from './statistics.ts';
import { SUBJECTS } from './subjects.ts';

const FILE = 'src/v3/types.ts';
/** A line of `ZodObject._parse`, which every test file of the subject loads. */
const LINE = 'if (parsedType !== ZodParsedType.object) {';
const RUN_OF_TESTS = /ms: worker \d+,/g;

export const rerun: Part = {
  name: 'rerun',
  title: 'Reruns and watch mode',

  async run({ runs }): Promise<Outcome> {
    const subject = SUBJECTS.find(({ name }) => name === 'zod-v3')!;
    const dir = await prepare(subject);
    rmSync(join(dir, '.testbite'), { recursive: true, force: true });
    const check = {
      program: process.execPath,
      args: [CLI, 'check', ...subject.mutate],
      cwd: dir,
      env: { NODE_DEBUG: 'testbite' },
    };
    const first = await run(check);
    const [reruns, plain]: [number[], number[]] = [[], []];
    let testRuns = 0;
    for (let round = 1; round <= runs; round++) {
      progress(`rerun: run ${round} of ${runs}`);
      const again = await run(check);
      reruns.push(again.seconds);
      testRuns += again.stderr.match(RUN_OF_TESTS)?.length ?? 0;
      plain.push((await run({ program: 'npm', args: ['test'], cwd: dir })).seconds);
    }
    const edit = median(await watchEdits(dir, runs));
    const ratio = edit / median(plain);
    return {
      blocks: [
        table(
          ['first run', 'rerun', 'one-line edit in watch mode', '`npm test`'],
          [[first.seconds, median(reruns), edit, median(plain)].map(seconds)],
        ),
        `On ${subject.name}, with testbite's own mutants; medians of ${runs}.`,
      ],
      targets: [
        target('A rerun runs no test', `${testRuns} runs`, testRuns === 0 && RUN_OF_TESTS.test(first.stderr)),
        target('A rerun takes under a second', seconds(median(reruns)), median(reruns) < 1),
        target('A one-line edit is judged within one plain test run', times(ratio), ratio <= 1),
      ],
      data: { first: first.seconds, reruns, edit, plain },
    };
  },
};

/** The seconds from each save to the end of its report. Every edit is new, so that none is in the cache. */
async function watchEdits(dir: string, count: number): Promise<number[]> {
  const path = join(dir, FILE);
  const original = readFileSync(path, 'utf8');
  const line = original.slice(0, original.indexOf(LINE)).split('\n').length;
  const child = spawn(process.execPath, [CLI, 'check', `${FILE}:${line}`, '--watch'], { cwd: dir, env: ENV });
  let printed = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (printed += text));
  const report = async (): Promise<void> => {
    while (!printed.includes('Watching for changes')) await once(child.stderr, 'data');
    if (!/ killed/.test(printed)) throw new BenchError(`testbite judged nothing in watch mode:\n${printed}`);
    printed = '';
  };
  try {
    await report();
    const taken: number[] = [];
    for (let round = 1; round <= count; round++) {
      const saved = performance.now();
      writeFileSync(path, original.replace(LINE, `if (parsedType !== ZodParsedType.object && ${round} > 0) {`));
      await report();
      taken.push((performance.now() - saved) / 1000);
    }
    return taken;
  } finally {
    child.kill();
    writeFileSync(path, original);
  }
}

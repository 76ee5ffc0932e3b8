/** The part that holds `testbite check` on an everyday change against the project's plain test run. */

import { run } from './command.ts';
import { writeFiles } from './files.ts';
import { changedLines, generate } from './generate.ts';
import { seconds, table, times } from './markdown.ts';
import { installedVersion } from './npm.ts';
import { target, type Outcome, type Part } from './part.ts';
import { progress } from './progress.ts';
import { COMMITTED, UNCOMMITTED } from './small-project.ts';
import { median } from './statistics.ts';
import { checkWholly } from './testbite.ts';

/** Inclusive. */
const MAX_PLAIN_RUNS = 3;

export const small: Part = {
  name: 'small',
  title: 'A small change',

  async run({ runs }): Promise<Outcome> {
    const dir = await generate('small', COMMITTED);
    writeFiles(dir, UNCOMMITTED);
    const lines = await changedLines(dir, 'src');
    const npmTest = { program: 'npm', args: ['test'], cwd: dir };
    // The first run fills the caches that a developer's project already has.
    await run(npmTest);

    const plain: number[] = [];
    const checks: number[] = [];
    let mutants = 0;
    // In turns, so that a busy spell on the machine slows both.
    for (let round = 1; round <= runs; round++) {
      progress(`small: run ${round} of ${runs}`);
      plain.push((await run(npmTest)).seconds);
      const checked = await checkWholly(dir, []);
      checks.push(checked.seconds);
      mutants = checked.mutants;
    }

    const ratio = median(checks) / median(plain);
    const vitest = installedVersion(dir, 'vitest');
    const row = [String(lines), String(mutants), seconds(median(plain)), seconds(median(checks)), times(ratio)];
    const claim = `A ${lines}-line change takes at most ${MAX_PLAIN_RUNS} plain test runs`;
    return {
      blocks: [
        table(['changed source lines', 'mutants', '`npm test`', '`testbite check`', 'ratio'], [row]),
        `Medians of ${runs}, with vitest ${vitest} and no cache of verdicts.`,
      ],
      targets: [target(claim, times(ratio), ratio <= MAX_PLAIN_RUNS)],
      data: { vitest, lines, mutants, plainSeconds: plain, checkSeconds: checks, ratio },
    };
  },
};

/** `benchmark`: scores models, in each mode of `hunt`, on code with known bugs. */

import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { prepareFolder, promptsFolder, storing } from '../models/folders.ts';
import type { OpenRequest } from '../models/model.ts';
import { removeTree } from '../process/remove-tree.ts';
import { pathFrom } from '../project/folders.ts';
import { writeWhole } from '../store/local.ts';
import { Arena, failedAttempt } from './benchmark/arena.ts';
import type { Chased, Task } from './benchmark/chase.ts';
import { contendersOf, storeOf } from './benchmark/contenders.ts';
import { chooseCorpora } from './benchmark/corpus.ts';
import { BENCHMARK_MODES, type BenchmarkOptions, USUAL_GATE, USUAL_MODES } from './benchmark/options.ts';
import type { Attempt, BenchmarkResult } from './benchmark/result.ts';
import { sideBySide } from './benchmark/side-by-side.ts';
import { stopperFor } from './testing.ts';

/** `project` is only where the command ran: it holds the agent's prompts, and by default the answers. */
export async function benchmark(project: Project, options: BenchmarkOptions): Promise<BenchmarkResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const corpora = chooseCorpora(project.cwd, options.corpora, options.units);
  const modes = BENCHMARK_MODES.filter((mode) => (options.modes ?? USUAL_MODES).includes(mode));
  const contenders = await contendersOf(project, options, corpora);
  for (const { root, choice } of [...contenders.values()].flat()) if (choice) prepareFolder(project, root);
  const arena = new Arena(options, stopper.signal);
  const tasks = corpora.flatMap((corpus) =>
    contenders
      .get(corpus)!
      .flatMap((contender) => modes.flatMap((mode) => corpus.units.map((unit) => ({ unit, mode, contender })))),
  );

  const ends: (Attempt | Chased['open'])[] = tasks.map((task) => failedAttempt(task, 'The run was stopped first.'));
  const stopped = await stopper.guard(() =>
    sideBySide(tasks, options, async (task, index) => {
      stopper.signal.throwIfAborted();
      ends[index] = await arena.attempt(task).catch((error: unknown) => {
        if (!(error instanceof UserError) || stopper.signal.aborted) throw error;
        return failedAttempt(task, error.message);
      });
    }),
  );

  const attempts = ends.filter((end): end is Attempt => !Array.isArray(end));
  const waiting = tasks.flatMap((task, index) => (Array.isArray(ends[index]) ? [[task, ends[index]] as const] : []));
  return {
    gateConfidence: options.gateConfidence ?? USUAL_GATE,
    corpora: corpora.map(({ name, caveat }) => ({ name, caveat })),
    attempts,
    requests: post(project, waiting),
    problems: [...new Set(attempts.flatMap(({ problem }) => problem ?? []))],
    work: { ...arena.work, durationMs: performance.now() - started },
    stopped,
  };
}

/** Puts the prompts where no version of the code lies near, in a folder for each mode. */
function post(project: Project, waiting: (readonly [Task, Chased['open']])[]): OpenRequest[] {
  if (waiting.length === 0) return [];
  for (const mode of BENCHMARK_MODES) removeTree(join(promptsFolder(project), mode));
  return waiting.flatMap(([{ unit, mode, contender }, open]) =>
    open.map(({ id: own, kind, testFile, prompt }) => {
      const id = `${unit.alias}-${own}`;
      const [promptFile, answerFile] = [
        join(promptsFolder(project), mode, `${id}.md`),
        join(storeOf(contender, unit, mode), `${own}.txt`),
      ];
      storing(() => writeWhole(promptFile, prompt));
      const files = { promptFile: pathFrom(project.cwd, promptFile), answerFile: pathFrom(project.cwd, answerFile) };
      return { id, kind, mode, ...files, testFile };
    }),
  );
}

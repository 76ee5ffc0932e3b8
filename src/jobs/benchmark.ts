/** `benchmark`: scores models, in each mode of `hunt`, on code with known bugs. */

import { join } from 'node:path';
import { usageError, UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { OUTSIDE_MODES } from '../hunt/outside/front.ts';
import { prepareFolder, promptsFolder, storing } from '../models/folders.ts';
import type { OpenRequest } from '../models/model.ts';
import { removeTree } from '../process/remove-tree.ts';
import { pathFrom } from '../project/folders.ts';
import { writeWhole } from '../store/local.ts';
import { Arena, failedAttempt } from './benchmark/arena.ts';
import type { Chased, Task } from './benchmark/chase.ts';
import { contendersOf, storeOf } from './benchmark/contenders.ts';
import { chooseCorpora, type Corpus, type Unit } from './benchmark/corpus.ts';
import { BENCHMARK_MODES, type BenchmarkOptions, USUAL_GATE, USUAL_MODES } from './benchmark/options.ts';
import type { Attempt, BenchmarkResult } from './benchmark/result.ts';
import { sideBySide } from './benchmark/side-by-side.ts';
import type { HuntMode } from './hunt/options.ts';
import { stopperFor } from './testing.ts';

/** `project` is only where the command ran: it holds the agent's prompts, and by default the answers. */
export async function benchmark(project: Project, options: BenchmarkOptions): Promise<BenchmarkResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const modes = BENCHMARK_MODES.filter((mode) => (options.modes ?? USUAL_MODES).includes(mode));
  const corpora = withUnitsFor(modes, chooseCorpora(project.cwd, options.corpora, options.units));
  const contenders = await contendersOf(project, options, corpora);
  for (const { root, choice } of [...contenders.values()].flat()) if (choice) prepareFolder(project, root);
  const arena = new Arena(options, stopper.signal);
  const tasks = corpora.flatMap((corpus) =>
    contenders.get(corpus)!.flatMap((contender) => {
      // Each bug of a program waits for the hunt in its correct version.
      const originals = [...new Set(corpus.units.flatMap(({ original }) => original ?? []))];
      return [originals, corpus.units].flatMap((units) =>
        modes.flatMap((mode) => units.filter((unit) => suits(mode, unit)).map((unit) => ({ unit, mode, contender }))),
      );
    }),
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

function suits(mode: HuntMode, unit: Unit): boolean {
  return unit.mode === OUTSIDE_MODES.find((one) => one === mode);
}

function withUnitsFor(modes: HuntMode[], corpora: Corpus[]): Corpus[] {
  const suited = corpora
    .map((corpus) => ({ ...corpus, units: corpus.units.filter((unit) => modes.some((mode) => suits(mode, unit))) }))
    .filter(({ units }) => units.length > 0);
  if (suited.length > 0) return suited;
  const fit = BENCHMARK_MODES.filter((mode) => corpora.some(({ units }) => units.some((unit) => suits(mode, unit))));
  throw usageError(`None of these units is for --mode ${modes.join()}.`, `Give --mode some of: ${fit.join(', ')}.`);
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

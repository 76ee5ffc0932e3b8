/** Joins saved results into one leaderboard. */

import { usageError } from '../../core/errors.ts';
import { readVersioned } from './manifest.ts';
import { type Attempt, type BenchmarkResult, RESULT_VERSION, savedSchema } from './result.ts';

/** The gate is that of the first file, unless one is given. */
export function joinSaved(files: string[], gateConfidence?: number): BenchmarkResult {
  const remedy = 'Give a file that a finished `testbite benchmark --output FILE.json` wrote.';
  const saved = files.map((file) => readVersioned(file, savedSchema, RESULT_VERSION, remedy));
  const origins = new Map<string, string>();
  const attempts: Attempt[] = [];
  for (const [index, file] of files.entries()) {
    for (const attempt of saved[index]!.attempts) {
      const { corpus, unit, mode, model } = attempt;
      const what = `${model} on ${corpus}/${unit} in the mode ${mode}`;
      // Runs of different bugs of one program each hunt in its correct version.
      if (origins.has(what) && attempt.isCorrect) continue;
      if (origins.has(what)) {
        const apart = 'Leave one out. To compare two runs of one model, make each with a --label of its own.';
        throw usageError(`Both ${origins.get(what)} and ${file} score ${what}.`, apart);
      }
      origins.set(what, file);
      attempts.push(attempt);
    }
  }
  return {
    gateConfidence: gateConfidence ?? saved[0]!.gateConfidence,
    corpora: [...new Map(saved.flatMap(({ corpora }) => corpora.map((one) => [one.name, one] as const))).values()],
    attempts,
    requests: [],
    problems: [...new Set(attempts.flatMap(({ problem }) => problem ?? []))],
  };
}

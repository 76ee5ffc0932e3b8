/** The result of `benchmark` as JSON. A finished one can be joined with others. */

import { VERSION } from '../core/version.ts';
import { type BenchmarkResult, RESULT_VERSION } from '../jobs/benchmark/result.ts';
import { isOtherBug, rowsOf, unrealBlocks } from '../jobs/benchmark/rows.ts';
import { printJson } from './plain.ts';

export function benchmarkJson(result: BenchmarkResult): string {
  const { gateConfidence, corpora, attempts, requests, problems, work, stopped } = result;
  const common = {
    testbite: 'benchmark',
    formatVersion: RESULT_VERSION,
    version: VERSION,
    requests,
    problems,
    work,
    stopped,
  };
  if (requests.length > 0) return printJson(common);
  const falseBlocks = unrealBlocks(result).filter((block) => !isOtherBug(block));
  return printJson({ ...common, gateConfidence, corpora, rows: rowsOf(result), falseBlocks, attempts });
}

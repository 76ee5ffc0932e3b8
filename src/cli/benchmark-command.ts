/** The command line of `testbite benchmark`. */

import { type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { BENCHMARK_MODES, type BenchmarkOptions, USUAL_GATE, USUAL_MODES } from '../jobs/benchmark/options.ts';
import type { HuntMode } from '../jobs/hunt/options.ts';
import { addOutputFlags, repeatable, valued } from './flags.ts';
import { addModelFlags, MODEL_HELP, modeFlag, noSandboxFlag } from './model-flags.ts';
import { type Presentation, refuseOverwriting } from './output.ts';
import { type OutputFlags, presentationOf } from './requests.ts';
import { parseConfidence, parseCount, parsePath, parseSeconds, parseText } from './values.ts';

export interface BenchmarkCall {
  command: 'benchmark';
  /** Saved results to join, in place of a run. */
  files: string[];
  probes: boolean;
  options: BenchmarkOptions;
  presentation: Presentation;
}

interface Flags extends BenchmarkOptions, OutputFlags {
  corpus?: string[];
  unit?: string[];
  mode?: HuntMode[];
  model?: string[];
  toolchain?: string[];
  probes?: boolean;
}

const FOR_JOINING = new Set(['gateConfidence', 'format', 'output', 'verbose', 'color']);
const NOT_FOR_PROBES = ['mode', 'model', 'modelUrl', 'modelCommand', 'answers', 'classify', 'mutation', 'label'];

const EXAMPLES = `
With no model named, the answers that were recorded with each corpus are replayed.

Examples:
  testbite benchmark
  testbite benchmark --corpus planted --model ollama/qwen3 --model ollama/gemma3 --classify
  testbite benchmark --model agent --answers answers --output agent.json
  testbite benchmark agent.json qwen.json --format markdown
  testbite benchmark --corpus ./my-bugs --probes`;

export function defineBenchmark(program: Command, give: (request: BenchmarkCall) => void): void {
  const benchmark = program
    .command('benchmark')
    .summary('score a model on code with known bugs')
    .description('Hunt in code with known bugs, and score each model and mode by what it catches.')
    .argument('[files...]', 'saved JSON results to join, in place of a run')
    .addHelpText('after', EXAMPLES)
    .addOption(repeatable('--corpus <dir|name>', 'apps, planted, real, or your own folder; default: all', parseText))
    .addOption(repeatable('--unit <id>', 'only this unit', parseText))
    .addOption(modeFlag(BENCHMARK_MODES, USUAL_MODES.join()))
    .option('--classify', 'have the model class each finding, and score that too')
    .option('--mutation', "put the tests to the correct version's mutants")
    .addOption(
      valued('--gate-confidence <x>', `a finding blocks from here up (default: ${USUAL_GATE})`, parseConfidence),
    )
    .addOption(
      new Option('--probes', "ask no model, and check each unit's probe on both versions").conflicts(NOT_FOR_PROBES),
    );
  addModelFlags(benchmark, repeatable('--model <name>', MODEL_HELP, parseText))
    .addOption(valued('--label <name>', 'what the leaderboard calls the model', parseText))
    .addOption(noSandboxFlag())
    .optionsGroup('Running the tests:')
    .addOption(valued('--workers <n>', 'units at once (default: one for each core)', parseCount))
    .addOption(valued('--max-time <seconds>', 'stop after this long, with a partial report', parseSeconds))
    .addOption(
      valued('--cache-dir <dir>', 'keep installs and results here (default: ~/.cache/testbite/benchmark)', parsePath),
    )
    .addOption(repeatable('--toolchain <dir>', 'use the test tools of this folder, and install none', parsePath))
    .option('--no-cache', 'neither reuse earlier results nor keep these');
  addOutputFlags(benchmark, 'shorten no list');
  benchmark.action((files: string[]) => give(benchmarkRequest(files, benchmark)));
}

function benchmarkRequest(files: string[], command: Command): BenchmarkCall {
  const { corpus, unit, mode, model, toolchain, probes = false, ...flags } = command.opts<Flags>();
  const idle = command.options.find(
    (option) =>
      command.getOptionValueSource(option.attributeName()) === 'cli' && !FOR_JOINING.has(option.attributeName()),
  );
  if (files.length > 0 && idle) {
    const cause = `${files[0]} is taken for a saved result, and ${idle.long} is for a new run.`;
    throw usageError(cause, 'Give only one of them. A corpus is named with --corpus.');
  }
  refuseOverwriting(files, flags.output ?? []);
  const options = { ...flags, corpora: corpus, units: unit, modes: mode, models: model, toolchains: toolchain };
  return { command: 'benchmark', files, probes, options, presentation: presentationOf(flags) };
}

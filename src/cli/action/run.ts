/** Runs `check` or `hunt` as the Action's inputs ask, and writes the job's summary. */

import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ExitCode, usageError } from '../../core/errors.ts';
import { runScript } from '../../process/foreground.ts';
import { openProject } from '../../project/project.ts';
import { huntWords } from './hunt-words.ts';
import { addToSummary, type Inputs, setOutputs, wordsOf } from './workflow.ts';

const PROGRAM = fileURLToPath(new URL('../main.js', import.meta.url));
const ENDINGS = ['json', 'md', 'sarif', 'html'];

interface Call {
  command: 'check' | 'hunt';
  words: string[];
  env?: Record<string, string>;
}

/** Resolves to the first exit code that is not 0. */
export async function runStep(inputs: Inputs): Promise<number> {
  const calls = await callsOf(inputs);
  const reports = mkdtempSync(join(process.env.RUNNER_TEMP!, 'testbite-'));
  const codes = calls.map(({ command, words, env }) => {
    const outputs = ENDINGS.map((ending) => `--output=${join(reports, `${command}.${ending}`)}`);
    const status = runScript(PROGRAM, [command, ...outputs, ...words, '--format=github'], env);
    const summary = join(reports, `${command}.md`);
    const lapse = `\`testbite ${command}\` gave no report. The log of this step has the cause and the remedy.`;
    addToSummary(existsSync(summary) ? readFileSync(summary, 'utf8') : lapse);
    return status ?? ExitCode.Interrupted;
  });
  const exitCode = codes.find((code) => code !== ExitCode.Ok) ?? ExitCode.Ok;
  const hasSarif = calls.some(({ command }) => existsSync(join(reports, `${command}.sarif`)));
  setOutputs({ 'exit-code': String(exitCode), reports, 'has-sarif': String(hasSarif) });
  return exitCode;
}

async function callsOf(inputs: Inputs): Promise<Call[]> {
  const { 'api-key': key, 'fail-on-survivors': onSurvivors = 'false' } = inputs;
  if (!/^(?:true|false)$/.test(onSurvivors))
    throw usageError(`The input "fail-on-survivors" is "${onSurvivors}".`, 'Give true or false.');
  const gates = [
    ...flag('fail-under', inputs['fail-under']),
    ...(onSurvivors === 'true' ? ['--fail-on-survivors'] : []),
  ];
  const args = [...gates, ...wordsOf(inputs, 'args'), ...flag('base', inputs.base)];
  const check: Call = { command: 'check', words: args };
  if (key === undefined) {
    if (inputs.model) addToSummary('There is no key, as on a pull request from a fork, so `hunt` did not run.\n');
    return [check];
  }

  const { config } = await openProject(process.cwd());
  const model = inputs.model ?? config.model;
  if (model === undefined || model === 'agent')
    throw usageError('The action has a key, but no model to use it with.', 'Set its input "model", as anthropic/NAME.');
  const asked = [`--model=${model}`, '--classify', ...flag('gate-confidence', inputs['gate-confidence'])];
  const { words, needsCheck } = huntWords(args, [...asked, ...wordsOf(inputs, 'hunt-args')]);
  const hunt: Call = { command: 'hunt', words, env: { TESTBITE_API_KEY: key } };
  // A gate that was asked for is never dropped.
  return needsCheck || (config.failUnder ?? config.minCoverage) !== undefined ? [check, hunt] : [hunt];
}

function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}

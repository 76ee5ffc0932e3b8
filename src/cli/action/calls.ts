/** Which of `check` and `hunt` the Action's inputs ask for, and with which words. */

import { usageError } from '../../core/errors.ts';
import { openProject } from '../../project/project.ts';
import { parseArguments } from '../arguments.ts';
import { huntWords } from './hunt-words.ts';
import { addToSummary, type Inputs, wordsOf } from './workflow.ts';

interface Call {
  command: 'check' | 'hunt';
  words: string[];
  env?: Record<string, string>;
}

export async function callsOf(inputs: Inputs): Promise<Call[]> {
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
  // A hunt cannot be split, so each shard would pay for all of it.
  const request = parseArguments(['check', ...wordsOf(inputs, 'args')]);
  if (request.command === 'check' && request.shard && request.shard.index > 1) {
    addToSummary(`Only shard 1 of ${request.shard.count} runs \`hunt\`, for the whole scope.\n`);
    return [check];
  }
  const asked = [`--model=${model}`, '--classify', ...flag('gate-confidence', inputs['gate-confidence'])];
  const { words, needsCheck } = huntWords(args, [...asked, ...wordsOf(inputs, 'hunt-args')]);
  const hunt: Call = { command: 'hunt', words, env: { TESTBITE_API_KEY: key } };
  // A gate that was asked for is never dropped.
  return needsCheck || (config.failUnder ?? config.minCoverage) !== undefined ? [check, hunt] : [hunt];
}

function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}

/** The flags that choose a model. */

import type { Command } from 'commander';
import { usageError } from '../core/errors.ts';
import type { ModelOptions } from '../models/model.ts';
import { valued } from './flags.ts';
import { parsePath, parseText } from './values.ts';

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .addOption(valued('--model <name>', 'anthropic/NAME, openai/NAME, google/NAME, ollama/NAME or agent', parseText))
    .addOption(valued('--model-url <url>', 'an OpenAI-compatible server, or another address for a vendor', parseText))
    .addOption(valued('--model-command <cmd>', 'a shell command: the prompt on stdin, the answer on stdout', parseText))
    .addOption(valued('--answers <dir>', "keep the model's answers here; with no model, replay them", parsePath))
    .addOption(valued('--max-cost <usd>', 'the most that this run may spend, in dollars (default: 2)', parseDollars));
}

export function modelOptionsOf({ model, modelUrl, modelCommand, answers, maxCost }: ModelOptions): ModelOptions {
  return { model, modelUrl, modelCommand, answers, maxCost };
}

function parseDollars(value: string, flag: string): number {
  const usd = Number(/^\$?(\d*\.?\d+(?:e-\d+)?)$/.exec(value)?.[1]);
  if (Number.isFinite(usd)) return usd;
  throw usageError(`${flag} got "${value}", which is not a number of dollars.`, `For fifty cents: ${flag} 0.5`);
}

/** The flags that choose a model, and that limit what it is asked. */

import { type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import type { ModelOptions } from '../models/model.ts';
import { valued } from './flags.ts';
import { parseCount, parsePath, parseText } from './values.ts';

export const MODEL_HELP = 'anthropic/NAME, openai/NAME, google/NAME, ollama/NAME or agent';

export function addModelFlags(command: Command, model = valued('--model <name>', MODEL_HELP, parseText)): Command {
  return command
    .optionsGroup('Model:')
    .addOption(model)
    .addOption(valued('--model-url <url>', 'an OpenAI-compatible server, or another address for a vendor', parseText))
    .addOption(valued('--model-command <cmd>', 'a shell command: the prompt on stdin, the answer on stdout', parseText))
    .addOption(valued('--answers <dir>', "keep the model's answers here; with no model, replay them", parsePath))
    .addOption(valued('--max-cost <usd>', 'the most that this run may spend, in dollars (default: 2)', parseDollars));
}

export function modelOptionsOf({ model, modelUrl, modelCommand, answers, maxCost }: ModelOptions): ModelOptions {
  return { model, modelUrl, modelCommand, answers, maxCost };
}

export function dryRunFlag(): Option {
  return new Option('--dry-run', 'show what would be sent and its worst-case price, and send nothing').conflicts(
    'write',
  );
}

export function noSandboxFlag(): Option {
  return new Option('--no-sandbox', "run a model's tests even where there is no sandbox");
}

export function limitFlag(flags: string, help: string, usual: number): Option {
  return valued(flags, `${help} (default: ${usual})`, parseCount);
}

export function repairsFlag(usual: number): Option {
  return valued('--repairs <n>', `send an answer's faulty tests back this often (default: ${usual})`, (value, flag) => {
    if (/^\d{1,9}$/.test(value)) return Number(value);
    throw usageError(`${flag} got "${value}", which is not a whole number of 0 or more.`, `For none: ${flag} 0`);
  });
}

/** It can be repeated, and gives the modes in the order of `known`, each once. */
export function modeFlag(known: readonly string[], usual: string): Option {
  const option = new Option('--mode <modes>', `any of ${known.join(',')} (default: ${usual})`);
  return option.argParser((value, earlier: string[] | undefined) => {
    const words = [...(earlier ?? []), ...value.split(',').map((word) => word.trim())];
    const other = words.find((word) => !known.includes(word));
    if (other === undefined) return known.filter((mode) => words.includes(mode));
    const all = new Intl.ListFormat('en-GB').format(known);
    throw usageError(`There is no mode "${other}".`, `Give --mode any of ${all}, with commas between.`);
  });
}

function parseDollars(value: string, flag: string): number {
  const usd = Number(/^\$?(\d*\.?\d+(?:e-\d+)?)$/.exec(value)?.[1]);
  if (Number.isFinite(usd)) return usd;
  throw usageError(`${flag} got "${value}", which is not a number of dollars.`, `For fifty cents: ${flag} 0.5`);
}

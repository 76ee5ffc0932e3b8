/** Chooses who answers a job's requests. */

import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { secretsOf } from '../project/secrets.ts';
import type { Secrets } from '../secrets/index.ts';
import { agentModel } from './agent.ts';
import type { Budget } from './budget.ts';
import { patienceFrom } from './caller.ts';
import { answersFolder, prepareFolder, promptsFolder } from './folders.ts';
import { LiveModel } from './live.ts';
import type { Model, ModelOptions } from './model.ts';
import type { Provider } from './provider.ts';
import { commandProvider } from './providers/command.ts';
import { endpointOf } from './providers/endpoint.ts';
import { functionProvider } from './providers/function.ts';
import { serverProvider } from './providers/server.ts';
import { replayModel } from './replay.ts';
import { Store } from './store.ts';

export const DEFAULT_MAX_COST = 2;

/** For a job that opens a model in each of many projects. */
export interface ModelSharing {
  /** Holds their calls to one limit. */
  budget?: Budget;
  /** Where `modelCommand` runs. Default: where the command ran. */
  commandDir?: string;
}

type Choice = ModelOptions & ModelSharing & { dryRun?: boolean };

/** Whether the options or the config name a model, or recorded answers. */
export function hasModel(project: Project, options: ModelOptions): boolean {
  return isNamed(options) || (options.answers ?? project.config.model) !== undefined;
}

/** Refuses a wrong choice or a missing key at once, and sends nothing. Pass `known` if the job has it already. */
export async function openModel(
  project: Project,
  options: Choice,
  signal: AbortSignal,
  known?: Secrets,
): Promise<Model> {
  const { answers, dryRun, maxCost = project.config.maxCost ?? DEFAULT_MAX_COST } = options;
  if (!(maxCost >= 0)) throw usageError(`maxCost is ${maxCost}, which is no sum of dollars.`, 'Give 0 or more.');
  const secrets = known ?? (await secretsOf(project));
  if (answers !== undefined && !isNamed(options)) return replayModel(project.cwd, answers, secrets);

  const provider = await providerOf(project, isNamed(options) ? options : { model: project.config.model, dryRun });
  const store = new Store(answersFolder(project, answers, provider?.name ?? 'agent'), secrets);
  if (!dryRun)
    for (const dir of [store.dir, ...(provider ? [] : [promptsFolder(project)])]) prepareFolder(project, dir);
  if (!provider) return agentModel(project, store, secrets);
  const { budget } = options;
  return new LiveModel(provider, store, { maxCost, budget, patience: patienceFrom(process.env), secrets, signal });
}

/** As its account will have it. Refuses a wrong choice or a missing key. */
export async function nameOfModel(project: Project, options: ModelOptions): Promise<string> {
  return (await providerOf(project, options))?.name ?? 'agent';
}

function isNamed({ model, modelUrl, modelCommand }: ModelOptions): boolean {
  return (model ?? modelUrl ?? modelCommand) !== undefined;
}

/** The agent is none, since it cannot be called. */
async function providerOf(project: Project, choice: Choice): Promise<Provider | undefined> {
  const { model, modelUrl, modelCommand } = choice;
  if (modelCommand !== undefined) {
    if ((model ?? modelUrl) === undefined) return commandProvider(modelCommand, choice.commandDir ?? project.cwd);
    throw twoModels('--model-command', model === undefined ? '--model-url' : '--model');
  }
  if (typeof model === 'function' || model === 'agent') {
    if (modelUrl !== undefined) throw twoModels(model === 'agent' ? '--model agent' : 'a function', '--model-url');
    return model === 'agent' ? undefined : functionProvider(model);
  }
  if ((model ?? modelUrl) === undefined) return undefined;
  return serverProvider(endpointOf({ ...choice, model }, process.env));
}

function twoModels(first: string, second: string): Error {
  return usageError(`Both ${first} and ${second} say who answers.`, 'Give only one of them.');
}

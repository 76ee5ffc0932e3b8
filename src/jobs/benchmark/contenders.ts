/** The models that are scored, and where their answers lie: `ROOT/CORPUS/ALIAS/MODE/MODEL/`. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { noCost } from '../../models/account.ts';
import { Budget } from '../../models/budget.ts';
import { answersFolder } from '../../models/folders.ts';
import { DEFAULT_MAX_COST, type ModelSharing, nameOfModel } from '../../models/index.ts';
import type { Cost, ModelOptions } from '../../models/model.ts';
import { localPath, writeWhole } from '../../store/local.ts';
import type { HuntMode } from '../hunt/options.ts';
import type { Corpus, Unit } from './corpus.ts';
import type { BenchmarkOptions } from './options.ts';
import { costSchema } from './result.ts';

export const COST_FILE = 'cost.json';
const RECORDED = ' (recorded)';

export interface Contender {
  label: string;
  root: string;
  /** The name of its own folder, for each unit and mode. */
  slug: string;
  /** Absent for a recording. */
  choice?: ModelOptions & ModelSharing;
}

/** All that can be called share one budget. */
export async function contendersOf(
  project: Project,
  options: BenchmarkOptions,
  corpora: Corpus[],
): Promise<Map<Corpus, Contender[]>> {
  const { models = [], modelUrl, modelCommand, answers, maxCost = DEFAULT_MAX_COST, label } = options;
  const root = answers === undefined ? undefined : resolve(project.cwd, answers);
  const named: (string | undefined)[] = [...new Set(models)];
  if (named.length === 0 && (modelUrl ?? modelCommand) !== undefined) named.push(undefined);

  const budget = new Budget(maxCost, models.some((model) => model.startsWith('ollama/')) ? 2 : 4);
  const live: Contender[] = [];
  for (const model of named) {
    const choice = { model, modelUrl, modelCommand, maxCost, budget, commandDir: project.cwd };
    const name = await nameOfModel(project, choice);
    const slug = basename(answersFolder(project, answers, name));
    live.push({ label: name, root: root ?? localPath(project, 'benchmark'), slug, choice });
  }
  const all = corpora.map((corpus) => [corpus, live.length > 0 ? live : recordingsOf(corpus, root)] as const);
  if (label === undefined) return new Map(all);
  if (all.some(([, some]) => some.length > 1))
    throw usageError('--label names one model, and there are several.', 'Run each by itself, and join the results.');
  return new Map(
    all.map(([corpus, [one]]) => [corpus, [{ ...one!, label: `${label}${one!.choice ? '' : RECORDED}` }]]),
  );
}

function recordingsOf({ name, answers, units }: Corpus, root = answers): Contender[] {
  const stores = units.flatMap((unit) => foldersIn(join(root, name, (unit.original ?? unit).alias))).flatMap(foldersIn);
  const slugs = new Set(stores.filter(holdsAnswer).map((store) => basename(store)));
  if (slugs.size > 0) return [...slugs].toSorted().map((slug) => ({ label: `${slug}${RECORDED}`, root, slug }));
  throw usageError(
    `${root} holds no recorded answers for these units of the corpus "${name}".`,
    'Name a model with --model, such as --model agent. With --answers DIR as well, its answers are recorded there.',
  );
}

function foldersIn(dir: string): string[] {
  const entries = existsSync(dir) ? readdirSync(dir, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(dir, entry.name));
}

export function holdsAnswer(store: string): boolean {
  return existsSync(store) && readdirSync(store).some((name) => name.endsWith('.txt'));
}

export function storeOf({ root, slug }: Contender, { corpus, alias }: Unit, mode: HuntMode): string {
  return join(root, corpus, alias, mode, slug);
}

/** What the answers in a store cost when they were given. */
export function costIn(store: string): Cost {
  try {
    return costSchema.parse(JSON.parse(readFileSync(join(store, COST_FILE), 'utf8')));
  } catch {
    return noCost(false);
  }
}

export function addCost(store: string, more: Cost): void {
  const earlier = existsSync(join(store, COST_FILE)) ? [costIn(store)] : [];
  const record = { testbite: 'cost', formatVersion: 1, ...sumOf([...earlier, more]) };
  writeWhole(join(store, COST_FILE), `${JSON.stringify(record, undefined, 2)}\n`);
}

export function sumOf(costs: Cost[]): Cost {
  const total = (key: 'usd' | 'inputTokens' | 'outputTokens'): number => costs.reduce((sum, one) => sum + one[key], 0);
  return {
    usd: Number(total('usd').toFixed(8)),
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    isPriceKnown: costs.every((one) => one.isPriceKnown),
  };
}

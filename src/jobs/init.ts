/** `init`: detects the project, writes the config that it needs, and offers to set up its agents and its CI. */

import { dirname, join } from 'node:path';
import { type Problem, usageError, UserError } from '../core/errors.ts';
import { configFileOf } from '../project/config.ts';
import { isCatchAll, openAnyProject } from '../project/project.ts';
import { type Agent, agentsNamed } from '../setup/agents.ts';
import { configEdits } from '../setup/init/config.ts';
import { type Installation, installationIn } from '../setup/invocation.ts';
import { type Detected, runnerOf } from './detection.ts';
import { agentOffers, agentsInUse, editing, type FileChange, type Offer, workflowOffer } from './init/offers.ts';
import type { InitOptions, PartName } from './init/options.ts';
import { neededSettings } from './init/settings.ts';

export interface FoundPackage extends Pick<Detected, 'language'> {
  /** From the project's root. */
  dir: string;
  tests: { runner: string; command: string } | Problem;
}

export interface PartResult {
  part: PartName;
  /** It is `offered` when there was no one to ask. Its changes are then those that it would make. */
  answer: 'taken' | 'declined' | 'offered';
  changes: FileChange[];
  notes: string[];
}

export interface InitResult {
  root: string;
  isDry: boolean;
  packages: FoundPackage[];
  configFault?: Problem;
  /** Empty when none was named or found. */
  agents: Agent[];
  installation: Installation;
  parts: PartResult[];
}

/** A person at a terminal. Nothing is written until every question has its answer. */
export interface Asker {
  /** Called once, before any question. */
  show(root: string, packages: FoundPackage[]): Promise<void>;
  agents(found: Agent[]): Promise<Agent[]>;
  confirm(part: PartName, files: string[]): Promise<boolean>;
}

const FOR_AGENTS = ['skill', 'hook', 'mcp', 'rules'] as const;

export async function init(cwd: string, options: InitOptions, asker?: Asker): Promise<InitResult> {
  const { project, configFault } = await openAnyProject(cwd);
  const { root, packageDir } = project;
  const named = options.agents && agentsNamed(options.agents);
  const path = configFileOf(project) ?? join(packageDir, 'testbite.config.json');
  const { settings, detected } = await neededSettings(project, dirname(path), options.settings);
  // The agents' files of the home folder hold for every project.
  if (isCatchAll(root) || (detected.length === 0 && !project.git)) {
    throw usageError(
      `${root} is no project: ${isCatchAll(root) ? 'all others lie below it' : 'it has no JavaScript, TypeScript or Python'}.`,
      'Run testbite init in the folder of your project.',
    );
  }
  const packages = detected.map(({ pkg, language, suites }) => {
    const tests = suites instanceof UserError ? suites.problem : { runner: runnerOf(suites), command: suites.command };
    return { dir: pkg.dir, language, tests };
  });
  await asker?.show(root, packages);

  const wishes = { config: true, workflow: options.action === undefined ? undefined : true, ...options.parts };
  const asksForAgents = asker && FOR_AGENTS.some((part) => wishes[part] !== false);
  const agents = named ?? (asksForAgents ? await asker.agents(agentsInUse(root)) : agentsInUse(root));
  const wantsNone = asksForAgents && agents.length === 0;
  const { python = project.config.python, model = project.config.model } = wishes.config ? settings : {};
  const configured = { ...project, config: { ...project.config, python, model } };
  const offers = [
    editing(root, 'config', configEdits(root, path, settings, configFault !== undefined)),
    ...(wantsNone ? [] : agentOffers(configured, agents)),
    workflowOffer(configured, detected, options),
  ];

  const isDry = options.dryRun === true;
  const answers = new Map<Offer, PartResult['answer']>();
  for (const offer of offers)
    answers.set(offer, await answerTo(offer, wishes[offer.part] ?? (options.yes || isDry || undefined), asker));
  const parts = [...answers].map(([offer, answer]): PartResult => {
    if (answer === 'declined') return { part: offer.part, answer, changes: [], notes: [] };
    return { part: offer.part, answer, changes: offer.carryOut(isDry || answer === 'offered'), notes: offer.notes };
  });
  return { root, isDry, packages, configFault, agents, installation: installationIn(project), parts };
}

export function writes({ status }: FileChange): boolean {
  return status === 'created' || status === 'updated';
}

async function answerTo(offer: Offer, wish: boolean | undefined, asker?: Asker): Promise<PartResult['answer']> {
  if (wish !== undefined) return wish ? 'taken' : 'declined';
  const changes = offer.carryOut(true).filter(writes);
  if (!asker || changes.length === 0) return 'offered';
  const files = changes.map(({ file }) => file);
  return (await asker.confirm(offer.part, files)) ? 'taken' : 'declined';
}

/** The parts that `init` offers, each as the changes that it would make. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { endpointOf } from '../../models/providers/endpoint.ts';
import { pathFrom } from '../../project/folders.ts';
import { textOf } from '../../project/source.ts';
import { type Agent, AGENTS, detectAgents, projectPlace, userPlace } from '../../setup/agents.ts';
import { HOOK_EVENTS } from '../../setup/hook-events.ts';
import type { Edit } from '../../setup/init/edit.ts';
import { destinationOf, Files, type Outcome } from '../../setup/init/files.ts';
import { hookEdit } from '../../setup/init/hooks.ts';
import { isTooLoose, TOO_LOOSE } from '../../setup/init/json.ts';
import { MCP_CLIENTS, mcpEdit } from '../../setup/init/mcp.ts';
import { rulesEdits } from '../../setup/init/rules.ts';
import { type Tested, workflowFor } from '../../setup/init/workflow.ts';
import { installationIn } from '../../setup/invocation.ts';
import { installSkill, installSkillInProject } from '../../setup/skill/index.ts';
import { type Detected, runnerOf, saysNoTests } from '../detection.ts';
import type { InitOptions, PartName } from './options.ts';

export interface FileChange {
  /** From the project's root. */
  file: string;
  status: Outcome['status'];
  /** Why it is left alone. */
  cause?: string;
  snippet?: string;
}

export interface Offer {
  part: PartName;
  /** Sentences for the reader. */
  notes: string[];
  carryOut(isDry: boolean): FileChange[];
}

/** Those with a sign in the project or the home folder. */
export function agentsInUse(root: string): Agent[] {
  const found = detectAgents(projectPlace(root), userPlace());
  const hasServers = ({ id }: Agent): boolean =>
    MCP_CLIENTS.some(({ agent, file }) => agent === id && existsSync(join(root, file)));
  return AGENTS.filter((agent) => found.includes(agent) || hasServers(agent));
}

export function editing(root: string, part: PartName, edits: Edit[], notes: string[] = []): Offer {
  const carryOut = (isDry: boolean): FileChange[] => {
    const files = new Files(root, isDry);
    return edits.map((edit) => ({ file: edit.file, snippet: edit.snippet, ...files.apply(edit) }));
  };
  return { part, notes, carryOut };
}

/** With no `named` agents, the files are those that most agents read. */
export function agentOffers(project: Project, named: Agent[]): Offer[] {
  const { root } = project;
  const agents = named.length > 0 ? named : AGENTS.filter(({ id }) => id === 'claude-code');
  const ids = agents.map(({ id }) => id);
  const { words, typed } = installationIn(project);
  const offer = <Client extends { agent: string }>(
    part: PartName,
    clients: Client[],
    edit: (client: Client, words: string[]) => Edit,
  ): Offer => {
    const edits = clients.filter(({ agent }) => ids.includes(agent)).map((client) => edit(client, words));
    const served = clients.map(({ agent }) => agent).join(', ');
    const loose = edits.filter(({ file }) => isTooLoose(file, textOf(join(root, file))));
    const warnings = loose.map(({ file }) => `${file} ${TOO_LOOSE}.`);
    return editing(root, part, edits, edits.length > 0 ? warnings : [`init can set this up only for ${served}.`]);
  };
  return [
    { part: 'skill', notes: [], carryOut: (isDry) => skillChanges(root, named, isDry) },
    offer('hook', HOOK_EVENTS, hookEdit),
    offer('mcp', MCP_CLIENTS, (client) => mcpEdit(client, words, keyVariableOf(project))),
    editing(root, 'rules', rulesEdits(root, named.length > 0 ? ids : [...ids, 'any'], typed)),
  ];
}

export function workflowOffer(project: Project, detected: Detected[], { action, parts }: InitOptions): Offer {
  const packages = detected.flatMap(({ pkg, language, suites }): Tested[] => {
    const place = { dir: pkg.path, language };
    if (!(suites instanceof UserError))
      return [{ ...place, version: suites.python?.version, usesPytest: runnerOf(suites) === 'pytest' }];
    return saysNoTests(suites) ? [] : [{ ...place, usesPytest: language === 'python' }];
  });
  const isDemanded = parts.workflow === true || action !== undefined;
  const { edits, notes } = workflowFor(project, packages, { action, isDemanded });
  return editing(project.root, 'workflow', edits, notes);
}

function keyVariableOf({ config: { model } }: Project): string | undefined {
  if (model === undefined || model === 'agent') return undefined;
  const { keys } = endpointOf({ model, dryRun: true }, {}).vendor;
  return keys.find((name) => process.env[name]) ?? keys[0];
}

function skillChanges(root: string, named: Agent[], dryRun: boolean): FileChange[] {
  return installSkillInProject(root, named, { dryRun: true }).map((planned): FileChange => {
    const { status, folder } = planned;
    const file = pathFrom(root, folder);
    // A link to the package that is up to date needs no write.
    if (status !== 'unchanged' && !isWithin(destinationOf(folder), root))
      return { file, status: 'refused', cause: 'a link leads it out of the project' };
    const { problem: fault, isEdited } = planned.problem ? planned : installSkill([planned], { root, dryRun })[0]!;
    if (!fault)
      return { file, status: status === 'installed' ? 'created' : status === 'updated' ? status : 'unchanged' };
    return { file, status: isEdited ? 'kept' : 'refused', cause: `${fault.cause} ${fault.remedy}` };
  });
}

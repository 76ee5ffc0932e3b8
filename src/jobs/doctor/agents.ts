/** Looks for the skill, the hook and the MCP server in the files of coding agents. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { parseStep } from '../../project/script/shell.ts';
import { textOf } from '../../project/source.ts';
import { projectPlace, userPlace } from '../../setup/agents.ts';
import { HOOK_EVENTS } from '../../setup/hook-events.ts';
import { handlerAt } from '../../setup/init/hooks.ts';
import { isTooLoose, looseJson, mergeJson, TOO_LOOSE } from '../../setup/init/json.ts';
import { MCP_CLIENTS, mcpCommandIn } from '../../setup/init/mcp.ts';
import { isOnPath } from '../../setup/invocation.ts';
import { checkSkill } from '../../setup/skill/index.ts';
import { installedSpots, joinSpots } from '../../setup/skill/spots.ts';
import { type Diagnosed, type DoctorResult, ok } from './result.ts';

interface Entry {
  file: string;
  /** Completes a sentence that starts with the file. */
  fault?: string;
}

export function diagnoseAgents({ root }: Project): DoctorResult['agents'] {
  const redo = (part: string): string =>
    `Mend that, or remove testbite's entry from the file and run \`testbite init --${part}\`.`;
  return {
    skill: summary('skill', skills(root), 'Run `testbite skill`, with --project for those in the project.'),
    hook: summary('hook', hooks(root), redo('hook')),
    mcp: summary('mcp', servers(root), redo('mcp')),
  };
}

function summary(part: string, entries: Entry[], remedy: string): Diagnosed {
  if (entries.length === 0)
    return { status: 'off', detail: 'not set up in the project', remedy: `Run \`testbite init --${part}\`.` };
  const told = entries.map(({ file, fault }) => (fault ? `${file} ${fault}` : file));
  return entries.some(({ fault }) => fault)
    ? { status: 'warning', detail: told.join('; '), remedy }
    : ok(told.join(', '));
}

function skills(root: string): Entry[] {
  const spots = joinSpots(installedSpots(projectPlace(root)), installedSpots(userPlace()));
  return checkSkill(spots).map(({ folder, status }) => ({
    file: isWithin(folder, root) ? pathFrom(root, folder) : folder,
    fault: status === 'unchanged' ? undefined : "differs from this version's",
  }));
}

function hooks(root: string): Entry[] {
  return HOOK_EVENTS.flatMap(({ file: shared, events }) =>
    [shared, ...(shared.startsWith('.claude/') ? ['.claude/settings.local.json'] : [])].flatMap((file) => {
      const settings = looseJson(textOf(join(root, file)));
      const handler = events.map((event) => handlerAt(settings, event)).find(Boolean);
      if (!handler) return [];
      const missing = events.find((event) => !handlerAt(settings, event));
      const words = parseStep(handler.command).commands[0]?.map(({ text }) => text) ?? [];
      return [{ file, fault: missing ? `has no handler for ${missing}` : faultOf(root, file, words) }];
    }),
  );
}

function servers(root: string): Entry[] {
  return MCP_CLIENTS.flatMap((client) => {
    const words = mcpCommandIn(client, textOf(join(root, client.file)));
    return words ? [{ file: client.file, fault: faultOf(root, client.file, words) }] : [];
  });
}

/** For the ways of starting testbite that `init` writes. The command is not run. */
function faultOf(root: string, file: string, [program, next = '']: string[]): string | undefined {
  if (file.endsWith('.json') && typeof mergeJson(textOf(join(root, file)), () => []) !== 'string')
    return 'is not valid JSON';
  if (isTooLoose(file, textOf(join(root, file)))) return TOO_LOOSE;
  if (program === 'testbite' && !isOnPath(program)) return 'starts testbite, which is not on the PATH';
  if (program === 'npx' && !firstWith('node_modules/.bin/testbite', upwards(root)) && !isOnPath('testbite'))
    return 'starts testbite, which is not installed in the project';
  const isGone = program === 'node' && /^[^$-][^$]*$/.test(next) && !existsSync(resolve(root, next));
  return isGone ? `starts ${next}, which is not there` : undefined;
}

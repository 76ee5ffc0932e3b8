/** The coding agents that testbite can be set up for: how to tell that one is in use, and where it reads skills. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';

/** A project, or a user's home folder with the variables that move settings out of it. */
export type Place = { kind: 'project'; root: string } | { kind: 'user'; root: string; env: NodeJS.ProcessEnv };

interface Footprint {
  /** Any of these files or folders shows that the agent is in use. */
  signs: string[];
  /** The folders of skills that it reads. testbite installs into the first. */
  skills: [string, ...string[]];
}

export interface Agent {
  /** As `--agent` takes it: `claude-code`, `cursor`, `copilot`, `gemini`, `codex`… */
  id: string;
  name: string;
  /** Other names that `--agent` takes. */
  aliases?: string[];
  project: Footprint;
  user: Footprint;
}

const SHARED = '.agents/skills';

export const AGENTS: readonly Agent[] = [
  {
    id: 'claude-code',
    name: 'Claude Code',
    aliases: ['claude'],
    project: { signs: ['.claude', 'CLAUDE.md'], skills: ['.claude/skills'] },
    user: { signs: ['.claude'], skills: ['.claude/skills'] },
  },
  {
    id: 'cursor',
    name: 'Cursor',
    project: { signs: ['.cursor', '.cursorrules'], skills: [SHARED] },
    user: { signs: ['.cursor'], skills: ['.cursor/skills'] },
  },
  {
    id: 'copilot',
    name: 'GitHub Copilot',
    project: { signs: ['.github/copilot-instructions.md', '.github/instructions'], skills: [SHARED] },
    user: { signs: ['.copilot'], skills: ['.copilot/skills'] },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    project: { signs: ['.gemini', 'GEMINI.md'], skills: [SHARED, '.gemini/skills'] },
    user: { signs: ['.gemini'], skills: [SHARED, '.gemini/skills'] },
  },
  {
    id: 'codex',
    name: 'Codex',
    project: { signs: ['.codex'], skills: [SHARED] },
    user: { signs: ['.codex'], skills: [SHARED] },
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    project: { signs: ['.windsurf', '.windsurfrules'], skills: ['.windsurf/skills'] },
    user: { signs: ['.codeium/windsurf'], skills: ['.codeium/windsurf/skills'] },
  },
  {
    id: 'antigravity',
    name: 'Antigravity',
    project: { signs: ['.agent'], skills: [SHARED] },
    user: { signs: ['.gemini/antigravity'], skills: ['.gemini/antigravity/skills'] },
  },
  {
    id: 'cline',
    name: 'Cline',
    project: { signs: ['.cline', '.clinerules'], skills: [SHARED, '.cline/skills', '.claude/skills'] },
    user: { signs: ['.cline'], skills: [SHARED, '.cline/skills'] },
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    project: { signs: ['.opencode', 'opencode.json', 'opencode.jsonc'], skills: [SHARED] },
    user: { signs: ['.config/opencode'], skills: ['.config/opencode/skills'] },
  },
  {
    id: 'roo',
    name: 'Roo Code',
    project: { signs: ['.roo', '.roorules', '.roomodes'], skills: [SHARED, '.roo/skills'] },
    user: { signs: ['.roo'], skills: [SHARED, '.roo/skills'] },
  },
  {
    id: 'zed',
    name: 'Zed',
    project: { signs: ['.zed'], skills: [SHARED] },
    user: { signs: ['.config/zed'], skills: [SHARED] },
  },
];

/** The variables that stand in for a folder of the home folder. */
const MOVED_BY: Partial<Record<string, string>> = {
  '.claude': 'CLAUDE_CONFIG_DIR',
  '.codex': 'CODEX_HOME',
  '.config': 'XDG_CONFIG_HOME',
};

export function projectPlace(root: string): Place {
  return { kind: 'project', root };
}

export function userPlace(): Place {
  return { kind: 'user', root: homedir(), env: process.env };
}

/** The agents that have left a sign in any of these places. */
export function detectAgents(...places: Place[]): Agent[] {
  return AGENTS.filter((agent) =>
    places.some((place) => agent[place.kind].signs.some((sign) => existsSync(locate(place, sign)))),
  );
}

/** The absolute folders from which the agent reads skills, the one to install into first. */
export function skillFoldersOf(agent: Agent, place: Place): string[] {
  return agent[place.kind].skills.map((folder) => locate(place, folder));
}

/** The agents that `--agent` names, each value an id, a name, `all`, or several with commas between. */
export function agentsNamed(values: readonly string[]): Agent[] {
  const names = values.flatMap((value) => value.split(',')).map((name) => name.trim());
  const named = new Set(names.flatMap((name) => (name === 'all' ? AGENTS : [agentNamed(name)])));
  return AGENTS.filter((agent) => named.has(agent));
}

function agentNamed(given: string): Agent {
  const plain = (name: string): string => name.toLowerCase().replaceAll(/[\s_-]/g, '');
  const found = AGENTS.find(({ id, name, aliases = [] }) => [id, name, ...aliases].map(plain).includes(plain(given)));
  if (found) return found;
  throw usageError(
    `No agent is called ${JSON.stringify(given)}.`,
    `Give --agent one of: ${AGENTS.map(({ id }) => id).join(', ')}, or all.`,
  );
}

function locate(place: Place, path: string): string {
  const [first = '', ...rest] = path.split('/');
  const variable = MOVED_BY[first];
  const moved = place.kind === 'user' && variable ? place.env[variable]?.trim() : undefined;
  return moved ? resolve(moved, ...rest) : join(place.root, path);
}

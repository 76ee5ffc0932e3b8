/** The coding agents that testbite can be set up for: how to tell that one is in use, and where it reads skills. */

import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';

/** A project, or a user's home folder with the variables that move settings out of it. */
export type Place = { kind: 'project'; root: string } | { kind: 'user'; root: string; env: NodeJS.ProcessEnv };

interface Footprint {
  /** Any of these files or folders shows that the agent is in use. */
  signs: string[];
  /** Its folder of skills, then those of its other editions. */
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
    aliases: ['vscode'],
    project: { signs: ['.github/copilot-instructions.md', '.github/instructions'], skills: [SHARED] },
    user: { signs: ['.copilot'], skills: ['.copilot/skills'] },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    project: { signs: ['.gemini', 'GEMINI.md'], skills: [SHARED] },
    user: { signs: ['.gemini'], skills: [SHARED] },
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
    user: {
      signs: ['.gemini/antigravity', '.gemini/antigravity-cli'],
      skills: ['.gemini/antigravity/skills', '.gemini/antigravity-cli/skills'],
    },
  },
  {
    id: 'cline',
    name: 'Cline',
    project: { signs: ['.cline', '.clinerules'], skills: [SHARED] },
    user: { signs: ['.cline'], skills: [SHARED] },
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
    project: { signs: ['.roo', '.roorules', '.roomodes'], skills: [SHARED] },
    user: { signs: ['.roo'], skills: [SHARED] },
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
  return AGENTS.filter((agent) => places.some((place) => agent[place.kind].signs.some((sign) => shows(place, sign))));
}

/** The absolute folders of skills to install into: one, unless several editions of the agent are there. */
export function skillFoldersOf(agent: Agent, place: Place): string[] {
  const folders = agent[place.kind].skills.map((folder) => locate(place, folder));
  const inUse = folders.filter((folder) => existsSync(dirname(folder)));
  return inUse.length > 0 ? inUse : folders.slice(0, 1);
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

function shows(place: Place, sign: string): boolean {
  const path = locate(place, sign);
  return existsSync(path) && !(sign === '.gemini' && holdsOnlyAntigravity(path));
}

/** Antigravity keeps its settings inside Gemini CLI's folder. */
function holdsOnlyAntigravity(folder: string): boolean {
  try {
    const names = readdirSync(folder);
    return names.length > 0 && names.every((name) => name.startsWith('antigravity'));
  } catch {
    return false;
  }
}

function locate(place: Place, path: string): string {
  const [first = '', ...rest] = path.split('/');
  const variable = MOVED_BY[first];
  const moved = place.kind === 'user' && variable ? place.env[variable]?.trim() : undefined;
  return moved ? resolve(moved, ...rest) : join(place.root, path);
}

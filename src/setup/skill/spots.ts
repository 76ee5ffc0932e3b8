/** The folders in which the skill goes, each once, however many agents or links lead to it. */

import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Agent, AGENTS, agentsNamed, type Place, skillFoldersOf } from '../agents.ts';
import { SKILL_NAME } from './bundle.ts';
import { isOwnLink, linkRecordOf, MANIFEST } from './manifest.ts';

export interface Spot {
  /** The skill's own folder, absolute: `…/.claude/skills/testbite`. */
  folder: string;
  /** Those that read it. */
  agents: Agent[];
}

/** Their folders, `.claude/skills` and `.agents/skills`, are those that most agents read. */
export const USUAL_AGENTS = agentsNamed(['claude-code', 'codex']);

export function spotsOf(agents: readonly Agent[], place: Place): Spot[] {
  const spots = new Map<string, Spot>();
  for (const agent of agents) {
    for (const folder of skillFoldersOf(agent, place).map((skills) => join(skills, SKILL_NAME))) {
      const real = destinationOf(folder);
      const spot = spots.get(real) ?? { folder, agents: [] };
      // Writing by the name with no link in it also mends a link that led nowhere.
      spots.set(real, {
        folder: folder === real ? folder : spot.folder,
        agents: [...new Set([...spot.agents, agent])],
      });
    }
  }
  return [...spots.values()];
}

/** The spots in which testbite has installed the skill, each with every agent that reads it. */
export function installedSpots(place: Place): Spot[] {
  return spotsOf(AGENTS, place).filter(({ folder }) =>
    [join(folder, MANIFEST), join(folder, 'SKILL.md'), linkRecordOf(folder)].some((path) => existsSync(path)),
  );
}

/** Both lists, each folder once. */
export function joinSpots(first: Spot[], second: Spot[]): Spot[] {
  const known = new Set(first.map(({ folder }) => destinationOf(folder)));
  return [...first, ...second.filter(({ folder }) => !known.has(destinationOf(folder)))];
}

/** `target` is a folder of skills, or `…/skills/testbite` itself. The format wants a skill's folder to bear its name. */
export function spotAt(target: string): Spot {
  const path = resolve(target);
  const isOwnFolder = basename(path) === SKILL_NAME && basename(dirname(path)) === 'skills';
  return { folder: isOwnFolder ? path : join(path, SKILL_NAME), agents: [] };
}

const MOST_LINKS = 16;

/** The real path, also of what is not there yet. It stops at testbite's own links, which all lead to the package. */
function destinationOf(path: string, links = 0): string {
  const parent = dirname(path);
  const realParent = existsSync(parent) ? realpathSync(parent) : destinationOf(parent, links);
  const here = join(realParent, basename(path));
  try {
    if (links === MOST_LINKS || isOwnLink(here)) return here;
    return destinationOf(resolve(realParent, readlinkSync(here)), links + 1);
  } catch {
    // It is no link.
    return here;
  }
}

/** Installs the agent skill, checks it and removes it. */

import type { Agent } from '../agents.ts';

export interface SkillOutcome {
  /** The skill's own folder, absolute: `…/.claude/skills/testbite`. */
  folder: string;
  /** Those that read it. */
  agents: Agent[];
  status: 'installed' | 'updated' | 'unchanged' | 'refused';
  /** Why it was refused. Nothing in that folder was written. */
  problem?: { cause: string; remedy: string };
}

/**
 * Copies the skill into a project, once for each folder that these agents read. With no agents, it fills
 * `.agents/skills` and `.claude/skills`. With `dryRun` it tells what it would do, and writes nothing.
 */
export function installSkillInProject(
  _root: string,
  _agents: readonly Agent[],
  _options: { dryRun?: boolean } = {},
): SkillOutcome[] {
  throw new Error('not built');
}

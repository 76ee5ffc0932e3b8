/** Installs the agent skill, checks it and removes it. */

import { type Agent, projectPlace } from '../agents.ts';
import { readBundle } from './bundle.ts';
import { check } from './check.ts';
import { install, type InstallOptions } from './install.ts';
import { atEach, type SkillOutcome } from './outcome.ts';
import { uninstall } from './remove.ts';
import { type Spot, spotsOf, USUAL_AGENTS } from './spots.ts';

export type { SkillOutcome };

/**
 * Copies the skill into a project, once for each folder that these agents read. With no agents, it fills
 * `.agents/skills` and `.claude/skills`. With `dryRun` it tells what it would do, and writes nothing.
 */
export function installSkillInProject(
  root: string,
  agents: readonly Agent[],
  options: { dryRun?: boolean } = {},
): SkillOutcome[] {
  return installSkill(spotsOf(agents.length > 0 ? agents : USUAL_AGENTS, projectPlace(root)), { ...options, root });
}

export function installSkill(spots: Spot[], options: InstallOptions, bundle = readBundle()): SkillOutcome[] {
  return atEach(spots, (folder) => install(folder, bundle, options));
}

export function checkSkill(spots: Spot[], bundle = readBundle()): SkillOutcome[] {
  return atEach(spots, (folder) => check(folder, bundle));
}

export function uninstallSkill(spots: Spot[], bundle = readBundle()): SkillOutcome[] {
  return atEach(spots, (folder) => uninstall(folder, bundle));
}

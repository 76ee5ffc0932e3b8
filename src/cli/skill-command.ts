/** The command line of `testbite skill`. */

import { Argument, type Command, Option } from 'commander';
import { usageError } from '../core/errors.ts';
import { repeatable, valued } from './flags.ts';
import { parseText } from './values.ts';

export interface SkillRequest {
  command: 'skill';
  action: 'install' | 'check' | 'uninstall';
  /** As typed: each may hold several names. */
  agents: string[];
  target?: string;
  project: boolean;
  yes: boolean;
  link: boolean;
  force: boolean;
}

interface SkillFlags extends Partial<Pick<SkillRequest, 'target' | 'project' | 'yes' | 'link' | 'force'>> {
  agent?: string[];
  check?: boolean;
}

const EXAMPLES = `
Agents:
  claude-code, cursor, copilot, gemini, codex, windsurf, antigravity, cline,
  opencode, roo, zed, or all

Examples:
  testbite skill                     pick agents, and install for this user
  testbite skill -y                  install for the agents that are detected
  testbite skill --project --agent claude-code,cursor
  testbite skill --project --check   exit 1 if it is missing or has drifted
  testbite skill uninstall`;

export function defineSkill(program: Command, give: (request: SkillRequest) => void): void {
  program
    .command('skill')
    .summary('install the skill for coding agents')
    .description('Install the skill that teaches a coding agent to use testbite, check it, or remove it.')
    .addArgument(new Argument('[action]', 'what to do').choices(['install', 'uninstall']).default('install'))
    .addHelpText('after', EXAMPLES)
    .option('-y, --yes', 'ask nothing, and take the agents that are detected')
    .addOption(repeatable('--agent <names>', 'these agents, with commas between', parseText))
    .option('--project', 'in this project, not in your home folder')
    .addOption(
      valued('--target <dir>', 'in this folder of skills, as DIR/testbite', parseText).conflicts(['agent', 'project']),
    )
    .option('--link', 'link to the installed package, in place of a copy')
    .option('--force', 'replace edited and foreign files, and keep each as NAME.bak')
    .addOption(
      new Option('--check', 'write nothing, and exit with 1 if it is missing or has drifted').conflicts('force'),
    )
    .action((action: 'install' | 'uninstall', flags: SkillFlags) => give(skillRequest(action, flags)));
}

function skillRequest(action: 'install' | 'uninstall', flags: SkillFlags): SkillRequest {
  const stray = action === 'uninstall' && (['check', 'link', 'force'] as const).find((flag) => flags[flag]);
  if (stray) throw usageError(`\`skill uninstall\` does not take --${stray}.`, `Leave out --${stray}.`);
  const { agent: agents = [], target, project = false, yes = false, link = false, force = false } = flags;
  return { command: 'skill', action: flags.check ? 'check' : action, agents, target, project, yes, link, force };
}

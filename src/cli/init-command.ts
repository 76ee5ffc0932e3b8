/** The command line of `testbite init`. */

import type { Command } from 'commander';
import { usageError } from '../core/errors.ts';
import { parsePercent } from '../core/percent.ts';
import { type InitOptions, type PartName, PARTS } from '../jobs/init/options.ts';
import { repeatable, valued } from './flags.ts';
import { MODEL_HELP } from './model-flags.ts';
import { parseText } from './values.ts';

export interface InitRequest {
  command: 'init';
  options: InitOptions;
  color: boolean;
}

type Flags = InitOptions['parts'] &
  InitOptions['settings'] &
  Pick<InitOptions, 'yes' | 'dryRun' | 'action'> & { agent?: string[]; color: boolean };

const HELP: Record<PartName, string> = {
  config: 'write the settings that differ from the defaults (default)',
  skill: 'install the skill',
  hook: 'add the Stop hook',
  mcp: 'add the MCP server',
  rules: 'add a short block to AGENTS.md, CLAUDE.md and their kin',
  workflow: 'write .github/workflows/testbite.yml',
};

export function defineInit(program: Command, give: (request: InitRequest) => void): void {
  const command = program
    .command('init')
    .summary('set up a project, its agents and its CI')
    .description('Write the config that this project needs, and offer to set up its coding agents and its CI.')
    .option('-y, --yes', 'take every offer, and ask nothing')
    .option('--dry-run', 'show what would be written, and write nothing')
    .addOption(repeatable('--agent <name>', 'claude-code, cursor, copilot, gemini, codex and others', parseText))
    .addOption(valued('--action <owner/repo@ref>', 'where the workflow finds testbite', parseAction))
    .option('--no-color', 'print no colours')
    .optionsGroup('Parts:');
  for (const part of PARTS) command.option(`--${part}`, HELP[part]).option(`--no-${part}`, 'leave that out');
  command
    .optionsGroup('Settings for the config:')
    .addOption(valued('--base <ref>', 'the branch that changes are measured from', parseText))
    .addOption(valued('--runner <name>', 'the test runner', parseText))
    .addOption(valued('--test-command <cmd>', 'the command that runs the tests', parseText))
    .addOption(valued('--python <path>', 'the Python interpreter', parseText))
    .addOption(valued('--fail-under <n>', 'the lowest mutation score that passes', parsePercent))
    .addOption(valued('--model <name>', MODEL_HELP, parseText))
    .action((flags: Flags) => {
      const { yes, dryRun, agent: agents, action, color, base, runner, testCommand, python, failUnder, model } = flags;
      const parts = Object.fromEntries(PARTS.filter((part) => part in flags).map((part) => [part, flags[part]]));
      const settings = { base, runner, testCommand, python, failUnder, model };
      give({ command: 'init', color, options: { yes, dryRun, agents, action, parts, settings } });
    });
}

function parseAction(value: string, flag: string): string {
  if (/^\w[\w.-]*(?:\/[\w.-]+)+@\w[\w./+-]*$/.test(value)) return value;
  throw usageError(
    `${flag} got "${value}", which is not OWNER/REPO@REF.`,
    'Give a repository on GitHub that holds testbite, and a tag, branch or commit of it.',
  );
}

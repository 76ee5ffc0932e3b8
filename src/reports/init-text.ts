/** What `init` found and did, for a terminal. */

import { type FoundPackage, type InitResult, type PartResult, writes } from '../jobs/init.ts';
import type { FileChange } from '../jobs/init/offers.ts';
import { messageLines, visible } from './plain.ts';
import { indent, page, paint, section, type TextOptions, type Tint } from './style.ts';

const LANGUAGE_NAMES = { javascript: 'JavaScript', python: 'Python' };

const TITLES = {
  config: 'Config',
  skill: 'Skill',
  hook: 'Stop hook',
  mcp: 'MCP server',
  rules: 'Agent rules',
  workflow: 'Workflow',
};
const VERBS: Record<FileChange['status'], [done: string, planned: string, tint: Tint]> = {
  created: ['created', 'would create', 'green'],
  updated: ['updated', 'would update', 'green'],
  unchanged: ['up to date', 'up to date', 'dim'],
  kept: ['kept', 'would keep', 'yellow'],
  refused: ['left alone', 'would leave', 'red'],
};
const STARTS = {
  project: undefined,
  global: 'These files start `testbite` from the PATH, so each person who uses them has to install it.',
  path: 'testbite is neither a dependency of the project nor on the PATH, so these files name its path on this machine. To get files that you can commit, install it in either way before you run init.',
};

export function foundLines(root: string, packages: FoundPackage[], style: TextOptions): string[] {
  const lines = packages.flatMap(({ dir, language, tests }) => {
    const title = `${LANGUAGE_NAMES[language]}${dir && ` in ${visible(dir)}`}`;
    if ('runner' in tests) return [`${title}: ${visible(tests.command)}`];
    return [`${title}:`, ...indent(messageLines(`${tests.cause}\n${tests.remedy}`))];
  });
  return section(`Found in ${visible(root)}`, lines.length > 0 ? lines : ['No JavaScript or Python yet.'], style);
}

/** `hasShown` says that the packages came before the questions. */
export function initText(result: InitResult, style: TextOptions, hasShown = false): string {
  const { root, packages, parts } = result;
  return page([
    hasShown ? [] : [...foundLines(root, packages, style), ...indent(agentLines(result))],
    ...parts.map((part) => section(TITLES[part.part], partLines(part, result, style), style)),
    closingLines(result),
  ]);
}

function agentLines({ agents, parts }: InitResult): string[] {
  if (parts.every(({ part, answer }) => part === 'config' || part === 'workflow' || answer === 'declined')) return [];
  const names = agents.map(({ name }) => name).join(', ');
  return [`Agents: ${names || 'none found, so Claude Code and the files that others share. --agent names yours.'}`];
}

function partLines({ part, answer, changes, notes }: PartResult, result: InitResult, style: TextOptions): string[] {
  const { isDry, configFault } = result;
  if (answer === 'declined') return [];
  const lines = changes.flatMap((change) => {
    const { file, status, cause, snippet } = change;
    const [done, planned, tint] = VERBS[status];
    const verb = paint(tint, (isDry || answer === 'offered' ? planned : done).padEnd(12), style);
    const line = `${verb} ${visible(file)}${cause === undefined ? '' : `: ${messageLines(cause).join(' ')}`}`;
    const quoted = indent(indent(snippet?.split('\n').map(visible) ?? []));
    if (cause === undefined || answer === 'offered') return [line, ...(isDry && writes(change) ? quoted : [])];
    const lead = status === 'kept' ? 'init would have written:' : 'Mend that and run init again, or add this yourself:';
    return [line, ...(snippet === undefined ? [] : [`  ${lead}`, ...quoted])];
  });
  if (part !== 'config') return [...lines, ...notes.map(visible)];
  if (configFault) return [...messageLines(`${configFault.cause}\n${configFault.remedy}`), ...lines];
  return lines.length > 0 ? lines : ['Nothing to write: no setting has to change.'];
}

function closingLines({ parts, isDry, installation }: InitResult): string[] {
  const writing = parts.filter(({ changes }) => changes.some(writes));
  const offered = writing.filter(({ answer }) => answer === 'offered').map(({ part }) => `--${part}`);
  const starters = writing.filter(({ part }) => part === 'hook' || part === 'mcp' || part === 'rules');
  const written = starters.flatMap(({ answer, changes }) => (answer === 'taken' ? changes.filter(writes) : []));
  const touches = (pattern: RegExp): boolean => !isDry && written.some(({ file }) => pattern.test(file));
  const typed = visible(installation.typed);
  return [
    starters.length > 0 && STARTS[installation.kind],
    touches(/\.(?:json|toml)$/) && 'Restart your agent, and approve the new entries when it asks.',
    touches(/^\.codex\/hooks/) && 'Codex skips a new hook until you trust it in /hooks.',
    offered.length > 0 && `With no terminal to ask on, no offer was taken. Pass -y for all, or ${offered.join(', ')}.`,
    isDry
      ? 'This was a dry run: nothing was written.'
      : `Next: \`${typed} check\`. \`${typed} doctor\` tells what is missing.`,
  ].filter((line) => typeof line === 'string');
}

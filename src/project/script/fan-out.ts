/** Recognises a step of a workspace's root that only runs scripts of its packages. */

import type { ScriptStep } from '../../core/project.ts';
import { programOf } from './launchers.ts';
import { isSuiteName, namesGivenTo, purposeOfScript } from './purpose.ts';
import { parseStep } from './shell.ts';

const TASK_RUNNER = /^(?:turbo|nx|lerna|lage|wsrun)$/;
const CHOOSES_PACKAGES =
  /^(?:-r|-F|-C|-w|-ws|recursive|workspaces?|--(?:recursive|filter|workspaces?|ws|prefix|dir|cwd)(?:=.*)?)$/;

/** The scripts that it may run there as tests. `undefined` for any other step. */
export function fannedOutBy({ command }: ScriptStep): string[] | undefined {
  // Behind a loader, a called script is one quoted word.
  const { commands } = parseStep(command.replace(/ sh -c '(.*)'$/s, ' $1'));
  const hasMoved = commands.some((words) => programOf(words) === 'cd');
  for (const words of commands) {
    for (const at of words.keys()) {
      const program = programOf(words.slice(at));
      const args = words.slice(at + 1).map(({ text }) => text);
      const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
      const isManager = /^(?:npm|pnpm|yarn|bun)$/.test(program);
      const choosesPackages = hasMoved || ownOptions(program, own).some((arg) => CHOOSES_PACKAGES.test(arg));
      if (!TASK_RUNNER.test(program) && !(isManager && choosesPackages)) continue;
      const names = namesGivenTo(own).filter((name) => purposeOfScript(name) !== 'check' && !name.startsWith('build'));
      return names.some(isSuiteName) ? names.filter(isSuiteName) : names;
    }
  }
  return undefined;
}

/** Only npm reads options after the name of a script or a program, as the `-r` of `yarn mocha -r tsx`. */
function ownOptions(manager: string, args: string[]): string[] {
  if (manager === 'npm') return args;
  const name = args.findIndex((arg) => !arg.startsWith('-') && !/^(?:run|exec)$/.test(arg));
  const isScript = manager === 'pnpm' && isSuiteName(args[name] ?? '');
  return (name === -1 || isScript ? args : args.slice(0, name + 1)).filter((arg) => arg !== '-w');
}

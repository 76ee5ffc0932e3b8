/** Recognises a command that only runs other scripts of the same package. */

import { MANAGER_COMMAND, programOf, type Scripts } from './launchers.ts';
import type { Word } from './shell.ts';

export interface Call {
  name: string;
  /** Shell text to append to the script. */
  args: string;
  /** Whether its `pre` and `post` scripts run. */
  hooks: boolean;
}

const QUIET = /^(?:-s|--silent|-q|--quiet|--if-present|--ignore-scripts|--sequential|--loglevel=\w+)$/;
const RUN_ALL_OPTION =
  /^(?:-[clnps]+|--(?:serial|sequential|parallel|silent|print-label|print-name|continue-on-error|aggregate-output|max-parallel=\d+))$/;

/** `undefined` for any other command, and for one with an option that could change what runs, such as `--filter`. */
export function scriptCalls(words: Word[], scripts: Scripts): Call[] | undefined {
  const program = programOf(words);
  if (/^(?:run-s|run-p|npm-run-all2?)$/.test(program)) return runAllCalls(words.slice(1), scripts);
  if (/^(?:npm|pnpm|yarn|bun|node)$/.test(program)) return managerCalls(program, words.slice(1), scripts);
  return undefined;
}

function managerCalls(manager: string, words: Word[], scripts: Scripts): Call[] | undefined {
  const text = (at: number): string => words[at]?.text ?? '';
  const pastQuiet = (at: number): number => (QUIET.test(text(at)) ? pastQuiet(at + 1) : at);
  const verb = pastQuiet(0);
  const isRun = manager === 'node' ? text(verb) === '--run' : /^run(?:-script)?$/.test(text(verb));
  if (!isRun && !runsScriptBare(manager, text(verb))) return undefined;
  const at = isRun ? pastQuiet(verb + 1) : verb;
  const name = !isRun && text(at) === 't' ? 'test' : text(at);

  let args = words.slice(at + 1);
  let options = words.slice(0, at);
  if (manager === 'npm' || manager === 'node') {
    const dashes = args.findIndex((word) => word.text === '--');
    const own = dashes === -1 ? args : args.slice(0, dashes);
    const flags = own.filter((word) => word.text.startsWith('-'));
    if (!flags.every((word) => QUIET.test(word.text))) return undefined;
    options = [...options, ...flags];
    args = args.filter((word, n) => n !== dashes && !flags.includes(word));
  } else if (args[0]?.text === '--') args = args.slice(1);

  const has = (option: string): boolean => options.some((word) => word.text === option);
  const hooks = manager !== 'node' && !has('--ignore-scripts');
  const appended = args.map((word) => word.raw).join(' ');
  const pattern = manager === 'pnpm' ? regexOf(name) : undefined;
  if (pattern)
    return [...scripts.keys()].filter((other) => pattern.test(other)).map((name) => ({ name, args: appended, hooks }));
  if (!scripts.has(name)) return has('--if-present') && !name.startsWith('-') ? [] : undefined;
  return [{ name, args: appended, hooks }];
}

/** pnpm runs every script that `/a regex/` matches. */
function regexOf(name: string): RegExp | undefined {
  try {
    return /^\/.+\/$/.test(name) ? new RegExp(name.slice(1, -1)) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether `manager word` means `manager run word`. */
function runsScriptBare(manager: string, word: string): boolean {
  if (manager === 'node') return false;
  if (manager === 'npm') return /^(?:t|test|start)$/.test(word);
  return !MANAGER_COMMAND.test(word) && !(manager === 'bun' && /^(?:test|build)$/.test(word));
}

function runAllCalls(words: Word[], scripts: Scripts): Call[] | undefined {
  const calls: Call[] = [];
  for (const [n, { text, expands }] of words.entries()) {
    if (RUN_ALL_OPTION.test(text) || text === '--max-parallel' || words[n - 1]?.text === '--max-parallel') continue;
    // With `--race` one script is a server for the other, and `{1}` stands for an argument.
    if (text.startsWith('-') || text.includes('{') || expands) return undefined;
    const [, glob = '', args = ''] = /^(\S*)\s*(?:--\s+)?(.*)$/s.exec(text) ?? [];
    const pattern = globPattern(glob);
    const names = [...scripts.keys()].filter((name) => pattern.test(name));
    if (names.length === 0 && !glob.includes('*')) return undefined;
    const fresh = names.filter((name) => !calls.some((call) => call.name === name && call.args === args));
    calls.push(...fresh.map((name) => ({ name, args, hooks: true })));
  }
  return calls;
}

/** npm-run-all's globs treat `:` as a path's `/`. */
function globPattern(glob: string): RegExp {
  const escaped = glob.replace(/[^\w*:]/g, '\\$&');
  return new RegExp(
    `^${escaped.replace(/\*\*:?|\*/g, (stars) => (stars === '*' ? '[^:]*' : stars === '**' ? '.*' : '(?:.*:)?'))}$`,
  );
}

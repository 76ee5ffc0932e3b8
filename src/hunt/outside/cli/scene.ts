/** Tells a test's calls as a person would type them. */

import type { Scene } from '../../../core/scene.ts';
import { quote } from '../../../project/script/shell.ts';
import type { Call } from '../../../runtime/apps/call.ts';
import { clipped } from '../../spec/inline.ts';
import { formatOf } from '../shell-words.ts';

const LONGEST = { stream: 2_000, word: 300, line: 200 };
const MOST_BEFORE = 12;

/** `clean` shortens paths and masks credentials. The test is taken to have failed on its last call. */
export function sceneOf(program: string, calls: Call[], clean: (text: string) => string): Scene {
  const last = calls.at(-1);
  if (!last) return {};
  // So the failing call's folder is the first to get a name.
  const here = clean(last.cwd);
  const word = (text: string): string => quote(clipped(clean(text), LONGEST.word));
  const lineOf = ({ cwd, args, env = {}, stdin }: Call): string =>
    [
      ...(clean(cwd) === here ? [] : ['cd', word(cwd), '&&']),
      ...(stdin ? ['printf', formatOf(clipped(clean(stdin), LONGEST.word).replaceAll('␀', '\0')), '|'] : []),
      ...Object.entries(env).map(([name, value]) => `${name}=${word(value)}`),
      program,
      ...args.map(word),
    ].join(' ');
  const stream = (text: string | undefined): string | undefined => text && clipped(clean(text), LONGEST.stream);
  const before = calls.slice(0, -1).map((call) => {
    const line = clipped(lineOf(call).replaceAll('\n', '⏎'), LONGEST.line);
    return call.exitCode ? `${line}  # exit ${call.exitCode}` : line;
  });
  const left = before.length - MOST_BEFORE;
  return {
    command: lineOf(last),
    exitCode: last.exitCode,
    stdout: stream(last.stdout),
    stderr: stream(last.stderr),
    before: left > 1 ? [`# ${left} earlier calls`, ...before.slice(left)] : before,
  };
}

/** The subcommand and the names of the options, with the exit code. */
export function causeOf({ args, exitCode }: Call, subcommands: Set<string>): string {
  const options = args.flatMap((arg) => /^--?[a-z][\w-]*/i.exec(arg)?.[0] ?? []).toSorted();
  const subcommand = args.find((arg) => subcommands.has(arg));
  return [subcommand, ...new Set(options), `exit ${exitCode ?? 'unknown'}`].filter(Boolean).join(' ');
}

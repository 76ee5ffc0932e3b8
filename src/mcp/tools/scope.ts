/** Checks the arguments that say what to judge. */

import type { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import { refuseOtherProgram } from '../interpreter.ts';
import type { scope } from '../shapes.ts';
import type { Call } from '../tool.ts';

type Given = z.output<z.ZodObject<typeof scope>>;
export type Asked = Pick<Given, 'paths' | 'all' | 'base' | 'tests' | 'python'>;

export function askedIn({ paths = [], tests = [], all, base, python }: Given, { project, bounds }: Call): Asked {
  const [first, second] = [paths.length > 0 && 'paths', all && 'all', base && 'base'].filter(Boolean);
  if (second) throw usageError(`Both \`${first}\` and \`${second}\` say what to judge.`, 'Give only one of them.');
  if (base?.startsWith('-')) throw usageError(`\`base\` is ${base}, which is no branch or commit.`, 'Name one.');
  for (const path of [...paths, ...tests]) bounds.inside(project, path);
  if (python !== undefined) refuseOtherProgram(project, python);
  const listed = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  return { paths: listed(paths), tests: listed(tests), all: all || undefined, base, python };
}

/** As a command line. Each value is joined to its flag, or follows `--`, so none can be read as a flag. */
export function wordsOf(
  command: string,
  { paths, ...flags }: { paths?: string[] } & Record<string, string[] | string | number | boolean | undefined>,
): string[] {
  const words = Object.entries(flags).flatMap(([name, given = false]) =>
    [given].flat().flatMap((value) => (value === false ? [] : value === true ? `--${name}` : `--${name}=${value}`)),
  );
  return [command, ...words, ...(paths ? ['--', ...paths] : [])];
}

/** Finds the environment that a test command names by a path, as in `/opt/env/bin/pytest -q`. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const PROGRAM =
  /(?<=(?:^|[;&|(])\s*(?:\w+=\S*\s+)*)(?:(["'])([^"'$]*\/bin)\/([\w.]+)\1|([^\s"'$;&|(=]*\/bin)\/([\w.]+))(?=\s|$)/g;
const OF_PYTHON = /^(?:python[\d.]*|py\.?test|coverage)$/;

export interface NamedEnvironment {
  python: string;
  /** With bare names for that environment's programs, so that the `PATH` leads to their stand-ins in a private copy. */
  command: string;
}

/** `dir` is where the command runs. */
export function environmentIn(command: string, dir: string): NamedEnvironment | undefined {
  let python: string | undefined;
  const bare = command.replaceAll(PROGRAM, (word, _: unknown, ...parts: (string | undefined)[]) => {
    const [bin, name] = [resolve(dir, parts[0] ?? parts[2]!), parts[1] ?? parts[3]!];
    const isPython = name.startsWith('python');
    const own = join(bin, isPython ? name : 'python');
    if (!OF_PYTHON.test(name) || !existsSync(own) || !(python ??= own).startsWith(`${bin}/`)) return word;
    return isPython ? 'python' : name;
  });
  return python === undefined ? undefined : { python, command: bare };
}

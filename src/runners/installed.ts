/** Finds the package of a JavaScript runner, and tells whether the fast path knows its version. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { usageError } from '../core/errors.ts';
import { attempt } from '../core/look.ts';
import type { Unsure } from '../core/run.ts';
import type { Where } from './runner.ts';

interface Installed {
  title: string;
  dir: string;
  version: string;
}

export function findPackage(name: string, from: string): string | undefined {
  return attempt(() => dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`)));
}

/** The package is named as its title, in lower case. Throws a `UserError` when it is missing. */
export function installed(title: string, { project, dir }: Where): Installed {
  const found = findPackage(title.toLowerCase(), join(project.root, dir));
  if (!found) {
    throw usageError(
      `The tests run with ${title}, which is not installed in ${join(project.root, dir)}.`,
      "Install the project's dependencies (npm install, or your package manager's equivalent), then run testbite again.",
    );
  }
  const { version } = JSON.parse(readFileSync(join(found, 'package.json'), 'utf8')) as { version: string };
  return { title, dir: found, version };
}

/** The oldest of the `majors` is known only from `firstMinor` on. */
export function unknownVersion({ title, version }: Installed, majors: number[], firstMinor = 0): Unsure | undefined {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (majors.includes(major) && (major !== majors[0] || minor >= firstMinor)) return undefined;
  const oldest = firstMinor > 0 ? `${majors[0]}.${firstMinor}` : majors[0];
  return { unsure: `the fast runner knows ${title} ${oldest} to ${majors.at(-1)}, and this is ${version}` };
}

/** How a file that testbite writes for an agent or a hook starts testbite. */

import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt, entriesOf } from '../core/look.ts';
import type { Project } from '../core/project.ts';
import { firstWith, pathFrom, upwards } from '../project/folders.ts';
import { readJsonObject, valueAt } from '../project/json.ts';
import { quote } from '../project/script/shell.ts';

export interface Installation {
  /** With `path`, the words name a file of this machine. */
  kind: 'project' | 'global' | 'path';
  /** Those before the subcommand. They never download anything. */
  words: string[];
  /** As a person would type it at the project's root. */
  typed: string;
}

export interface Dependency {
  /** The absolute folder of the package.json that lists testbite. */
  dir: string;
  range: string;
}

const BIN = 'node_modules/.bin/testbite';
const ASIDE = /^\.|^(?:node_modules|examples?|fixtures|tests?|vendor)$/;
const PROGRAM = fileURLToPath(new URL('../cli/main.js', import.meta.url));

export function installationIn(project: Project): Installation {
  const { root, git } = project;
  const dir = dependencyOf(project)?.dir;
  const holder = firstWith(BIN, dir === undefined ? nearFolders(project) : upwards(dir, root)) ?? dir;
  // npx looks upwards from any subfolder. Left to itself, it would ask the registry for a package that is missing.
  if (holder === root) return spelled('project', ['npx', '--offline', '--no-install', 'testbite']);
  if (holder !== undefined) {
    const path = pathFrom(root, join(holder, BIN));
    const fromTop = ['sh', '-c', `exec "$(git rev-parse --show-toplevel)"/${quote(path)} "$@"`, 'testbite'];
    return { kind: 'project', words: git ? fromTop : [path], typed: quote(path) };
  }
  return isOnPath('testbite') ? spelled('global', ['testbite']) : spelled('path', ['node', PROGRAM]);
}

export function dependencyOf(project: Project): Dependency | undefined {
  return nearFolders(project).flatMap((dir) => {
    const manifest = attempt(() => readJsonObject(join(dir, 'package.json')));
    const range = valueAt(manifest, 'devDependencies', 'testbite') ?? valueAt(manifest, 'dependencies', 'testbite');
    return typeof range === 'string' ? [{ dir, range }] : [];
  })[0];
}

/** What npx and package scripts put on the `PATH` is not there for an agent. */
export function isOnPath(program: string): boolean {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((dir) => isAbsolute(dir) && !/node_modules\/\.bin\/?$/.test(dir) && existsSync(join(dir, program)));
}

/** Whether a command line runs this subcommand of testbite, in any of the ways in which it is started. */
export function startsTestbite(command: string, subcommand: string): boolean {
  return new RegExp(String.raw`(?:\btestbite\b|\bdist/cli/main\.js).*\s${subcommand}(?![\w-])`).test(command);
}

/** From the root down to the package, and then where other packages usually are: `web`, `packages/core`. */
function nearFolders({ root, packageDir }: Project): string[] {
  const foldersIn = (dir: string): string[] =>
    entriesOf(dir)
      .filter((entry) => entry.isDirectory() && !ASIDE.test(entry.name))
      .map(({ name }) => join(dir, name));
  const below = foldersIn(root);
  return [...upwards(packageDir, root).toReversed(), ...below, ...below.flatMap(foldersIn)];
}

function spelled(kind: Installation['kind'], words: string[]): Installation {
  return { kind, words, typed: words.map(quote).join(' ') };
}

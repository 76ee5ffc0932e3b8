/** Decides for each file whether it is code to mutate, a test, or left out, and why. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../core/language.ts';
import type { Project } from '../core/project.ts';
import { isEnvironment } from '../core/python.ts';
import { isReadable, projectEntry } from './files.ts';
import { pathFrom, upwards } from './folders.ts';
import { hasGeneratedNotice, isMinified } from './generated.ts';
import { attributesOf } from './git.ts';
import { matcher } from './globs.ts';
import { isMutmutCopy, isPythonProject } from './python/folders.ts';
import { isDjangoSettings } from './python/settings.ts';
import { isAppTest, roleOf } from './roles.ts';
import { readSource } from './source.ts';

/** A `reason` is a phrase that fits in "src/a.ts (…)". The user is always told of a skipped file. */
export type Choice = { kind: 'source' | 'test' } | { kind: 'left-out' | 'skipped'; reason: string };

const MAX_BYTES = 2 * 1024 * 1024;
const DECLARATION = /\.d\.(?:[cm]?ts|[^./]+\.ts)$/;
const OUTPUT_FOLDER = /^(?:dist|build|out|coverage|htmlcov|storybook-static)$/;
const VENDORED_FOLDER = /^(?:node_modules|bower_components|jspm_packages|vendor|vendored|third[_-]?party)$/;
const INSTALLED_FOLDER = /^(?:(?:site|dist)-packages|__pypackages__|.+\.(?:egg|egg-info|dist-info))$/;
const GENERATED_FOLDER = /^_*generated_*$/;
const ATTRIBUTES = ['linguist-generated', 'linguist-vendored'];

export function leftOut(reason: string): Choice {
  return { kind: 'left-out', reason };
}

export function isCode(file: string, languages: Language[]): boolean {
  return languages.some((language) => language.owns(file));
}

/** For a file that the user named: no default and no glob leaves it out. */
export function chooseNamed(project: Project, file: string, languages: Language[]): Choice {
  const entry = projectEntry(project, file);
  if (entry.kind === 'folder') return leftOut('a submodule or nested repository: run testbite inside it');
  if (entry.kind !== 'file') return leftOut(entry.kind === 'link' ? 'a symbolic link' : 'deleted');
  if (!isCode(file, languages)) return leftOut('not in a language that testbite knows');
  if (DECLARATION.test(file)) return leftOut('only type declarations');
  if (!isReadable(join(project.root, file))) return { kind: 'skipped', reason: 'no permission to read it' };
  if (isAppTest(file)) return leftOut('a test of the running program');
  if (roleOf(project, file, languages) === 'test') return { kind: 'test' };
  if (entry.bytes < MAX_BYTES) return { kind: 'source' };
  const size = (entry.bytes / 1024 / 1024).toFixed(1);
  return { kind: 'skipped', reason: `${size} MB, and a source file must be under the limit of 2 MB` };
}

/** For files found below `top`. The names of `top` and of the folders above it are not held against them. */
export async function chooseFound(
  project: Project,
  found: { files: string[]; top: string },
  languages: Language[],
): Promise<Map<string, Choice>> {
  const { config, root } = project;
  const code = found.files.filter((file) => isCode(file, languages) && !file.includes('node_modules/'));
  const packageGlobs = config.include.filter((glob) => glob.includes('node_modules'));
  const [includes, includesPackage, excludes, attributes] = await Promise.all([
    matcher(config.include, { dot: false }),
    matcher(packageGlobs, { dot: true }),
    matcher(config.exclude, { dot: true }),
    project.git && attributesOf(root, code, ATTRIBUTES),
  ]);

  function choose(file: string): Choice {
    const path = pathFrom(config.dir, join(root, file));
    const included = /(^|\/)node_modules\//.test(path) ? includesPackage(path) : includes(path);
    const folder = included ? undefined : folderReason(project, file, found.top);
    if (folder !== undefined) return leftOut(folder);
    const choice = chooseNamed(project, file, languages);
    if (choice.kind === 'left-out') return choice;

    // The globs say what to mutate, so they never hide a changed test.
    if (choice.kind !== 'test') {
      if (excludes(path)) return leftOut('matched by "exclude" in the config');
      if (config.include.length > 0 && !included) return leftOut('not matched by "include" in the config');
    }
    if (included) return choice;
    const attribute = attributes?.get(file);
    if (attribute !== undefined) return leftOut(`marked ${attribute}`);
    if (/\.min\.\w+$/.test(file)) return leftOut('minified');
    if (roleOf(project, file, languages) === 'other') return leftOut('config or generated code');
    if (choice.kind !== 'source') return choice;
    const { text } = readSource(project, file);
    if (hasGeneratedNotice(text)) return leftOut('generated, says the opening comment');
    if (isDjangoSettings(file, text)) return leftOut("Django's settings");
    return isMinified(text) ? leftOut('minified') : choice;
  }
  return new Map(found.files.map((file) => [file, choose(file)]));
}

function folderReason(project: Project, file: string, top: string): string | undefined {
  const folders = upwards(dirname(join(project.root, file)), top).slice(0, -1);
  for (const folder of folders.toReversed()) {
    const parent = dirname(folder);
    const name = pathFrom(parent, folder);
    if (name.startsWith('.')) return 'in a dot-folder';
    if (VENDORED_FOLDER.test(name)) return 'vendored';
    if (INSTALLED_FOLDER.test(name) || isEnvironment(folder)) return 'installed Python packages';
    if (isMutmutCopy(folder)) return "mutmut's copy of the project";
    if (name === '__pycache__') return 'build output';
    if (GENERATED_FOLDER.test(name)) return 'in a folder of generated code';
    if (OUTPUT_FOLDER.test(name) && isPackageTop(project, parent)) return 'build output';
  }
  return undefined;
}

function isPackageTop(project: Project, folder: string): boolean {
  if (folder === project.root || folder === project.packageDir) return true;
  return existsSync(join(folder, 'package.json')) || isPythonProject(folder);
}

/** Tells what a test imports from the project from what it imports to test with. */

import { existsSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { role } from '../../../languages/javascript/files.ts';
import { fileMeantBy, isRelative } from '../../../languages/javascript/resolve.ts';
import { upwards } from '../../../project/folders.ts';
import { textOf } from '../../../project/source.ts';

const RUNNER = /^(?:@(?:jest|vitest|testing-library)\/.*|vitest|jest|mocha|chai|expect|sinon|ava|tape?|uvu|bun:.*)$/;
const SPECIFIER = /(?:from|import|require)[ (]*['"]([^'"]+)['"]/g;

/** A module is the project's `own`, or a package that calls may use `also` since the code under test does. */
export type Standing = 'own' | 'also' | undefined;

export function specifiersIn(text: string): string[] {
  return [...text.matchAll(SPECIFIER)].map(([, specifier]) => specifier!);
}

export function standingOf(specifier: string, from: string, root: string, used: Set<string>): Standing {
  if (isBuiltin(specifier)) return undefined;
  if (isInstalled(specifier, from, root)) return used.has(specifier) ? 'also' : undefined;
  return role(fileMeantBy(specifier, from, root) ?? `${specifier}.js`) === 'test' ? undefined : 'own';
}

/** The file, if it is one that only tests use. */
export function helperAt(specifier: string, from: string, root: string): string | undefined {
  const file = fileMeantBy(specifier, from, root);
  return file !== undefined && role(file) === 'test' ? file : undefined;
}

/** As another file would write it. */
export function rebased(specifier: string, from: string, to: string): string {
  if (!specifier.startsWith('.') || posix.dirname(from) === posix.dirname(to)) return specifier;
  const path = posix.relative(posix.dirname(to), posix.join(posix.dirname(from), specifier));
  return /^\.\.(?:\/|$)/.test(path) ? path : `./${path}`;
}

/** Tells whether a file is the one that is meant. An alias that no config explains is taken to end as its path does. */
export function leadsTo(specifier: string, from: string, root: string): (file: string) => boolean {
  const meant = fileMeantBy(specifier, from, root);
  if (meant !== undefined || isRelative(specifier)) return (file) => file === meant;
  const shortened = (path: string): string => path.replace(/(?:\/index)?\.[cm]?[jt]sx?$/, '');
  return (file) => `/${shortened(file)}`.endsWith(`/${shortened(specifier).replace(/^[^/]*\/|^[@~#$]/, '')}`);
}

/** A package that nothing declares may be an alias, whatever is installed. One of the same workspace is a link. */
function isInstalled(specifier: string, from: string, root: string): boolean {
  const name = /^(?:@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0];
  if (name === undefined || RUNNER.test(name)) return name !== undefined;
  const folders = upwards(join(root, posix.dirname(from)), root);
  const isDeclared = folders.some((folder) => textOf(join(folder, 'package.json')).includes(`"${name}":`));
  const found = folders.map((folder) => join(folder, 'node_modules', name)).find((path) => existsSync(path));
  return isDeclared && found !== undefined && realpathSync(found).includes('/node_modules/');
}

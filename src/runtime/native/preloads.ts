/** Sorts out what is loaded before the tests: a compiler stays for the life of a tester, and the rest is loaded in each run. */

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { EXPOSE_INTERNALS } from './internals.ts';

const COMPILERS =
  '(?:tsx|ts-node|tsimp|jiti|sucrase|amaro|esbuild-register|tsconfig-paths|source-map-support|@babel/register|@swc/register|@swc-node/register|@oxc-node/core)';
const COMPILER = new RegExp(`^${COMPILERS}(?:/|$)`);

/** Matches the files of those compilers, and of what they hook Node.js with. */
export const COMPILER_FILE = new RegExp(`/node_modules/(?:${COMPILERS}|pirates|get-tsconfig)/`);

/** Compilers would otherwise write their caches in the middle of later runs. */
export const COMPILER_VARIABLES = { TSX_DISABLE_CACHE: '1', BABEL_DISABLE_CACHE: '1' };

export interface Preload {
  how: 'require' | 'import';
  specifier: string;
}

/** Of modules that load in this order, those that may load first. A file of the project may set up a compiler after it. */
export function lastingCompilers(specifiers: string[]): Set<string> {
  const isOwn = (name: string): boolean => /^[./]/.test(name) || existsSync(name) || existsSync(`${name}.js`);
  const firstOwn = specifiers.findIndex((name) => !COMPILER.test(name) && isOwn(name));
  return new Set(specifiers.slice(0, firstOwn < 0 ? undefined : firstOwn).filter((name) => COMPILER.test(name)));
}

/** `flags` are those of Node.js. */
export function splitPreloads(flags: string[]): { execArgv: string[]; preloads: Preload[] } {
  const execArgv = [EXPOSE_INTERNALS];
  const preloads: Preload[] = [];
  for (let at = 0; at < flags.length; at++) {
    const [, flag, value] = /^(-r|--require|--import)(?:=(.*))?$/.exec(flags[at]!) ?? [];
    const how = flag === '--import' ? 'import' : 'require';
    const specifier = flag && (value ?? flags[++at]);
    if (specifier === undefined) execArgv.push(flags[at]!);
    else preloads.push({ how, specifier });
  }
  const inOrder = ['require', 'import'].flatMap((how) => preloads.filter((preload) => preload.how === how));
  const compilers = lastingCompilers(inOrder.map(({ specifier }) => specifier));
  for (const { how, specifier } of inOrder) if (compilers.has(specifier)) execArgv.push(`--${how}=${specifier}`);
  return { execArgv, preloads: inOrder.filter(({ specifier }) => !compilers.has(specifier)) };
}

/** The files that flags of Node.js name, as absolute paths. */
export function filesNamedBy(flags: string[]): string[] {
  return flags.map((flag) => resolve(flag.replace(/^.*?=/, ''))).filter((path) => existsSync(path));
}

/** The calls that a search starts from: those of the tests that reach the survivors, and those that types allow. */

import { existsSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { once } from '../../../core/once.ts';
import { owns, role } from '../../../languages/javascript/files.ts';
import { upwards } from '../../../project/folders.ts';
import { textOf } from '../../../project/source.ts';
import { filesBelow } from '../../../project/workspace/test-files.ts';
import type { Ground } from '../../prober.ts';
import { type Call, printCall, type Term } from '../../terms.ts';
import { notation } from '../notation.ts';
import { Declarations, type Module } from './declarations.ts';
import { argumentsFor, type Field, joined } from './shapes.ts';
import type { Callee } from './translator.ts';
import { parametersOf } from './types.ts';
import { spreadOut, walkTests } from './walk.ts';

const MOST_FILES = { forMutant: 6, inAll: 60 };
const MOST_SEEDS = 2000;
/** In characters. */
const LONGEST_SEED = 1500;
const RUNNER = /^(?:@(?:jest|vitest|testing-library)\/.*|vitest|jest|mocha|chai|expect|sinon|ava|tape?|uvu|bun:.*)$/;
const SPECIFIER = /(?:from|import|require)[ (]*['"]([^'"]+)['"]/g;

export type Setting = Pick<Ground, 'project' | 'survey' | 'mutants'> & { dir: string };

export function findSeeds(setting: Setting): { seeds: Call[]; declarations: Declarations } {
  const { project, mutants } = setting;
  const { tests, loaded } = filesOf(setting);
  const mutated = [...new Set(mutants.map(({ file }) => file))];
  const sources = [...new Set([...mutated, ...loaded])].filter((file) => owns(file) && role(file) !== 'test');
  const declarations = new Declarations(project.root, sources);
  return { seeds: seedsIn(tests, mutated, declarations, project.root), declarations };
}

export function seedsIn(tests: string[], mutated: string[], declarations: Declarations, root: string): Call[] {
  const used = new Set(mutated.flatMap((file) => specifiersIn(declarations.textOf(file))));
  const signatures = new Map<string, Field[] | undefined>();
  const seeds = new Map<string, Call>();
  for (const beside of tests) {
    const module = declarations.moduleOf(beside);
    if (!module) continue;
    const argumentsOf = (callee: Callee, given: Term[]): Term => {
      const params = once(signatures, `${callee.kind} ${callee.name}`, () => signatureOf(callee, declarations));
      const untyped = given.map((): Field => ({ name: '', shape: { kind: 'any' }, isOptional: false }));
      const known = params ?? (module.grammar.lang === 'jsx' ? untyped : []);
      const lacking = known.findIndex(({ isOptional }, at) => at >= given.length && !isOptional);
      return argumentsFor(lacking < 0 ? known : known.slice(0, lacking), given) ?? joined(given);
    };
    const standingOf = (specifier: string): 'own' | 'also' | undefined => {
      if (isBuiltin(specifier)) return undefined;
      if (isInstalled(specifier, root, beside)) return used.has(specifier) ? 'also' : undefined;
      const file = resolve(specifier, beside, root);
      return file !== undefined && role(file) === 'test' ? undefined : 'own';
    };
    const { slices } = walkTests({ text: module.text, program: module.program, argumentsOf, standingOf });
    for (const slice of slices) {
      const seed = { ...slice, beside };
      const { imports, setup, expression } = printCall(seed, notation);
      const text = [...setup, expression].join('; ');
      const key = `${posix.dirname(beside)} ${JSON.stringify(imports)} ${text}`;
      if (text.length <= LONGEST_SEED && !seeds.has(key)) seeds.set(key, seed);
    }
  }
  return spreadOut([...seeds.values()], MOST_SEEDS);
}

export function isModule({ program }: Module): boolean {
  return program.body.some(({ type }) => /^(?:Import|Export\w+)Declaration$/.test(type));
}

/** Where several functions have the name, only what they agree on. */
function signatureOf({ kind, name }: Callee, declarations: Declarations): Field[] | undefined {
  const all = declarations.named(kind, name).map((declared) => parametersOf(declared, declarations));
  const longest = all.toSorted((a, b) => b.length - a.length)[0];
  return longest?.map((param, at): Field => {
    const others = all.flatMap((params) => params[at] ?? []);
    const agree = others.every(({ shape }) => JSON.stringify(shape) === JSON.stringify(param.shape));
    const isOptional = others.every((other) => other.isOptional);
    return { ...param, shape: agree ? param.shape : { kind: 'opaque' }, isOptional };
  });
}

function filesOf({ project, survey, mutants, dir }: Setting): { tests: string[]; loaded: string[] } {
  const baselines = new Set(
    mutants.flatMap((mutant) => {
      const steps = survey.steps(mutant).toSorted((a, b) => b.tests - a.tests);
      return steps.slice(0, MOST_FILES.forMutant).map(({ baseline }) => baseline);
    }),
  );
  let all: string[] | undefined;
  const everyFile = (): string[] => (all ??= filesBelow(project.root, dir).filter(owns).toSorted());
  const tests = [...baselines].flatMap(({ group }) =>
    group.files.length > 0 ? group.files : everyFile().filter((file) => role(file) === 'test'),
  );
  const loaded = [...baselines].flatMap(({ inputs }) => (inputs === 'unknown' ? everyFile().slice(0, 200) : inputs));
  // Of many, those that are named after a mutated file come first.
  const stems = mutants.map(({ file }) => posix.basename(file).split('.')[0]!);
  const isNamesake = (file: string): number => Number(stems.some((stem) => file.includes(stem)));
  const chosen = [...new Set(tests)].toSorted().toSorted((a, b) => isNamesake(b) - isNamesake(a));
  return {
    tests: chosen.slice(0, MOST_FILES.inAll),
    loaded: loaded.filter((file) => !/^\/|node_modules\//.test(file)).toSorted(),
  };
}

function specifiersIn(text: string): string[] {
  return [...text.matchAll(SPECIFIER)].map(([, specifier]) => specifier!);
}

/** A package that nothing declares may be an alias, whatever is installed. One of the same workspace is a link. */
function isInstalled(specifier: string, root: string, from: string): boolean {
  const name = /^(?:@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0];
  if (name === undefined || RUNNER.test(name)) return name !== undefined;
  const folders = upwards(join(root, posix.dirname(from)), root);
  const isDeclared = folders.some((folder) => textOf(join(folder, 'package.json')).includes(`"${name}":`));
  const found = folders.map((folder) => join(folder, 'node_modules', name)).find((path) => existsSync(path));
  return isDeclared && found !== undefined && realpathSync(found).includes('/node_modules/');
}

/** For a relative specifier. */
function resolve(specifier: string, from: string, root: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const path = posix.join(posix.dirname(from), specifier).replace(/\/$/, '');
  const stems = [path.replace(/\.[cm]?jsx?$/, ''), posix.join(path, 'index')];
  const files = stems.flatMap((stem) =>
    ['ts', 'js', 'tsx', 'jsx', 'mts', 'mjs', 'cts', 'cjs'].map((end) => `${stem}.${end}`),
  );
  return [path, ...files].find((file) => /\.\w+$/.test(file) && existsSync(join(root, file)));
}

/** The calls that a search starts from: those of the tests that reach the survivors, and those that types allow. */

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Mutant } from '../../../core/mutant.ts';
import { once } from '../../../core/once.ts';
import { evenSample } from '../../../core/sample.ts';
import type { Import } from '../../../core/witness.ts';
import { componentKind, owns, role } from '../../../languages/javascript/files.ts';
import { filesBelow } from '../../../project/workspace/test-files.ts';
import type { Ground } from '../../prober.ts';
import { type Call, printCall } from '../../terms.ts';
import { notation } from '../notation.ts';
import { Crossing } from './crossing.ts';
import { datesNear, withDates } from './dates.ts';
import { Declarations, type Module } from './declarations.ts';
import { derive, type Derived } from './declared.ts';
import { exportsOf } from './exports.ts';
import { Signatures } from './signatures.ts';
import { helperAt, leadsTo, rebased, specifiersIn, standingOf } from './specifiers.ts';
import { type TestFile, walkTests } from './walk.ts';

const MOST_FILES = { forMutant: 6, inAll: 60 };
const MOST_SEEDS = 2000;
/** In characters. */
const LONGEST_SEED = 1500;

export interface Setting extends Pick<Ground, 'project' | 'survey' | 'mutants'> {
  dir: string;
  /** Whether a seed may take code from others, which no proof of purity would have seen. */
  mayCross: boolean;
}

export function findSeeds(setting: Setting): { seeds: Call[]; declarations: Declarations } {
  const { project, mutants, mayCross } = setting;
  const { tests, loaded } = filesOf(setting);
  const sources = [...new Set([...mutants.map(({ file }) => file), ...loaded])];
  const declarations = new Declarations(
    project.root,
    sources.filter((file) => owns(file) && role(file) !== 'test'),
  );
  return { seeds: seedsIn(tests, mutants, declarations, mayCross), declarations };
}

export function seedsIn(
  tests: string[],
  mutants: Pick<Mutant, 'file' | 'span'>[],
  declarations: Declarations,
  mayCross: boolean,
): Call[] {
  const mutated = [...new Set(mutants.map(({ file }) => file))];
  const used = new Set(mutated.flatMap((file) => specifiersIn(declarations.textOf(file))));
  const signatures = new Signatures(declarations);
  const seeds = new Map<string, Call>();
  const tails: Derived['tails'] = [];
  for (const beside of tests) {
    const module = declarations.moduleOf(beside);
    if (!module) continue;
    const testFile = (own: Module): TestFile => ({
      ...own,
      argumentsOf: (callee, given) => signatures.fit(callee, given, module.grammar.lang === 'jsx'),
      standingOf: (specifier) => standingOf(specifier, own.file, declarations.root, used),
      rebased: (specifier) => rebased(specifier, own.file, beside),
      helperAt(specifier) {
        const file = helperAt(specifier, own.file, declarations.root);
        const helper = file === undefined ? file : declarations.moduleOf(file);
        return helper && testFile(helper);
      },
    });
    const { slices, imports } = walkTests(testFile(module));
    const leads = new Map<string, (file: string) => boolean>();
    for (const file of mutated) {
      const own = declarations.moduleOf(file);
      if (!own || componentKind(file)) continue;
      const direct = imports.filter(({ from }) =>
        once(leads, from, () => leadsTo(from, beside, declarations.root))(file),
      );
      const names = exportsOf(own);
      const ways = direct.length > 0 ? direct : imports.filter(({ name }) => name !== 'default' && names.has(name));
      const spans = mutants.flatMap((mutant) => (mutant.file === file ? mutant.span : []));
      const derived = derive(own, spans, ways, declarations);
      slices.push(...derived.slices);
      tails.push(...derived.tails);
    }
    for (const slice of slices) {
      const { imports, setup, expression } = printCall({ ...slice, beside }, notation);
      const text = [...setup, expression].join('; ');
      const key = `${posix.dirname(beside)} ${JSON.stringify(imports)} ${text}`;
      if (text.length <= LONGEST_SEED && !seeds.has(key)) seeds.set(key, { ...slice, beside });
    }
  }
  const all = evenSample([...seeds.values()], MOST_SEEDS);
  const dates = datesNear(mutants, declarations);
  return (mayCross ? crossed(all, tails) : all).map((seed) => withDates(seed, dates));
}

/** Seeds borrow within a folder, where they can share their imports. */
function crossed(seeds: Call[], tails: Derived['tails']): Call[] {
  const circles: { kin: string; imports: Import[]; crossing: Crossing }[] = [];
  return seeds.map((seed) => {
    const kin = `${posix.dirname(seed.beside)} ${posix.extname(seed.beside)}`;
    const isAmong = (one: Import, all: Import[]): boolean => all.some((other) => isDeepStrictEqual(one, other));
    const fits = (imports: Import[]): boolean =>
      seed.imports.some((one) => isAmong(one, imports)) &&
      seed.imports.every((one) => isAmong(one, imports) || !imports.some(({ local }) => local === one.local));
    let circle = circles.find((other) => other.kin === kin && fits(other.imports));
    if (!circle) {
      circles.push((circle = { kin, imports: [], crossing: new Crossing() }));
      for (const [maker, tail] of tails) circle.crossing.offer(maker, tail);
    }
    const { imports, crossing } = circle;
    imports.push(...seed.imports.filter((one) => !isAmong(one, imports)));
    return { ...crossing.cross(seed), imports };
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

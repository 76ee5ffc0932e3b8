/** Chooses the functions that a model is asked about, and gathers what each request needs. */

import { join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { Suites } from '../../core/runner.ts';
import { type Dossier, dossierOf } from '../../harden/dossier.ts';
import { unitFileBeside } from '../../harden/file-names.ts';
import { hasPropertyLibrary, propertyLibraryRemedy, quoteGenerators } from '../../harden/generators.ts';
import { type Home, homesFor } from '../../harden/homes.ts';
import { Library } from '../../harden/library.ts';
import type { Brief, Gap, ModelMode } from '../../harden/prompts.ts';
import { type Unit, unitsOf } from '../../harden/units.ts';
import { entryAt } from '../../project/files.ts';
import type { Secrets } from '../../secrets/index.ts';
import type { Findings } from '../file-results.ts';
import type { Seat, Sitting } from '../sitting.ts';

export interface Desk {
  /** What a request says of the function and of the file, which is one that no delivered test has taken. */
  briefFor: (mode: ModelMode) => Brief;
  /** What that file holds now, if it exists. */
  textAt: (file: string) => string | undefined;
  gapOf: (mutant: Mutant) => Gap;
  interpreter?: string;
}

export interface Errand {
  unit: Unit;
  seat: Seat;
  desk: Desk;
}

interface Terms {
  modes: ModelMode[];
  maxFunctions: number;
  secrets: Secrets;
  /** Told of each function that no model is asked about. */
  passOver(unit: Unit, reason: string): void;
}

/** In the order of the source. */
export async function errandsFor(sitting: Sitting, terms: Terms): Promise<Errand[]> {
  const { findings } = sitting.setting;
  const all = await unnoticedUnits(findings, sitting.killed);
  const weightOf = ({ mutants }: Unit): number =>
    mutants.reduce((sum, mutant) => sum + (findings.inScope.has(mutant) ? 1 : 0.001), 0);
  const chosen = all.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, terms.maxFunctions);

  const shares = new Map<Suites, Seat & { units: Unit[] }>();
  for (const unit of all) {
    const { made } = findings.surveys.get(unit.file)!;
    const surveyed = made.find(({ survey }) => unit.mutants.some((mutant) => survey.runs(mutant))) ?? made[0]!;
    if (!chosen.includes(unit)) terms.passOver(unit, `over --max-functions ${terms.maxFunctions}`);
    else once(shares, surveyed.suites, () => ({ surveyed, file: unit.file, units: [] })).units.push(unit);
  }
  const errands: Errand[] = [];
  const owners: Owners = new Map();
  for (const { units, ...seat } of shares.values())
    errands.push(...(await errandsAt(sitting, seat, units, terms, owners)));
  return errands;
}

async function unnoticedUnits({ targets, verdicts }: Findings, killed: ReadonlySet<Mutant>): Promise<Unit[]> {
  const isUnnoticed = (mutant: Mutant): boolean =>
    !killed.has(mutant) && ['Survived', 'NoCoverage'].includes(verdicts.get(mutant)?.status ?? '');
  const units: Unit[] = [];
  for (const file of [...targets.keys()].toSorted()) {
    const { source, language, mutants } = targets.get(file)!;
    if (mutants.some(isUnnoticed))
      units.push(...unitsOf(source, await language.outline(source), mutants.filter(isUnnoticed)));
  }
  return units;
}

/** By the name of a new file, in lower case, since a disk may not tell cases apart. */
type Owners = Map<string, Unit>;

async function errandsAt(sitting: Sitting, seat: Seat, units: Unit[], terms: Terms, owners: Owners): Promise<Errand[]> {
  const { project, findings, onProgress } = sitting.setting;
  const { suites, survey } = seat.surveyed;
  const { source, language } = findings.targets.get(seat.file)!;
  const { interpreter } = source;
  const hasProperties = terms.modes.includes('property');
  if (hasProperties && !hasPropertyLibrary(project, suites)) {
    const { cause, remedy } = propertyLibraryRemedy(suites);
    throw usageError(`--mode property ${cause}.`, `${remedy}, or use --mode example.`);
  }
  const tests = survey.baselines.flatMap(({ group }) => group.files);
  const library = await Library.open(project, suites.dir, { language, interpreter, tests, secrets: terms.secrets });
  const generators = hasProperties
    ? quoteGenerators(project, terms.secrets).filter(({ file }) => language.owns(file))
    : [];

  const dossiers = new Map<Unit, Dossier>();
  for (const unit of units) {
    const page = await library.pageOf(unit.file, findings.targets.get(unit.file)!.source.text);
    const reach = new Map<string, number>();
    for (const { baseline } of unit.mutants.flatMap((mutant) => survey.steps(mutant)))
      for (const file of baseline.group.files) reach.set(file, (reach.get(file) ?? 0) + 1);
    const dossier = await dossierOf(unit, page, library, reach);
    if (dossier.sample) dossiers.set(unit, dossier);
    else terms.passOver(unit, 'its suite has no test file for new tests to follow');
  }

  const freeFile = (unit: Unit, mode: ModelMode): string => {
    const naming = { unit, beside: dossiers.get(unit)!.sample!.file, sources: library.sources };
    for (let number = 1; ; number++) {
      const extras = [...(mode === 'property' ? [mode] : []), ...(number > 1 ? [String(number)] : [])];
      const file = unitFileBeside({ ...naming, extras });
      const isFree = !sitting.delivered.has(file) && entryAt(join(project.root, file)).kind === 'missing';
      if (isFree && once(owners, file.toLowerCase(), () => unit) === unit) return file;
    }
  };
  onProgress?.({ kind: 'stage', title: 'Finding a place for new tests' });
  const grounds = await sitting.groundsOf(seat);
  const wishes = [...dossiers].map(([unit, { sample }]) => ({
    file: freeFile(unit, terms.modes[0]!),
    beside: sample!.file,
  }));
  const homes = await homesFor(wishes, grounds);

  return [...dossiers].flatMap(([unit, dossier], at): Errand[] => {
    const home: Home | string = homes[at]!;
    if (typeof home === 'string') {
      terms.passOver(unit, `its tests would have no file to stand in: ${home}`);
      return [];
    }
    const desk: Desk = {
      briefFor: (mode) => ({
        mode,
        unit,
        dossier,
        runner: grounds.runner,
        testFile: home.before === undefined ? freeFile(unit, mode) : home.file,
        generators: mode === 'property' ? generators : [],
      }),
      textAt: (file) => sitting.delivered.get(file) ?? (file === home.file ? home.before : undefined),
      gapOf: (mutant) => ({
        mutant,
        isCovered: findings.verdicts.get(mutant)!.status === 'Survived',
        witness: findings.witnesses.get(mutant),
      }),
      interpreter,
    };
    return [{ unit, seat, desk }];
  });
}

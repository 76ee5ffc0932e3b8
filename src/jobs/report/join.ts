/** Puts the shards of a run together, into the result that one machine would have given. */

import { usageError } from '../../core/errors.ts';
import { groupBy } from '../../core/group.ts';
import { inOrder, type Placebo, type Placebos } from '../../core/placebo.ts';
import type { CheckResult, FileResult, Gates, Judged, Thresholds } from '../../core/result.ts';
import { LineIndex } from '../../core/source.ts';
import { thresholdsIn } from '../gates.ts';
import { joinNotes } from './join-notes.ts';
import type { SavedShard } from './shard-set.ts';

/** Takes a whole set, in the order of its numbers. */
export function joinShards(shards: SavedShard[]): CheckResult {
  const results = shards.map(({ result }) => result);
  const { scope, emptyBecause, testChoice } = results[0]!;
  // Where several shards know of a thing the first is believed, and one that was stopped knows least.
  const files = joinFiles(results.toSorted((a, b) => Number(!!a.stopped) - Number(!!b.stopped)));
  refuseLostMutants(files, shards[0]!.shard.inScope.size);
  return {
    scope,
    emptyBecause: results.every((result) => result.emptyBecause !== undefined) ? emptyBecause : undefined,
    files,
    skipped: distinct(
      results.flatMap(({ skipped }) => skipped),
      ({ file }) => file,
    ),
    setAside: distinct(
      results.flatMap(({ setAside }) => setAside),
      ({ kind, file, name }) => `${kind} ${file} > ${name}`,
    ),
    placebos: joinPlacebos(results),
    staleWaivers: results[0]!.staleWaivers,
    notes: [...joinNotes(results.map(({ notes }) => notes)), ...notesOnShards(shards)],
    stopped: results.find(({ stopped }) => stopped)?.stopped,
    testChoice,
    packages: unlessEmpty(
      distinct(
        results.flatMap(({ packages = [] }) => packages),
        ({ dir }) => dir,
      ),
    ),
    testedFromRoot: unlessEmpty([...new Set(results.flatMap(({ testedFromRoot = [] }) => testedFromRoot))].toSorted()),
  };
}

/** Every shard seeks them all. One that met no gap has seen all there are, and may have cleared what another has not. */
function joinPlacebos(results: CheckResult[]): Placebos | undefined {
  const sought = results.flatMap(({ placebos }) => placebos ?? []);
  const whole = results.flatMap(({ placebos, stopped }) => (placebos?.gaps.length === 0 && !stopped ? placebos : []));
  const all = inOrder(sought.flatMap(({ tests }) => tests));
  const isNamedBy = ({ tests }: Placebos, { file, name }: Placebo): boolean =>
    tests.some((test) => test.file === file && test.name === name);
  const gaps = whole.length > 0 ? [] : [...new Set(sought.flatMap((one) => one.gaps))].toSorted();
  return sought.length > 0
    ? { tests: all.filter((test) => whole.every((one) => isNamedBy(one, test))), gaps }
    : undefined;
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

export function strictestGates(shards: SavedShard[]): Gates {
  const asked = shards.map(({ shard }) => shard.gates);
  const highest = (given: Thresholds[]): Thresholds => {
    const of = (key: keyof Thresholds): number | undefined => {
      const thresholds = given.flatMap((gates) => gates[key] ?? []);
      return thresholds.length > 0 ? Math.max(...thresholds) : undefined;
    };
    return { failUnder: of('failUnder'), minCoverage: of('minCoverage') };
  };
  const dirs = unlessEmpty([...new Set(asked.flatMap(({ packages = {} }) => Object.keys(packages)))]);
  const inPackage = (dir: string): Thresholds => highest(asked.map((gates) => thresholdsIn(gates, dir)));
  return {
    ...highest(asked),
    packages: dirs && Object.fromEntries(dirs.map((dir) => [dir, inPackage(dir)])),
    failOnSurvivors: asked.some(({ failOnSurvivors }) => failOnSurvivors) || undefined,
    failOnPlacebo: asked.some(({ failOnPlacebo }) => failOnPlacebo) || undefined,
    allowFailing: asked.every(({ allowFailing }) => allowFailing) || undefined,
  };
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

function joinFiles(results: CheckResult[]): FileResult[] {
  return [...versionsByFile(results).values()]
    .map(joinFile)
    .toSorted((a, b) => (a.source.file < b.source.file ? -1 : 1));
}

function versionsByFile(results: CheckResult[]): Map<string, FileResult[]> {
  return groupBy(
    results.flatMap(({ files }) => files),
    ({ source }) => source.file,
  );
}

function joinFile(versions: FileResult[]): FileResult {
  const { source, sourceHash, dialect } = versions[0]!;
  const best = new Map<string, Judged>();
  for (const judged of versions.flatMap((version) => mutantsOn(source.text, version))) {
    const known = best.get(judged.mutant.id);
    const isBetter = !known || (known.verdict.status === 'Pending' && judged.verdict.status !== 'Pending');
    if (isBetter) best.set(judged.mutant.id, judged);
  }
  const mutants = [...best.values()]
    .toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0))
    .map(({ mutant, verdict, viaTests, witness }) => ({ mutant, verdict, viaTests, witness }));
  return { source, sourceHash, dialect, mutants, coverage: versions.find(({ coverage }) => coverage)?.coverage };
}

/** Checkouts may differ in their line endings, which moves offsets but not lines and columns. */
function mutantsOn(text: string, { source, mutants }: FileResult): Judged[] {
  if (source.text === text) return mutants;
  const [from, to] = [new LineIndex(source.text), new LineIndex(text)];
  const move = (offset: number): number => to.offset(from.position(offset))!;
  return mutants.map((judged) => {
    const { start, end } = judged.mutant.span;
    return { ...judged, mutant: { ...judged.mutant, span: { start: move(start), end: move(end) } } };
  });
}

/** The last defence: a survivor that fell between the shards would raise the score unseen. */
function refuseLostMutants(files: FileResult[], expected: number): void {
  const found = files.flatMap(({ mutants }) => mutants).filter(({ viaTests }) => !viaTests).length;
  if (found === expected) return;
  throw usageError(
    `The run has ${expected} mutants in scope, but its shards hold ${found}.`,
    'Run every shard again, and join their reports as testbite wrote them.',
  );
}

/** What the reader of one whole run would have no need to be told. */
function notesOnShards(shards: SavedShard[]): string[] {
  const notes = shards
    .filter(({ result }) => result.stopped)
    .map(({ shard }) => `Shard ${shard.index}/${shard.count} stopped early. Run it again to complete this report.`);
  const ended = shards.filter(({ result }) => !result.stopped);
  if (new Set(ended.map(({ shard }) => shard.viaTests.hash)).size > 1) {
    notes.push(
      'The changed tests ran different code in different shards, so a mutant outside the score may be missing.',
    );
  }
  const varies = [...versionsByFile(ended.map(({ result }) => result))].filter(
    ([, versions]) => new Set(versions.flatMap(({ coverage }) => (coverage ? JSON.stringify(coverage) : []))).size > 1,
  );
  if (varies.length > 0) {
    const names = varies.map(([file]) => file).join(', ');
    notes.push(`The shards measured different line coverage, and that of the first is shown, for: ${names}.`);
  }
  return notes;
}

/** `matrix`: places the tests on the grid, and tells which of them earn their cells by killing a mutant. */

import { resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { type Cell, idOf } from '../core/grid.ts';
import type { MatrixResult, MatrixTest } from '../core/matrix.ts';
import type { Project, Scope, ScopedFile } from '../core/project.ts';
import type { LineRange } from '../core/source.ts';
import { languages } from '../languages/index.ts';
import { KINDS } from '../matrix/code.ts';
import { needsOf } from '../matrix/needs.ts';
import { type Entry, Ledger, SET_ASIDE, type Topic } from '../matrix/topic.ts';
import { entryAt } from '../project/files.ts';
import { resolveScope } from '../project/scope.ts';
import { secretsOf } from '../project/secrets.ts';
import { fromCwd } from './file-results.ts';
import { complete, hear } from './matrix/hearing.ts';
import { type Routine, Shelf } from './matrix/shelf.ts';
import type { CheckOptions, JobOptions } from './options.ts';
import { chooseTests } from './testing.ts';

type RunOptions = JobOptions & Pick<CheckOptions, 'workers' | 'cache' | 'outputs'>;

export interface MatrixOptions extends RunOptions {
  /** Test files, source files and folders, relative to the folder where the command ran. Default: the project. */
  paths?: string[];
  /** Run no test, and give only the tags. Default: false. */
  static?: boolean;
}

const MOST_GAPS = 6;
const BY_IMPORTS = 'Which tests run the code is a guess from their imports and the names that they use.';

export async function matrix(project: Project, options: MatrixOptions): Promise<MatrixResult> {
  const started = performance.now();
  const shelf = new Shelf(project, chooseTests(project, options));
  const { scope, topics } = await aim(project, options.paths ?? [], shelf);
  const ledger = new Ledger(topics);
  const runs =
    !options.static && scope.sources.length + scope.changedTests.length > 0 && (await hasTests(shelf, scope));
  const heard = runs ? await hear(project, options, { scope, ledger, shelf }) : undefined;
  await complete(project, ledger, shelf, heard?.result);

  const all = topics.flatMap((topic) => ledger.entriesOf(topic));
  const entries = all.filter(({ test }) => !test.isSkipped);
  const routines = await routinesUnderTest(scope, ledger, shelf);
  const kinds = KINDS.filter((kind) => routines.some((routine) => routine.kinds.includes(kind)));
  const filled = new Set(cellsAmong(entries).map(idOf));
  const gaps = needsOf(kinds).filter((need) => !filled.has(idOf(need)));
  const isGuess = topics.some((topic) => 'code' in topic) && all.length > 0 && (!heard || ledger.isBlind);
  const strays = all.flatMap(({ test }) =>
    test.strays.map((stray) => `${fromCwd(project, test.file)}:${test.lines.first}: the grid has no ${stray}.`),
  );
  const unread = [...shelf.faults, ...scope.skipped.map(({ file, reason }) => `${fromCwd(project, file)}: ${reason}`)];
  // A run's notes on whole suites are about mutants, of which none was judged that way.
  const notes = (heard?.result.notes ?? []).map((note) =>
    note.replace(/^Each mutant runs .*?, because/, 'The suite ran as a plain command, because'),
  );
  // Names come from test files that no run need have loaded.
  return (await secretsOf(project)).redactData({
    scope: scope.description,
    isStatic: options.static === true,
    tests: entries.map((entry) => shown(project, entry)).toSorted(byPlace),
    skippedTests: all.length - entries.length,
    kinds,
    gaps: gaps.slice(0, MOST_GAPS).map((need) => {
      const { file, name, lines } = largest(routines.filter((routine) => routine.kinds.includes(need.kind)));
      return { ...need, example: { file: fromCwd(project, file), line: lines.first, name } };
    }),
    setAside: heard?.result.setAside ?? [],
    notes: [
      ...new Set([
        ...strays,
        ...unread.map((cause) => `Left out: ${cause}`),
        ...(isGuess ? [BY_IMPORTS] : []),
        ...notes,
      ]),
    ],
    stopped: heard?.result.stopped,
    durationMs: performance.now() - started,
  });
}

/**
 * For each unit, the cells of the tests that run it, and those whose test kills a mutant of that very unit.
 * Files are from the project's root. With no test that can run, the lists are empty.
 */
export async function cellsOf<Unit extends { file: string; lines: LineRange[] }>(
  project: Project,
  units: Unit[],
  options: RunOptions,
): Promise<Map<Unit, { tagged: Cell[]; earned: Cell[] }>> {
  const shelf = new Shelf(project, chooseTests(project, options));
  const topics = units.map(({ file, lines }): Topic => ({ code: [{ file, lines }] }));
  const sources = [...new Set(units.map(({ file }) => file))].map((file) => ({
    file,
    lines: units.filter((unit) => unit.file === file).flatMap(({ lines }) => lines),
  }));
  const scope = { description: '', sources, changedTests: [], skipped: [] };
  let ledger = new Ledger(topics);
  try {
    if (units.length > 0 && (await hasTests(shelf, scope)))
      await complete(project, ledger, shelf, (await hear(project, options, { scope, ledger, shelf })).result);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    ledger = new Ledger(topics);
  }
  return new Map(
    units.map((unit, at) => {
      const entries = ledger
        .entriesOf(topics[at]!)
        .filter(({ test, standing }) => !test.isSkipped && standing !== SET_ASIDE);
      const earned = entries.filter(({ standing }) => standing?.status === 'earned');
      return [unit, { tagged: cellsAmong(entries), earned: cellsAmong(earned) }];
    }),
  );
}

/** A folder stands for the tests in it, and for those that run its code. */
async function aim(project: Project, paths: string[], shelf: Shelf): Promise<{ scope: Scope; topics: Topic[] }> {
  const scope = await resolveScope(project, { paths, all: paths.length === 0 }, languages);
  if (paths.length === 0) return { scope, topics: [{ tests: 'all' }] };
  const tests = [...scope.changedTests];
  for (const folder of paths.map((path) => resolve(project.cwd, path))) {
    for (const file of entryAt(folder).kind === 'folder' ? await shelf.testFiles(folder) : []) {
      if ((await shelf.testsOf(file)).length > 0 && !tests.some((one) => one.file === file))
        tests.push({ file, lines: 'all' });
    }
  }
  const topics: Topic[] = [
    ...(tests.length > 0 ? [{ tests }] : []),
    ...(scope.sources.length > 0 ? [{ code: scope.sources }] : []),
  ];
  return { scope: { ...scope, changedTests: tests }, topics };
}

/** A suite of skeletons alone is no error here. */
async function hasTests(shelf: Shelf, { changedTests }: Scope): Promise<boolean> {
  for (const file of [...changedTests.map((one) => one.file), ...(await shelf.testFiles())]) {
    if ((await shelf.testsOf(file)).some(({ isSkipped }) => !isSkipped)) return true;
  }
  return false;
}

async function routinesUnderTest({ sources, changedTests }: Scope, ledger: Ledger, shelf: Shelf): Promise<Routine[]> {
  const files = new Set(changedTests.length > 0 ? ledger.filesRun : []);
  if (files.size === 0)
    for (const { file } of changedTests) for (const one of await shelf.sourcesLoadedBy(file)) files.add(one);
  const code = sources.length > 0 ? sources : [...files].toSorted().map((file): ScopedFile => ({ file, lines: 'all' }));
  const routines: Routine[] = [];
  for (const one of code) routines.push(...(await shelf.routinesOf(one)));
  return routines;
}

function cellsAmong(entries: Entry[]): Cell[] {
  const cells = entries.flatMap(({ test: { place } }) =>
    place ? { layer: place.layer, direction: place.direction } : [],
  );
  const distinct = new Map(cells.map((cell) => [idOf(cell), cell]));
  return [...distinct.keys()].toSorted().map((id) => distinct.get(id)!);
}

function largest(routines: Routine[]): Routine {
  const size = ({ lines }: Routine): number => lines.last - lines.first;
  return routines.reduce((best, one) => (size(one) > size(best) ? one : best));
}

function shown(project: Project, { test: { file, lines, name, place }, standing }: Entry): MatrixTest {
  const test = { file: fromCwd(project, file), line: lines.first, name, place };
  if (standing?.status !== 'earned') return { ...test, standing };
  return { ...test, standing: { ...standing, kill: { ...standing.kill, file: fromCwd(project, standing.kill.file) } } };
}

function byPlace(a: MatrixTest, b: MatrixTest): number {
  return a.file === b.file ? a.line - b.line || (a.name < b.name ? -1 : 1) : a.file < b.file ? -1 : 1;
}

/** `scaffold`: writes skipped skeletons of tests for a file's public functions, into a new file. It runs no test. */

import { join } from 'node:path';
import { usageError } from '../core/errors.ts';
import { idOf, type Layer } from '../core/grid.ts';
import type { ScaffoldResult } from '../core/matrix.ts';
import type { Project, ScopedFile } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import { hasLine, overlaps } from '../core/source.ts';
import { type PublicSymbol, publicSymbols } from '../languages/claims/symbols.ts';
import { languages } from '../languages/index.ts';
import { kindsAt, traitsOf } from '../matrix/code.ts';
import { type Callable, cellsFor, type Sketch, sketchOf } from '../matrix/templates.ts';
import { projectEntry } from '../project/files.ts';
import { roleOf } from '../project/roles.ts';
import { resolveScope } from '../project/scope.ts';
import { secretsIn } from '../project/secrets.ts';
import { JAVASCRIPT_RUNNERS } from '../runners/known.ts';
import { PYTHON_RUNNERS } from '../runners/python/suites.ts';
import { writeChanges } from '../store/changes.ts';
import { openLibrary } from './claims/library.ts';
import { fromCwd } from './file-results.ts';
import { Shelf } from './matrix/shelf.ts';
import { isPython } from './parts.ts';
import { freeFileFor, sampleFor } from './scaffold/home.ts';
import type { Site, Writer } from './scaffold/writer.ts';
import { chooseTests } from './testing.ts';

export interface ScaffoldOptions extends Pick<TestChoice, 'runner' | 'python'> {
  /** A source file or `file:10-40`, relative to the folder where the command ran. */
  file: string;
  /** Each function gets a skeleton for each. Default: for the empty cells that matter for its kind of code. */
  layers?: Layer[];
  /** Only return the text. Default: false. */
  print?: boolean;
}

export async function scaffold(project: Project, options: ScaffoldOptions): Promise<ScaffoldResult> {
  const scoped = await scopedFile(project, options.file);
  const runners = isPython(scoped.file) ? PYTHON_RUNNERS : JAVASCRIPT_RUNNERS;
  if (options.runner !== undefined && !runners.includes(options.runner)) {
    throw usageError(
      `No runner named "${options.runner}" can test ${options.file}.`,
      `Use --runner with one of ${runners.join(', ')}.`,
    );
  }
  let draft!: ScaffoldResult;
  // When another command takes the file's name first, the draft is made again, and leaves out what that one wrote.
  await writeChanges(project, async () => {
    const { file, text = '', companions } = (draft = await draftFor(project, scoped, options));
    if (options.print || file === undefined) return [];
    return [{ file, text }, ...companions.map((one) => ({ file: one, text: '' }))];
  });
  return secretsIn(project, [scoped.file]).redactData({
    ...draft,
    source: fromCwd(project, draft.source),
    file: draft.file && fromCwd(project, draft.file),
    companions: draft.companions.map((one) => fromCwd(project, one)),
    isWritten: draft.file !== undefined && !options.print,
  });
}

async function scopedFile(project: Project, path: string): Promise<ScopedFile> {
  const { sources, changedTests, skipped } = await resolveScope(project, { paths: [path] }, languages);
  const isFolder = projectEntry({ ...project, root: project.cwd }, path).kind === 'folder';
  if (sources[0] && !isFolder) return sources[0];
  const why = isFolder
    ? 'is a folder'
    : changedTests.length > 0
      ? 'holds tests'
      : `is left out: ${skipped[0]?.reason ?? 'it is not source code'}`;
  throw usageError(`${path} ${why}.`, 'Name the source file whose functions are to be tested.');
}

/** Its files are from the project's root. */
async function draftFor(project: Project, scoped: ScopedFile, options: ScaffoldOptions): Promise<ScaffoldResult> {
  const { file, lines } = scoped;
  const choice = chooseTests(project, options);
  const library = await openLibrary(project, isPython(file), new Map([[file, lines]]), choice);
  const { linker, reader } = library;
  const symbols = (await publicSymbols(linker, [file]))
    .filter((symbol) => symbol.file === file && overlaps(lines, symbol.body.lines))
    .toSorted((a, b) => a.body.at - b.body.at);
  const nothing = { source: file, companions: [], isWritten: false, skeletons: [], twins: 0 };
  if (symbols.length === 0) return { ...nothing, emptyBecause: `${options.file} defines no public function.` };

  const shelf = new Shelf(project, choice);
  const dir = await reader.packageOf(file);
  const sample = await sampleFor(file, await shelf.testFiles(join(project.root, dir)), shelf);
  const members = await linker.membersOf(await linker.moduleAt(file), 'slots');
  const site: Site = {
    project,
    choice,
    dir,
    source: await library.sourceOf(file),
    sample: sample === undefined ? undefined : await library.sourceOf(sample),
    exported: new Set(members.map(({ slot }) => slot.name)),
  };
  const writer = isPython(file)
    ? await (await import('./scaffold/python.ts')).pythonWriter(site)
    : (await import('./scaffold/javascript.ts')).javaScriptWriter(site);

  const { sketches, twins } = await sketchesFor(symbols, { site, writer, shelf }, options.layers);
  if (sketches.length === 0) {
    const emptyBecause =
      twins > 0
        ? 'The tests hold these skeletons already.'
        : 'No cell that matters is empty. To choose others, pass --layers.';
    return { ...nothing, twins, emptyBecause };
  }
  const sources = (await shelf.code()).filter((one) => roleOf(project, one, languages) === 'source');
  const home = freeFileFor(site, writer.first.file, sources);
  return {
    ...nothing,
    file: home,
    text: writer.textFor(home, sketches),
    companions: site.sample ? [] : writer.first.companions,
    skeletons: sketches.map(({ symbol, layer, direction, title }) => ({ symbol, layer, direction, title })),
    twins,
  };
}

async function sketchesFor(
  symbols: PublicSymbol[],
  { site: { project, source }, writer, shelf }: { site: Site; writer: Writer; shelf: Shelf },
  layers?: Layer[],
): Promise<{ sketches: Sketch[]; twins: number }> {
  const traits = await traitsOf(source, project.root);
  const testFiles = (await shelf.testFiles()).filter((file) => isPython(file) === isPython(source.file));
  const code: ScopedFile = { file: source.file, lines: 'all' };
  const importers = testFiles.filter((file) => writer.isImportedBy({ file, text: shelf.textOf(file) }));
  const earlier = (await Promise.all(importers.map((file) => shelf.testsOf(file)))).flat();
  const sketches: Sketch[] = [];
  let twins = 0;
  for (const { name, body, words } of symbols) {
    const { parameters, isGetter } = traits.signatures.find(({ line }) => hasLine([body.lines], line)) ?? {};
    const accessor = body.role ?? (isGetter ? 'getter' : undefined);
    const callable: Callable = { name, parameters, accessor, kinds: kindsAt(traits, body.lines) };
    const own = layers ? [] : await shelf.testsLikelyOf(code, testFiles, [...words.free, ...words.members]);
    // A word in a name is too weak a reason to go without a skeleton.
    const filled = new Set(
      own.flatMap(({ place, isSkipped }) => (place && !isSkipped && place.by !== 'words' ? idOf(place) : [])),
    );
    for (const cell of cellsFor(callable, layers)) {
      const sketch = sketchOf(callable, cell);
      if (earlier.some((test) => ` > ${test.name}`.endsWith(` > ${writer.nameOf(sketch)}`))) twins++;
      else if (!filled.has(idOf(cell))) sketches.push(sketch);
    }
  }
  return { sketches, twins };
}

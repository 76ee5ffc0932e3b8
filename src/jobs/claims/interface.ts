/** Finds the public symbols that a scope touches, package by package. */

import { join } from 'node:path';
import { once } from '../../core/once.ts';
import type { Project, Scope } from '../../core/project.ts';
import { overlaps } from '../../core/source.ts';
import { keyOf, type PublicSymbol, publicSymbols } from '../../languages/claims/symbols.ts';
import { languages } from '../../languages/index.ts';
import { owns as isPython } from '../../languages/python/files.ts';
import { filesBelow } from '../../project/files.ts';
import { chooseFound } from '../../project/selection.ts';
import type { JobOptions } from '../options.ts';
import { type Library, openLibrary } from './library.ts';
import { entriesNear } from './nearby.ts';

/** The symbols in scope of one package in one language. */
export interface Share {
  library: Library;
  /** From the project's root. */
  dir: string;
  symbols: PublicSymbol[];
}

export interface Interface {
  shares: Share[];
  /** What may hide public symbols. */
  gaps: Scope['skipped'];
  notes: string[];
}

export async function interfaceOf(project: Project, scope: Scope, options: JobOptions): Promise<Interface> {
  const scoped = new Map(scope.sources.map(({ file, lines }) => [file, lines]));
  const found: Interface = { shares: [], gaps: [], notes: [] };
  for (const inPython of new Set([...scoped.keys()].map(isPython))) {
    const library = await openLibrary(project, inPython, scoped, options);
    const packages = new Map<string, string[]>();
    for (const file of scoped.keys()) {
      if (library.reader.owns(file)) once(packages, await library.reader.packageOf(file), () => []).push(file);
    }
    const reached = new Map<string, PublicSymbol>();
    const sources = new Map<string, string>();
    for (const [dir, files] of packages) {
      const own = await sourcesOf(project, library, dir, files);
      for (const file of own) sources.set(file, dir);
      for (const symbol of await symbolsOf(project, library, { dir, sources: [...own], scoped: files }, found)) {
        const key = keyOf(symbol.file, symbol.body);
        // A symbol that another package hands on keeps the name that its own gives it.
        if (own.has(symbol.file) || !reached.has(key)) reached.set(key, symbol);
      }
    }
    const touched = [...reached.values()].filter(
      ({ file, body, isTouched }) => isTouched || overlaps(scoped.get(file) ?? [], body.lines),
    );
    for (const dir of packages.keys()) {
      found.shares.push({ library, dir, symbols: touched.filter(({ file }) => sources.get(file) === dir) });
    }
  }
  return found;
}

async function symbolsOf(
  project: Project,
  library: Library,
  { dir, sources, scoped }: { dir: string; sources: string[]; scoped: string[] },
  found: Interface,
): Promise<PublicSymbol[]> {
  const { reader, linker, unread } = library;
  const { files, isOpen, gaps, notes } = await reader.entriesOf(dir, sources);
  const among = (entries: string[]): string[] => entriesNear(project, { entries, sources, scoped });
  let symbols = await publicSymbols(linker, isOpen ? among(files) : files);
  found.gaps.push(...gaps);
  found.notes.push(...notes);
  // An entry point that exports nothing only starts a program.
  const isProgram = !isOpen && unread.size === 0 && (await exportsNothing(library, files));
  if (isProgram) symbols = await publicSymbols(linker, among(sources));
  for (const [file, reason] of unread) {
    if (isOpen || isProgram) found.notes.push(`What ${file} exports is not known: ${reason}`);
    else found.gaps.push({ file, reason });
  }
  unread.clear();
  return symbols;
}

async function exportsNothing({ linker }: Library, entries: string[]): Promise<boolean> {
  const modules = (await Promise.all(entries.map((file) => linker.moduleAt(file)))).flat();
  return modules.every(({ shape, thing }) => shape && !shape.whole && !thing.slots?.length && !thing.spreads?.length);
}

/** The package's files that `--all` would take, and those in scope, which the user may have named. */
export async function sourcesOf(
  project: Project,
  library: Pick<Library, 'reader'>,
  dir: string,
  scoped: string[],
): Promise<Set<string>> {
  const top = join(project.root, dir);
  const known = new Set(scoped);
  const files: string[] = [];
  for (const file of await filesBelow(project, top)) {
    const isCandidate = !known.has(file) && library.reader.owns(file);
    if (isCandidate && (await library.reader.packageOf(file)) === dir) files.push(file);
  }
  const choices = await chooseFound(project, { files, top }, languages);
  return new Set([...scoped, ...files.filter((file) => choices.get(file)!.kind === 'source')].toSorted());
}

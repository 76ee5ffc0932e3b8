/** Finds the corpora, checks them, and chooses their units. */

import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { usageError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { shortHash } from '../../models/folders.ts';
import { readText } from '../../project/source.ts';
import { readManifest, type UnitEntry } from './manifest.ts';

const SHIPPED = fileURLToPath(new URL('../../../corpora', import.meta.url));
const MANIFEST = 'corpus.json';

export interface Corpus {
  name: string;
  caveat?: string;
  /** Its recorded answers, as an absolute path. */
  answers: string;
  units: Unit[];
}

export interface Unit extends UnitEntry {
  corpus: string;
  /** Stands for it in every path that a writer may see, since its id may tell of its bug. */
  alias: string;
  isPython: boolean;
  /** For a planted bug: the folder of the correct version, and the files that differ in the buggy one. */
  planted?: { dir: string; files: Map<string, string> };
  /** For a bug in a running program: the unit with nothing planted, which all its bugs of one mode share. */
  original?: Unit;
  /** Set on such an original. */
  isCorrect?: true;
}

export function chooseCorpora(cwd: string, named: string[] = shippedNames(), ids?: string[]): Corpus[] {
  const corpora = [...new Set(named.map((one) => locate(cwd, one)))].map(readCorpus);
  const twice = repeatedIn(corpora.map(({ name }) => name));
  if (twice) throw usageError(`Two corpora have the name "${twice}".`, `Change "name" in one ${MANIFEST}.`);
  if (!ids) return corpora;
  const known = corpora.flatMap(({ units }) => units.map(({ id }) => id));
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) throw usageError(`There is no unit "${unknown}".`, `The ids are: ${known.join(', ')}.`);
  return corpora
    .map((corpus) => ({ ...corpus, units: corpus.units.filter(({ id }) => ids.includes(id)) }))
    .filter(({ units }) => units.length > 0);
}

function shippedNames(): string[] {
  return readdirSync(SHIPPED).filter((name) => existsSync(join(SHIPPED, name, MANIFEST)));
}

function locate(cwd: string, given: string): string {
  if (shippedNames().includes(given)) return join(SHIPPED, given);
  if (existsSync(resolve(cwd, given, MANIFEST))) return resolve(cwd, given);
  throw usageError(
    `--corpus got "${given}", which is no folder with a ${MANIFEST}.`,
    `Give such a folder, or one of these names: ${shippedNames().join(', ')}.`,
  );
}

function readCorpus(dir: string): Corpus {
  const path = join(dir, MANIFEST);
  const { name, caveat, answers, units } = readManifest(path);
  const twice = repeatedIn(units.map(({ id }) => id));
  if (twice) throw usageError(`${path} has two units with the id "${twice}".`, 'Give each its own.');
  const originals = new Map<string, Unit>();
  function unitOf(entry: UnitEntry): Unit {
    const aliasFor = (key: string): string => `${entry.name.replaceAll(/\W+/g, '-')}-${shortHash(`${name}/${key}`)}`;
    const planted = entry.folder === undefined ? undefined : plantedIn(join(dir, entry.folder), entry, path);
    const unit = { ...entry, corpus: name, alias: aliasFor(entry.id), isPython: entry.file.endsWith('.py'), planted };
    if (!entry.mode) return unit;

    const id = `${entry.name} (correct)`;
    const original = once(originals, `${id} ${entry.mode}`, (): Unit => {
      const nothing = {
        parts: undefined,
        plant: undefined,
        planted: { dir: planted!.dir, files: new Map() },
        otherBugs: [],
      };
      return { ...unit, ...nothing, id, alias: aliasFor(id), isCorrect: true };
    });
    if (original.folder !== entry.folder || original.specs.join() !== entry.specs.join()) {
      const cause = `The unit "${entry.id}" of ${path} differs in "folder" or "specs" from another of its name and mode.`;
      throw usageError(cause, 'Make them the same, or give it another "name".');
    }
    return { ...unit, probe: probeIn(dir, entry, path), original };
  }
  return { name, caveat, answers: resolve(dir, answers), units: units.map(unitOf) };
}

/** For a running program, the manifest names a test file. */
function probeIn(dir: string, { id, probe }: UnitEntry, path: string): string {
  if (statSync(join(dir, probe), { throwIfNoEntry: false })?.isFile()) return withLf(readText(join(dir, probe)));
  const cause = `The unit "${id}" of ${path} has the probe ${probe}, which is no file in ${dir}.`;
  throw usageError(cause, 'With "mode", give "probe" the path of a test file, from the folder of the corpus.');
}

function plantedIn(dir: string, { id, folder, file, specs, plant = [] }: UnitEntry, path: string): Unit['planted'] {
  const wrong = (cause: string, remedy: string): Error => usageError(`The unit "${id}" of ${path} ${cause}.`, remedy);
  if (folder === '.' || existsSync(join(dir, MANIFEST)))
    throw wrong('has a folder that holds a manifest, and so the answers', 'Give the unit a folder of its own.');
  const edits = plant.map((edit) => ({ ...edit, file: edit.file ?? file }));
  for (const one of [file, ...specs, ...edits.map((edit) => edit.file)]) {
    if (!statSync(join(dir, one), { throwIfNoEntry: false })?.isFile())
      throw wrong(`names ${one}, which is no file in ${dir}`, 'Give a path from the folder of the unit.');
  }
  const files = new Map<string, string>();
  for (const edit of edits) {
    const parts = (files.get(edit.file) ?? withLf(readText(join(dir, edit.file)))).split(withLf(edit.correct));
    if (parts.length !== 2) {
      const cause = `plants its bug in ${JSON.stringify(edit.correct)}, which ${edit.file} has ${parts.length - 1} times`;
      throw wrong(cause, 'Give "correct" a piece of the file that occurs exactly once.');
    }
    if (edit.correct === edit.buggy) throw wrong('plants no bug', 'Make "buggy" differ from "correct".');
    files.set(edit.file, parts.join(withLf(edit.buggy)));
  }
  return { dir, files };
}

function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function repeatedIn(words: string[]): string | undefined {
  return words.find((word, index) => words.indexOf(word) !== index);
}

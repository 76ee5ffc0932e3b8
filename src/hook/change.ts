/** The agent's own change: what the files hold now that neither the mark nor anyone else's commit does. */

import { textAt } from '../project/git.ts';
import type { Layout } from '../project/project.ts';
import { type Difference, differenceOf } from './difference.ts';
import { historySince } from './history.ts';
import { type Mark, sketchNow } from './mark.ts';
import { NO_FILE, type Sketch, sketchOf } from './sketch.ts';
import { isWatched } from './watched.ts';

export interface FileChange extends Difference {
  /** From the project's root. */
  file: string;
  now: Sketch;
  /** The file in the mark's commit. */
  origin: Sketch;
  /** What others have made of it: its state at the mark, and in each base. */
  versions: Sketch[];
}

export async function changeSince(layout: Layout, mark: Mark, now: Mark): Promise<FileChange[]> {
  const { root, git } = layout;
  const history = git ? await historySince(root, mark, now) : { files: [], bases: [] };
  const files = new Set([...Object.keys(mark.files), ...Object.keys(now.files), ...history.files.filter(isWatched)]);
  const found: Omit<FileChange, keyof Difference>[] = [];
  for (const file of [...files].toSorted()) {
    const current = sketchNow(layout, now, file);
    if (mark.files[file] && isSame(mark.files[file], current)) continue;
    const sketchAt = async (commit?: string): Promise<Sketch> =>
      commit && git ? sketchOf(file, await textAt(root, commit, file)) : NO_FILE;
    const origin = await sketchAt(mark.head);
    const inBases = await Promise.all(
      history.bases.map(async (base) => (base === mark.head ? origin : sketchAt(base))),
    );
    const marked = mark.files[file] ?? origin;
    if (!isSame(marked, current)) found.push({ file, now: current, origin, versions: [marked, ...inBases] });
  }

  const gone = found.filter((change) => change.now.lines.length === 0).map(({ versions }) => versions[0]!);
  return found.map((change) => {
    const former = change.versions[0]!.lines.length === 0 ? gone.filter((old) => isMostlyIn(old, change.now)) : [];
    const differences = [...former, ...change.versions].map(({ lines }) => differenceOf(lines, change.now.lines));
    const sets = differences.map(({ written }) => new Set(written));
    const isAnothers = differences.some(({ written, cuts }) => written.length + cuts.length === 0);
    const written = differences[0]!.written.filter((line) => sets.every((set) => set.has(line)));
    return Object.assign(change, { written, cuts: isAnothers ? [] : differences[0]!.cuts });
  });
}

function isSame(a: Sketch, b: Sketch): boolean {
  return a.lines.join() === b.lines.join();
}

/** As git tells a rename. */
function isMostlyIn(old: Sketch, now: Sketch): boolean {
  const known = new Set(old.lines);
  return now.lines.filter((line) => known.has(line)).length * 2 >= Math.max(old.lines.length, now.lines.length);
}

/** The tests, settings or disabled stretches that are not as others left them, each with the hash that it had then, if any. */
export function altered(
  { now, origin, versions }: FileChange,
  part: 'tests' | 'settings' | 'disabled',
): Map<string, string | undefined> {
  const [current, first, ...others] = [now, origin, ...versions].map((sketch) => new Map(sketch[part]));
  const found = new Map<string, string | undefined>();
  for (const key of new Set([current!, ...others].flatMap((entries) => [...entries.keys()]))) {
    const theirs = others.map((entries) => entries.get(key)).filter((value) => value !== first!.get(key));
    const expected = theirs.length > 0 ? theirs : [first!.get(key)];
    if (!expected.includes(current!.get(key))) found.set(key, expected[0]);
  }
  return found;
}

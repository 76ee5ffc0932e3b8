/** Chooses the test file whose style the skeletons follow, and a new file for them beside it. */

import { join, posix } from 'node:path';
import { stemOf, unitFileBeside } from '../../harden/file-names.ts';
import { entryAt } from '../../project/files.ts';
import type { Shelf } from '../matrix/shelf.ts';
import { isPython } from '../parts.ts';
import type { Site } from './writer.ts';

const OTHER_RUNNER = /['"](?:@playwright\/test|cypress)['"]|\bcy\.\w+\(/;

/** Of `testFiles`: the source's own, else one that names it, else the nearest. Benchmarks and type tests will not do. */
export async function sampleFor(source: string, testFiles: string[], shelf: Shelf): Promise<string | undefined> {
  const steps = posix.dirname(source).split('/');
  const ranked: [string, number][] = [];
  for (const file of testFiles) {
    if (
      isPython(file) !== isPython(source) ||
      /\.bench\w*\.|-d\.\w+$/.test(file) ||
      OTHER_RUNNER.test(shelf.textOf(file))
    )
      continue;
    const isNamed =
      posix
        .basename(file)
        .replace(/^test_|_test(?=\.)/, '')
        .split('.')[0] === stemOf(source);
    const namesIt = shelf.textOf(file).includes(stemOf(source));
    const shared = file.split('/').findIndex((step, at) => step !== steps[at]);
    const isRunnable = /^test|[._-](?:test|spec)s?\./.test(posix.basename(file));
    ranked.push([
      file,
      400 * Number(isRunnable) + 200 * Number(isNamed) + 100 * Number(namesIt) + shared - file.length / 1000,
    ]);
  }
  for (const [file] of ranked.toSorted((a, b) => b[1] - a[1])) if ((await shelf.testsOf(file)).length > 0) return file;
  return undefined;
}

/** One that does not exist. `first` is for a package with no test. */
export function freeFileFor({ project, source, sample }: Site, first: string, sources: string[]): string {
  const isFree = (file: string): boolean => entryAt(join(project.root, file)).kind === 'missing';
  if (!sample && isFree(first)) return first;
  // The word is added here, so a name that has it already would get it twice.
  const beside = (sample?.file ?? first).replace(/[._-]scaffold(?:[_-]\d+)?(?=[^/]*$)/, '');
  const unit = { file: source.file, name: 'scaffold', lines: { first: 1, last: 1 } };
  for (let number = 1; ; number++) {
    const file = unitFileBeside({ unit, beside, sources, isApart: true, extras: number === 1 ? [] : [String(number)] });
    if (isFree(file)) return file;
  }
}

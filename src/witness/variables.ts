/** The variables that the plain tests may have, most of which the strict policy withholds from a search. */

import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { entriesOf } from '../core/look.ts';
import { pathFrom, upwards } from '../project/folders.ts';
import { textOf } from '../project/source.ts';
import type { Ground } from './prober.ts';

/** Installed packages look at these as they load, to choose how they print. */
const OF_TERMINALS = /^(?:(?:NO|FORCE)_COLOR|COLORTERM|TERM\w*|CI|GITHUB_ACTIONS|(?:NODE_)?DEBUG|NODE_\w+|VITEST\w*)$/;

type Place = Pick<Ground, 'project'> & { suites: { dir: string } };

export function plainVariables(place: Place): string[] {
  const sets = [process.env, ...variableFiles(place).map((file) => parseEnv(textOf(file)))];
  return sets.flatMap((set) => Object.keys(set)).filter((name) => !OF_TERMINALS.test(name));
}

/** To follow the note on code that did not load. Its error seldom names the file, so any that there is gets named. */
export function withheldNotes(place: Place): string[] {
  const files = variableFiles(place).map((file) => pathFrom(place.project.cwd, file));
  if (files.length === 0) return [];
  return [
    `The search for witnesses runs without ${files.join(', ')}, to keep secrets out, and "sandbox.allow" does not change that. ` +
      'If the code needs such a file to load, let it load without one, as with a default for each variable, or pass --no-witness.',
  ];
}

/** Absolute paths. A folder named `.env` is a virtual environment. */
function variableFiles({ project: { root }, suites }: Place): string[] {
  return upwards(join(root, suites.dir), root).flatMap((folder) =>
    entriesOf(folder)
      .filter((entry) => !entry.isDirectory())
      .filter(({ name }) => /^\.env|\.env$/.test(name) && !/example|sample|template/.test(name))
      .map(({ name }) => join(folder, name)),
  );
}

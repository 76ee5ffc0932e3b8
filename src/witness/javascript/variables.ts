/** The names of the variables that the plain tests may have, most of which the strict policy withholds. */

import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { entriesOf } from '../../core/look.ts';
import { upwards } from '../../project/folders.ts';
import { textOf } from '../../project/source.ts';
import type { Ground } from '../prober.ts';

/** Installed packages look at these as they load, to choose how they print. */
const OF_TERMINALS = /^(?:(?:NO|FORCE)_COLOR|COLORTERM|TERM\w*|CI|GITHUB_ACTIONS|(?:NODE_)?DEBUG|NODE_\w+|VITEST\w*)$/;

export function plainVariables({ project: { root }, suites }: Ground): string[] {
  const files = upwards(join(root, suites.dir), root).flatMap((folder) =>
    entriesOf(folder)
      .filter(({ name }) => /^\.env|\.env$/.test(name) && !/example|sample|template/.test(name))
      .map(({ name }) => join(folder, name)),
  );
  const names = [process.env, ...files.map((file) => parseEnv(textOf(file)))].flatMap((set) => Object.keys(set));
  return names.filter((name) => !OF_TERMINALS.test(name));
}

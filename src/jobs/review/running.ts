/** Says how the accepted tests of a running program are run without testbite. */

import { join } from 'node:path';
import type { Project } from '../../core/project.ts';
import { textOf } from '../../project/source.ts';
import { fromCwd } from '../file-results.ts';
import { isGone } from '../stale-waivers.ts';
import type { Deed } from './deeds.ts';

export interface Running {
  /** From the folder where the command ran. */
  file: string;
  mode: string;
  /** A shell line for the project's root. */
  command: string;
  /** The names of those that the file and its companions read. */
  variables: string[];
  /** For `cli`: the script that starts the program, from the project's root. */
  starter?: string;
}

/** One for each file. */
export function runningOf(project: Project, deeds: Deed[]): Running[] {
  const taken = deeds.flatMap(({ action, item }) => (action === 'accepted' && item.outside ? item : []));
  return [...new Map(taken.map(({ file, outside }) => [file, outside!]))].map(
    ([file, { mode, command, companions }]) => {
      const texts = [file, ...Object.keys(companions)].map((one) => textOf(join(project.root, one)));
      const variables = [...new Set(texts.join('\n').match(/\bTESTBITE_\w*[A-Z\d]\b/g))].toSorted();
      const starter = Object.keys(companions).find((one) => one.endsWith('.sh') && !isGone(project, one));
      return { file: fromCwd(project, file), mode, command, variables, starter };
    },
  );
}

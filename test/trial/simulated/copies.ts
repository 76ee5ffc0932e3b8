/** Private copies in which the checkers of a test script are simulated. */

import type { Overlay } from '../../../src/core/run.ts';
import type { Child, Copies, Copy } from '../../../src/core/runner.ts';
import { type Folder, folder } from '../../project/folder.ts';

/** What a shell command prints as it fails with these files in place, or the files as it leaves them. */
export type Tool = (command: string, files: Overlay) => string | Record<string, string> | undefined;

export function copiesWith(tool: Tool = () => undefined): Copies {
  const make = (): Copy => copyIn(folder(), tool);
  return { make, lasting: true, strict: { make, lasting: true, isStrict: true } } as unknown as Copies;
}

function copyIn(place: Folder, tool: Tool): Copy {
  let laid: Overlay = new Map();
  const copy: Partial<Copy> = {
    root: place.path,
    tmp: '/copy/tmp',
    lay(overlay) {
      laid = overlay;
      place.write(Object.fromEntries(overlay));
      return [];
    },
    setMutated: () => undefined,
    restore: () => ({ altered: [], created: [] }),
    launch({ argv }) {
      const result = tool(argv.at(-1)!, laid);
      if (typeof result === 'object') place.write(result);
      const output = typeof result === 'string' ? result.replaceAll('$ROOT', place.path) : undefined;
      const ended = Promise.resolve({ code: output === undefined ? 0 : 1, outOfMemory: false });
      const child: Partial<Child> = { ended, output: () => output ?? '', limitMemory: () => undefined };
      return child as Child;
    },
  };
  return copy as Copy;
}

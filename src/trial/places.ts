/** Reads which lines of which files a type checker or a linter complains of. */

import { linesOf } from '../runners/output.ts';

export interface Place {
  file: string;
  line: number;
  message: string;
}

/** Reads `file(3,1): error`, `file:3:1 error`, and a file's name above lines of `3:1 error`. Line 0 is the whole file. */
export function placesIn(output: string, files: string[], dir: string): Place[] {
  const lines = linesOf(output);
  return files.flatMap((file) => {
    const shown = file.slice(dir && file.startsWith(`${dir}/`) ? dir.length + 1 : 0);
    return lines.flatMap((text, at) => {
      if (!text.includes(shown)) return [];
      const [, line, message = ''] = /^[(:](\d+)[,:]\d+\)?:?[\s-]*(.*)/.exec(text.split(shown).at(-1)!) ?? [];
      if (line !== undefined) return [{ file, line: Number(line), message }];
      const below = lines.slice(at + 1).map((next) => /^\s+(\d+):\d+\s+(error|warning|✖|⚠)\s+(.*)/.exec(next));
      const listed = below.slice(0, below.includes(null) ? below.indexOf(null) : undefined);
      if (listed.length === 0) return [{ file, line: 0, message: text.trim() }];
      return listed.flatMap((row) =>
        /error|✖/.test(row![2]!) ? { file, line: Number(row![1]), message: row![3]!.replaceAll(/\s+/g, ' ') } : [],
      );
    });
  });
}

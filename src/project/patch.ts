/** Reads which lines a patch from git touches. The patch has no lines of context. */

import type { LineRange } from '../core/source.ts';

export interface FilePatch {
  isNew: boolean;
  renamedFrom?: string;
  /** Lines that were added or rewritten. */
  written: LineRange[];
  /** Where lines were only removed: the number of the line before each cut, 0 at the top. */
  cuts: number[];
}

const ESCAPES: Partial<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** By each file's new name. Deleted files, and those in which only the mode changed, are absent. */
export function parsePatch(patch: string): Map<string, FilePatch> {
  const files = new Map<string, FilePatch>();
  for (const section of patch.split('\ndiff --git ')) {
    const [header = '', ...hunks] = section.split('\n@@ ');
    // Only the header is searched, since an added line may itself read `++ b/name`.
    const field = (label: string): string | undefined => {
      const line = header.split('\n').find((candidate) => candidate.startsWith(label));
      return line && unquote(line.slice(label.length));
    };
    const file = field('rename to ') ?? /^b\/(.*)/s.exec(field('+++ ') ?? '')?.[1];
    if (file === undefined) continue;

    const entry: FilePatch = {
      isNew: field('--- ') === '/dev/null',
      renamedFrom: field('rename from '),
      written: [],
      cuts: [],
    };
    for (const hunk of hunks) {
      const [, start, count = '1'] = /^-\S+ \+(\d+)(?:,(\d+))?/.exec(hunk)!;
      const first = Number(start);
      if (count === '0') entry.cuts.push(first);
      else entry.written.push({ first, last: first + Number(count) - 1 });
    }
    files.set(file, entry);
  }
  return files;
}

/** git puts a tab after a name with a space, and quotes one with control characters as C would. */
function unquote(printed: string): string {
  const name = printed.replace(/\t$/, '');
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Turns type errors off in an instrumented TypeScript file, where a line can be found for the comment that does it. */

import { shebangOf } from '../../../core/source.ts';
import type { Tree } from '../syntax/tree.ts';

const NO_CHECK = '// @ts-nocheck';

/** It has to be a line comment before the first token, so a file that starts with code has no room for it. */
export function withoutTypeChecks(tree: Tree, instrumented: string): string {
  if (tree.grammar.lang === 'jsx') return instrumented;
  const insert = (at: number, text: string): string => instrumented.slice(0, at) + text + instrumented.slice(at);
  const gap = /[ \t]*(\r?\n)?/y;
  let at = shebangOf(tree.text).length;
  for (let next = 0; ; next++) {
    gap.lastIndex = at;
    const [spaces, lineEnd] = gap.exec(tree.text)!;
    if (lineEnd && tree.comments[next - 1]?.type !== 'Line') return insert(at, NO_CHECK);
    at += spaces.length;
    if (lineEnd && /^[ \t]*\r?\n/.test(tree.text.slice(at, at + 80))) return insert(at, NO_CHECK);
    const comment = tree.comments[next];
    if (comment?.start !== at) return instrumented;
    if (comment.type === 'Line' && !/^[/#!]|@/.test(comment.value)) return insert(at, `${NO_CHECK} `);
    at = comment.end;
  }
}

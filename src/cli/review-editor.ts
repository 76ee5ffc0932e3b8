/** Lets the user edit a test in their own editor, in a file outside the project. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { usageError, UserError } from '../core/errors.ts';
import { runEditor } from '../process/foreground.ts';
import { textOf } from '../project/source.ts';
import type { Item } from '../store/proposals.ts';

/** Starts from the user's last text. The file stays if `use` throws, since it may then be the only copy. */
export async function inEditor<T>({ file, text, attempt }: Item, use: (text: string) => Promise<T>): Promise<T> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = mkdtempSync(join(tmpdir(), 'review-'));
  const [path, first] = [join(folder, basename(file)), attempt?.text ?? text];
  writeFileSync(path, first);
  let isOnlyCopy = true;
  try {
    if (!runEditor(editor, path))
      throw usageError(`The editor \`${editor}\` failed, so nothing was tried.`, 'Name an editor in VISUAL or EDITOR.');
    const result = await use(textOf(path));
    isOnlyCopy = false;
    return result;
  } catch (error) {
    isOnlyCopy = ![first, ''].includes(textOf(path));
    if (!isOnlyCopy || !(error instanceof UserError)) throw error;
    throw new UserError({ ...error.problem, remedy: `${error.problem.remedy}\nYour text is in ${path}.` });
  } finally {
    if (!isOnlyCopy) rmSync(folder, { recursive: true, force: true });
  }
}

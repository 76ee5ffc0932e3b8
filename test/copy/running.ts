/** Opens the copies of a folder, and runs commands in them. */

import { onTestFinished, type TestContext } from 'vitest';
import type { Command, Copies, Copy } from '../../src/core/runner.ts';
import { need } from '../e2e/project.ts';
import type { Folder } from '../project/folder.ts';
import { openCopies, openProject } from './built.ts';

/** With a `context`, the test needs a sandbox. */
export async function open(dir: Folder, context?: TestContext): Promise<Copies> {
  const copies = await openCopies(await openProject(dir.path));
  onTestFinished(() => copies.close());
  if (context) need(context, copies.strict.isConfined, 'This needs bubblewrap: apt-get install bubblewrap');
  await copies.read([]);
  return copies;
}

export function make(copies: Copies): Copy {
  const copy = copies.make(1);
  copy.lay(new Map());
  return copy;
}

export async function run(copy: Copy, argv: string[], more: Partial<Command> = {}): Promise<string> {
  const child = copy.launch({ argv, dir: '.', ...more });
  await child.ended;
  return child.output().trim();
}

/** The names of the attempts that succeed. */
export async function succeeding(copy: Copy, attempts: Record<string, string>): Promise<string[]> {
  const lines = Object.entries(attempts).map(([name, line]) => `(${line}) >/dev/null 2>&1 && echo ${name}`);
  return (await run(copy, ['sh', '-c', lines.join('\n')])).split('\n').filter(Boolean);
}

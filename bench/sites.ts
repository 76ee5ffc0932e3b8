/** The subjects of both languages, ready for a command that writes tests into them. */

import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from './command.ts';
import type { Options } from './options.ts';
import { inWork } from './paths.ts';
import { prepare } from './prepare.ts';
import { preparePython } from './python-subjects.ts';

export interface Site {
  name: string;
  language: string;
  dir: string;
  scope: string[];
  flags: string[];
  plain: Pick<Command, 'program' | 'args'>;
}

export async function* sitesOf({ subjects, pythonSubjects }: Options): AsyncGenerator<Site> {
  for (const subject of subjects) {
    const plain = { program: 'npm', args: ['test'] };
    const { name, mutate: scope } = subject;
    yield { name, language: 'JavaScript', dir: await prepare(subject), scope, flags: [], plain };
  }
  for (const subject of pythonSubjects) {
    const { dir, bin } = await preparePython(subject);
    const plain = { program: join(bin, 'python'), args: ['-m', 'pytest', '-q'] };
    const { name, mutate: scope } = subject;
    yield { name, language: 'Python', dir, scope, flags: ['--python', plain.program], plain };
  }
}

/** The other parts need the subject without the new tests. */
export async function keepingAsItIs<T>(dir: string, work: () => Promise<T>): Promise<T> {
  const own = (): string[] => readdirSync(dir).filter((name) => name !== 'node_modules');
  const backup = inWork('witness-backup');
  for (const path of [backup, join(dir, '.testbite')]) rmSync(path, { recursive: true, force: true });
  for (const name of own()) cpSync(join(dir, name), join(backup, name), { recursive: true });
  try {
    return await work();
  } finally {
    for (const name of own()) rmSync(join(dir, name), { recursive: true });
    cpSync(backup, dir, { recursive: true });
  }
}

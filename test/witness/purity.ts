/** Puts small projects to the proof of purity. */

import type { Span } from '../../src/core/source.ts';
import type { CallText } from '../../src/core/witness.ts';
import type { Project } from '../../src/core/project.ts';
import { provablyPure } from '../../src/witness/purity/index.ts';
import { type Folder, folder } from '../project/folder.ts';

type Setting = Parameters<typeof provablyPure>[0];
type Files = string | Record<string, string>;
type Filling = string | string[];

/** Each `§` in the files takes the next text: those that leave the code pure, or those that do not. */
export type Case = [name: string, files: Files, pure: Filling, impure: Filling];

export function filesOf(files: Files, filling: Filling, name: string): Folder {
  const texts = [filling].flat();
  const entries = Object.entries(typeof files === 'string' ? { [name]: files } : files);
  return folder(Object.fromEntries(entries.map(([file, text]) => [file, text.replaceAll('§', () => texts.shift()!)])));
}

export function proves(dir: Folder, calls: Partial<CallText>[], more: Partial<Setting> = {}): Promise<boolean[]> {
  const project = { root: dir.path, config: { include: [] as string[] } } as Project;
  return provablyPure(
    { project, suites: { dir: '' }, survey: { baselines: [{ inputs: 'unknown' }] }, mutants: [], ...more },
    calls.map((call) => ({ beside: 'test', imports: [], setup: [], expression: 'f(1)', ...call })),
  );
}

export function spanOf(text: string, part: string): Span {
  return { start: text.indexOf(part), end: text.indexOf(part) + part.length };
}

/** The scope that the user spells out: files, folders and `file:10-40`. */

import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Language } from '../core/language.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { LineIndex, type LineRange } from '../core/source.ts';
import { entryAt, filesBelow } from './files.ts';
import { pathFrom } from './folders.ts';
import type { Decision } from './scope-draft.ts';
import { chooseFound, chooseNamed, isCode, leftOut } from './selection.ts';
import { readSource } from './source.ts';

export async function decideFolder(project: Project, top: string, languages: Language[]): Promise<Decision[]> {
  const choices = await chooseFound(project, { files: await filesBelow(project, top), top }, languages);
  return [...choices].map(([file, choice]) => ({
    file,
    choice: choice.kind === 'test' ? leftOut('tests: name one to judge the code that it runs') : choice,
    lines: 'all',
  }));
}

export async function decidePath(project: Project, argument: string, languages: Language[]): Promise<Decision[]> {
  const { name, range } = splitRange(project, argument);
  const path = locate(project, name);
  if (entryAt(path).kind === 'folder') {
    if (!range) return decideFolder(project, path, languages);
    throw usageError(`${argument} gives lines, but ${name} is a folder.`, 'Name a file in it, or leave out the lines.');
  }

  const file = pathFrom(project.root, path);
  if (!isCode(file, languages)) {
    throw usageError(`${name} is not in a language that testbite knows.`, 'Name a source file, a test or a folder.');
  }
  const choice = chooseNamed(project, file, languages);
  if (range && !('reason' in choice)) checkRange(name, range, readSource(project, file).text);
  return [{ file, choice, lines: range ? [range] : 'all' }];
}

function splitRange(project: Project, argument: string): { name: string; range?: LineRange } {
  const [, name, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(argument) ?? [];
  if (name === undefined || entryAt(resolve(project.cwd, argument)).kind !== 'missing') return { name: argument };
  return { name, range: { first: Number(first), last: Number(last) } };
}

function locate(project: Project, name: string): string {
  const given = resolve(project.cwd, name);
  const { kind } = entryAt(given);
  // An unset shell variable gives an empty name, which would mean the whole folder.
  if (kind === 'missing' || name === '') {
    throw usageError(
      `There is no file or folder "${name}" in ${project.cwd}.`,
      'Check the spelling. A path is a file, a folder, file:12 or file:10-40.',
    );
  }
  if (kind === 'link') {
    throw usageError(`${name} is a symbolic link, and testbite follows none.`, 'Name what it points to instead.');
  }
  const path = realpathSync.native(given);
  if (isWithin(path, project.root)) return path;
  throw usageError(`${name} lies outside the project, ${project.root}.`, 'Run testbite in the project that holds it.');
}

function checkRange(name: string, { first, last }: LineRange, text: string): void {
  if (first > last) {
    throw usageError(`The range ${first}-${last} of ${name} runs backwards.`, `Write ${name}:${last}-${first}.`);
  }
  const count = new LineIndex(text).lines({ start: 0, end: text.length }).last;
  if (first < 1 || last > count) {
    throw usageError(
      `${name} has no line ${first < 1 ? first : last}.`,
      `Give lines from 1 to ${count}, or leave them out to judge the whole file.`,
    );
  }
}

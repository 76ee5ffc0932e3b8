/** The README and the pages of docs/, and the commands that they show. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseStep, splitScript } from '../../src/project/script/shell.ts';

export const ROOT = join(import.meta.dirname, '../..');

const names = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

/** By their paths from the repository's root. */
export const PAGES = new Map(['README.md', ...names].map((name) => [name, readFileSync(join(ROOT, name), 'utf8')]));

const FENCE = /^ *```(\w*)\n([^]*?)^ *```$/gm;

export function blocksIn(page: string, language: string): string[] {
  return [...page.matchAll(FENCE)].flatMap(([, own, body]) => (own === language ? [body!] : []));
}

export function proseOf(page: string): string {
  return page.replaceAll(FENCE, '');
}

/** The arguments of each call of testbite in a shell script. */
export function callsIn(script: string): string[][] {
  return splitScript(script)
    .flatMap(({ text }) => parseStep(text.replace(/ > \S+$/, '')).commands)
    .map((words) => words.map(({ text }) => text))
    .filter((words) => words[0] === 'testbite' || (words[0] === 'npx' && words.includes('testbite')))
    .map((words) => words.slice(words.indexOf('testbite') + 1));
}

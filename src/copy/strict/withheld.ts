/** The variables that the plain tests may have, and a strict process does not. */

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../core/look.ts';

const OF_VARIABLES = /^\.env(?!.*(?:example|sample|template|dist|rc$))|\.env$|^\.dev\.vars/;
const ASSIGNED = /^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=/gm;

/** By name, the files among `leftOut` that set a variable. Both are paths from `root`. */
export function variablesIn(leftOut: string[], root: string): Map<string, string[]> {
  const sources = new Map<string, string[]>();
  for (const file of leftOut.filter((path) => OF_VARIABLES.test(basename(path)))) {
    const text = attempt(() => readFileSync(join(root, file), 'utf8')) ?? '';
    for (const [, name] of text.matchAll(ASSIGNED)) sources.set(name!, [...(sources.get(name!) ?? []), file]);
  }
  return sources;
}

/** Drops the witnesses that quote what only an ignored file holds. They would end up in reports, and in committed tests. */

import { join } from 'node:path';
import { statsOf } from '../core/look.ts';
import type { Mutant } from '../core/mutant.ts';
import { showWitness, type Witness } from '../core/witness.ts';
import { ignoredEntries, wordsInVisibleFiles } from '../project/git.ts';
import { textOf } from '../project/source.ts';
import type { Ground } from './prober.ts';

/** Long enough to be a password, and broken at the marks of code, config and addresses. */
const WORD = /[^\s'"`\\=:,;@?&(){}[\]<>]{6,}/g;
const MOST_BYTES = 256 * 1024;
const NO_SETTINGS = /\.(?:log|map|tsbuildinfo|pyc)$|(?:^|\/)\.testbite\//;
/** One that was saved quotes the earlier witnesses. */
const OWN_REPORT = /^Scope: |"testbite": \{/;

export async function withoutSecrets(
  { project, survey }: Pick<Ground, 'project' | 'survey'>,
  witnesses: Map<Mutant, Witness>,
): Promise<Map<Mutant, Witness>> {
  if (!project.git || witnesses.size === 0) return witnesses;
  const { root } = project;
  const ignored = await ignoredEntries(root);
  const folders = ignored.filter((entry) => entry.endsWith('/'));
  const used = survey.baselines.flatMap(({ inputs }) => (inputs === 'unknown' ? [] : inputs));
  const files = new Set([...ignored, ...used.filter((file) => folders.some((folder) => file.startsWith(folder)))]);
  const mayHoldSettings = (file: string): boolean => {
    const stats = statsOf(join(root, file));
    return stats?.isFile() === true && stats.size <= MOST_BYTES && !NO_SETTINGS.test(file);
  };
  const texts = [...files].filter(mayHoldSettings).map((file) => textOf(join(root, file)));
  const words = texts.flatMap((text) => (OWN_REPORT.test(text) ? [] : (text.match(WORD) ?? [])));

  const shown = new Map([...witnesses].map(([mutant, one]) => [mutant, Object.values(showWitness(one)).join('\n')]));
  const all = [...shown.values()].join('\n');
  const quoted = [...new Set(words)].filter((word) => all.includes(word));
  const known = await wordsInVisibleFiles(root, quoted);
  const secrets = quoted.filter((word) => !known.includes(word));
  return new Map([...witnesses].filter(([mutant]) => !secrets.some((word) => shown.get(mutant)!.includes(word))));
}

/** The code of a simulated project: each line is one name, and has one mutant, which puts a `!` after it. */

import type { Language, Placement } from '../../../src/core/language.ts';
import type { Mutant } from '../../../src/core/mutant.ts';
import { hasLine } from '../../../src/core/source.ts';
import type { Subject } from '../../../src/engine/target.ts';

export const MAIN = 'src/main.js';
export const INSTRUMENTED = '// instrumented';

/** How a mutant differs from one in `MAIN` that a switch can make. */
export type Line = Partial<Pick<Mutant, 'file' | 'operator' | 'ignored'> & Omit<Placement, 'site'>>;
export type Code = Record<string, Line>;

/** Plain lines, from names with spaces between. */
export function lines(names: string): Code {
  return Object.fromEntries(names.split(' ').map((name) => [name, {}]));
}

export function manyNames(count: number): string[] {
  return Array.from({ length: count }, (_, at) => `m${at}`);
}

export function subjectsOf(code: Code): Subject[] {
  const language = languageOf(code);
  const subjects = new Map<string, Subject>();
  for (const [id, { file = MAIN, operator = 'Bang', ignored }] of Object.entries(code)) {
    const subject = subjects.get(file) ?? { source: { file, text: '' }, language, mutants: [], lines: 'all' };
    const start = subject.source.text.length;
    subject.mutants.push({
      id,
      file,
      operator,
      ignored,
      span: { start, end: start + id.length },
      replacement: `${id}!`,
    });
    subject.source.text += `${id}\n`;
    subjects.set(file, subject);
  }
  return [...subjects.values()];
}

function languageOf(code: Code): Language {
  const language: Pick<Language, 'role' | 'instrument'> = {
    role: (file) => (file === '' || file.startsWith('src/') ? 'source' : 'test'),
    instrument({ text }, { mutants, lines: wanted, firstSite }) {
      const names = text.trim().split('\n');
      const siteOf = (name: string): number => firstSite + 1 + names.indexOf(name);
      const probes = names.map((name, at): [number, number[]] => [at + 1, [siteOf(name)]]);
      return Promise.resolve({
        text: `${text}${INSTRUMENTED} ${mutants.length}`,
        loadSite: firstSite,
        nextSite: firstSite + 1 + names.length,
        placements: new Map(mutants.map(({ id }) => [id, { switchable: true, ...code[id], site: siteOf(id) }])),
        lineSites: new Map(probes.filter(([line]) => hasLine(wanted, line))),
      });
    },
  };
  return language as Language;
}

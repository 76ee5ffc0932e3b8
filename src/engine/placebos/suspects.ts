/** Matches the tests that ran with those that their files declare, to learn what each suspect reaches. */

import type { Site } from '../../core/language.ts';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { DeclaredTest, Suspicion } from '../../core/placebo.ts';
import type { TestRun } from '../../core/run.ts';
import { hasLine } from '../../core/source.ts';

export interface Suspect extends Suspicion {
  file: string;
  name: string;
  line: number;
  /** The names that it runs under: one for each of its cases. */
  cases: string[];
  /** The mutants whose code it runs. Never empty. */
  reached: Mutant[];
}

/** `ran` and `declared` are of one file. */
export function suspectsAmong(
  ran: TestRun[],
  declared: DeclaredTest[],
  reachedBy: (hasRun: (site: Site) => boolean) => Mutant[],
): Suspect[] {
  const patterns = new Map(declared.map((test) => [test, test.pattern && new RegExp(test.pattern, 's')]));
  const cases = new Map<DeclaredTest, TestRun[]>();
  for (const run of ran) {
    const named = declared.filter((test) => (patterns.get(test) || undefined)?.test(run.name));
    const placed = declared.findLast(
      (test) => (named.includes(test) || !test.pattern) && hasLine([test.lines], run.line),
    );
    // A compiler may have moved the lines. Then the name has to do, if no other test could bear it.
    const own = placed ?? (named.length === 1 ? named[0] : undefined);
    if (own?.suspicion) once(cases, own, () => []).push(run);
  }
  return [...cases].flatMap(([{ name, lines, suspicion }, runs]) => {
    const sites = new Set(runs.flatMap((run) => run.sites));
    const reached = reachedBy((site) => sites.has(site));
    const names = [...new Set(runs.map((run) => run.name))];
    const isOneCase = names.length === 1 && !names[0]!.startsWith(`${name}[`);
    const test = { file: runs[0]!.file, name: isOneCase ? names[0]! : name, line: lines.first };
    return reached.length > 0 ? [{ ...suspicion!, ...test, cases: names, reached }] : [];
  });
}

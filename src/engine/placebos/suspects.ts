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
  /** Set when another test bears one of those names: the lines by which the runner tells this one from it. */
  ownLines?: number[];
  /** The mutants whose code it runs. Never empty. */
  reached: Mutant[];
}

/** `ran` and `declared` are of one file. */
export function suspectsAmong(
  ran: TestRun[],
  declared: DeclaredTest[],
  reachedBy: (hasRun: (site: Site) => boolean) => Mutant[],
): Suspect[] {
  return [...casesOf(ran, declared)].flatMap(([{ name, lines, suspicion }, runs]) => {
    if (!suspicion) return [];
    const sites = new Set(runs.flatMap((run) => run.sites));
    const reached = reachedBy((site) => sites.has(site));
    const cases = [...new Set(runs.map((run) => run.name))];
    const isOneCase = cases.length === 1 && !cases[0]!.startsWith(`${name}[`);
    const test = { file: runs[0]!.file, name: isOneCase ? cases[0]! : name, line: lines.first };
    const taken = ran.filter((run) => cases.includes(run.name) && !runs.includes(run)).map(({ line }) => line);
    const ownLines = runs.map(({ line }) => line).filter((line) => !taken.includes(line));
    const told = taken.length > 0 && { ownLines, isUncertain: suspicion.isUncertain || ownLines.length === 0 };
    return reached.length > 0 ? [{ ...suspicion, ...test, ...told, cases, reached }] : [];
  });
}

/** A run that fits no one declaration, but may be a suspect's, stands for itself. */
export function casesOf(ran: TestRun[], declared: DeclaredTest[]): Map<DeclaredTest, TestRun[]> {
  const patterns = new Map(declared.map((test) => [test, test.pattern ? new RegExp(test.pattern, 's') : undefined]));
  const cases = new Map<DeclaredTest, TestRun[]>();
  const strays: [TestRun, DeclaredTest[]][] = [];
  for (const run of ran) {
    const named = declared.filter((test) => patterns.get(test)?.test(run.name));
    const around = declared.filter((test) => hasLine([test.lines], run.line));
    const own =
      around.findLast((test) => named.includes(test) && !test.isIndirect) ??
      theOne(named.filter(({ isIndirect }) => isIndirect)) ??
      around.findLast((test) => named.includes(test)) ??
      around.findLast((test) => !test.pattern && !test.isIndirect) ??
      // A compiler may have moved the lines. Then the name has to do, if no other test could bear it.
      theOne(named) ??
      theOne(named.filter(({ name }) => name === run.name));
    if (own) once(cases, own, () => []).push(run);
    else strays.push([run, named.length > 0 ? named : around]);
  }
  const unmet = declared.filter((test) => !test.pattern && !cases.has(test));
  for (const [run, likely] of strays) {
    const { lines, suspicion } = (likely.length > 0 ? likely : unmet).find((test) => test.suspicion) ?? {};
    if (lines && suspicion) cases.set({ name: run.name, lines, suspicion: { ...suspicion, isUncertain: true } }, [run]);
  }
  return cases;
}

function theOne(tests: DeclaredTest[]): DeclaredTest | undefined {
  return tests.length === 1 ? tests[0] : undefined;
}

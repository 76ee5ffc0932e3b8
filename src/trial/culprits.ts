/** Finds the tests to blame when several of them together spoil a run. */

import type { Overlay } from '../core/run.ts';
import { isOfTest } from './evidence.ts';
import type { Hearing } from './hearing.ts';
import type { Objection } from './plain-command.ts';
import { hasTest } from './receipts.ts';

/** The tests that failed themselves, or in whose lines an inspection found fault, each with the reason. */
export function namedBy({ run, places = [] }: Objection, hearings: Hearing[], files: Overlay): Map<Hearing, string> {
  const named = new Map<Hearing, string>();
  for (const hearing of hearings) {
    const evidence =
      run?.failures.some((one) => isOfTest(one, hearing.proposal.name)) &&
      hearing.read(run, files.get(hearing.proposal.file)!);
    if (evidence && evidence.kind !== 'passed')
      named.set(hearing, `it passes alone, but not beside the rest of the suite: ${evidence.message}`);
  }
  for (const { file, line, message } of places) {
    const lines = files.get(file)!.split('\n');
    const code = lines[line - 1]?.trim();
    const own = hearings.filter(({ proposal }) => proposal.file === file);
    for (const one of ownersOf(code, lines.slice(0, line), own))
      if (!named.has(one)) named.set(one, code ? `${message}; at \`${code}\`` : message);
  }
  return named;
}

/** The test that a line stands in. An import, a helper or a decorator is the fault of those that need it. */
function ownersOf(code: string | undefined, upToIt: string[], hearings: Hearing[]): Hearing[] {
  const declaredIn = (text: string): Hearing | undefined =>
    hearings.find(({ proposal: { file, name } }) => hasTest({ file, text }, name));
  const nearest = declaredIn(upToIt.findLast(declaredIn) ?? '');
  const needing = hearings.filter(({ proposal }) => proposal.text.split('\n').some((line) => line.trim() === code));
  // No test has a line that a formatter has changed.
  return nearest && (needing.length === 0 || needing.includes(nearest)) ? [nearest] : needing;
}

/** Given that all of them together spoil a run, and none does not: the last of the shortest start that does. */
export async function firstToSpoil<T>(all: T[], spoils: (some: T[]) => Promise<boolean>): Promise<T> {
  let [sound, spoiled] = [0, all.length];
  while (spoiled - sound > 1) {
    const middle = (sound + spoiled) >> 1;
    if (await spoils(all.slice(0, middle))) spoiled = middle;
    else sound = middle;
  }
  return all[spoiled - 1]!;
}

/** `catches`: the log of the bugs that hunts have found, and what a hunt adds to it. */

import type { Finding } from '../core/finding.ts';
import type { Project } from '../core/project.ts';
import { fingerprintOf, subjectKey } from '../core/subject-key.ts';
import { commitOf, ignoresAny } from '../project/git.ts';
import type { Secrets } from '../secrets/index.ts';
import { addCatches, type Catch, CATCH_FILE, readCatches } from '../store/catches.ts';
import { fromCwd, withFileFromCwd } from './file-results.ts';

/** What a finding has to reach in a run with no gate. */
const WORTHY = 0.8;

/** Its paths are relative to the folder where the command ran. */
export interface CatchesResult {
  /** The newest first. */
  catches: Catch[];
  file: string;
  notes: string[];
}

export function catches(project: Project): CatchesResult {
  const { catches: all, damaged, newer } = readCatches(project);
  const file = fromCwd(project, CATCH_FILE);
  return {
    catches: all.map((one) => ({
      ...one,
      unit: withFileFromCwd(project, one.unit),
      requirement: one.requirement && withFileFromCwd(project, one.requirement),
    })),
    file,
    notes: [
      ...(damaged > 0 ? [`Damaged lines of ${file} that were passed over: ${damaged}.`] : []),
      ...(newer > 0 ? [`Entries of a later format that are not shown: ${newer}. Upgrade testbite.`] : []),
    ],
  };
}

/** Returns notes for the report. */
export async function logCatches(
  project: Project,
  findings: Finding[],
  { gate = WORTHY, model, secrets }: { gate?: number; model: string; secrets: Secrets },
): Promise<string[]> {
  const worthy = findings.filter(({ waived, confidence }) => waived === undefined && confidence >= gate);
  if (worthy.length === 0) return [];
  const { git, root } = project;
  const run = { date: new Date().toISOString(), model, commit: (git && (await commitOf(root, 'HEAD'))) ?? null };
  const sightings = findings.map((finding) => {
    const { id, unit, requirement, name, sentence, failure, expected, actual, counterexample, confidence } = finding;
    const facts = { id, unit, requirement, name, sentence, failure, expected, actual, counterexample, confidence };
    const fingerprint = fingerprintOf(finding);
    const told = secrets.redactData({ ...facts, mode: finding.mode, model });
    const entry = { key: subjectKey(unit, fingerprint), ...run, ...told, fingerprint };
    return { entry, isWorthy: worthy.includes(finding) };
  });
  let added = 0;
  await addCatches(project, (known) => {
    const fresh = unlogged(sightings, known);
    added = fresh.length;
    return fresh;
  });
  if (added === 0) return [];
  const isIgnored = git && (await ignoresAny(root, [CATCH_FILE]));
  const advice = isIgnored ? ' git ignores it: if .gitignore lists .testbite/, change that to .testbite/local/.' : '';
  return [`New in ${fromCwd(project, CATCH_FILE)}: ${added}. \`testbite catches\` prints that log.${advice}`];
}

/**
 * A model words its tests anew in each run, so a requirement gets a further entry only when one run shows more findings
 * on it than the log has.
 */
function unlogged(sightings: { entry: Catch; isWorthy: boolean }[], known: Catch[]): Catch[] {
  return [...new Set(sightings.map(({ entry }) => entry.key))].flatMap((subject) => {
    const logged = known.filter(({ key }) => key.startsWith(`${subject}-`));
    const isLogged = ({ entry }: (typeof sightings)[0]): number =>
      2 * Number(logged.some(({ name }) => name === entry.name)) +
      Number(logged.some(({ failure }) => failure === entry.failure));
    const last = Math.max(0, ...logged.map(({ key }) => Number(key.slice(subject.length + 1)) || 0));
    return sightings
      .filter(({ entry }) => entry.key === subject)
      .toSorted((a, b) => isLogged(b) - isLogged(a) || Number(b.isWorthy) - Number(a.isWorthy))
      .slice(logged.length)
      .filter(({ entry, isWorthy }) => isWorthy && !known.some((one) => isSameButForContext(one, entry)))
      .map(({ entry }, at) => ({ ...entry, key: `${subject}-${last + at + 1}` }));
  });
}

/** A new heading, or an edit of the sentence before, makes no new bug of one test's failure on the same words. */
function isSameButForContext(logged: Catch, entry: Catch): boolean {
  const factsOf = ({ unit, requirement, name, failure }: Catch): string =>
    JSON.stringify([unit.file, unit.name, requirement?.text, name, failure]);
  return logged.fingerprint !== entry.fingerprint && factsOf(logged) === factsOf(entry);
}

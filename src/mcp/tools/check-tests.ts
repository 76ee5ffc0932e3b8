/** The tool `check_tests`. */

import { z } from 'zod';
import type { Status } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import type { CheckResult } from '../../core/result.ts';
import { check } from '../../jobs/check.ts';
import { assess, gatesFor } from '../../jobs/gates.ts';
import type { CheckOptions } from '../../jobs/options.ts';
import { keepAsLastReport } from '../../reports/last-report.ts';
import { editOf, locate, type Located } from '../../reports/located.ts';
import { PLAIN } from '../../reports/style.ts';
import { gateLine } from '../../reports/totals.ts';
import { rangesOf } from '../../reports/uncovered.ts';
import { plural } from '../../reports/words.ts';
import { mutant, offset, place, resultOf, scope, setAside } from '../shapes.ts';
import { RUNS_TESTS, tool } from '../tool.ts';
import { askedIn } from './scope.ts';

const output = resultOf({
  counts: z.object({ killed: z.int(), survived: z.int(), uncovered: z.int(), ignored: z.int(), unjudged: z.int() }),
  score: z.number().describe('The percentage of the mutants in scope that the tests notice.'),
  setAside,
  survivors: z.array(mutant).describe('Edits with which the tests still pass.'),
  uncovered: z
    .array(z.object({ ...place, endLine: z.int(), part: z.string().optional() }))
    .describe('No test runs it.'),
  placeboTests: z
    .array(z.object({ ...place, name: z.string(), reason: z.string() }))
    .describe('They would pass whatever the code returned.'),
  unjudged: z.array(mutant),
});
type Checked = z.output<typeof output>;

export const checkTests = tool({
  name: 'check_tests',
  title: 'Would the tests notice a bug?',
  description:
    'Call this after you write or change code or tests, before you say that you are done. It makes small edits (mutants) to a private copy of the changed code, runs the tests, and lists the edits that no test notices, the code that no test runs, and placebo tests. For JavaScript, TypeScript and Python. Repeat calls are quick.',
  input: z.strictObject({ ...scope, offset }),
  output,
  annotations: RUNS_TESTS,
  answer(input, call) {
    const { project } = call;
    const asked = askedIn(input, call);
    return call.run<Checked>(asked, async ({ warmth, offer, signal, onProgress }) => {
      const options = { ...asked, signal, onProgress, onUnderway: offering(offer, (one) => checked(one, project)) };
      const result = await warmth.use(project, asked, (same, workshop) => check(same, options, workshop));
      if (!result.stopped) keepAsLastReport(result, project);
      return checked(result, project);
    });
  },
});

export function offering<Own>(
  offer: (soFar: () => Promise<Own>) => void,
  present: (result: CheckResult) => Own,
): CheckOptions['onUnderway'] {
  return (soFar) =>
    offer(async () => {
      const { result, secrets } = await soFar();
      return present(secrets.redactData(result));
    });
}

export function described(located: Located): z.output<typeof mutant> {
  const { mutant: own, file, position, witness, verdict } = located;
  const reason = 'reason' in verdict ? verdict.reason : undefined;
  return { id: own.id, file: file.source.file, line: position.line, ...editOf(located), witness, reason };
}

export function notesOf({ notes, skipped }: Pick<CheckResult, 'notes' | 'skipped'>): string[] {
  return [...notes, ...skipped.map(({ file, reason }) => `${file} was not judged: ${reason}`)];
}

export function asideOf(tests: CheckResult['setAside']): z.output<typeof setAside> | undefined {
  return tests.length > 0 ? tests.map(({ file, name, kind, message }) => ({ file, name, kind, message })) : undefined;
}

function checked(result: CheckResult, { config }: Project): Checked {
  const mutants = locate(result.files);
  const those = (...statuses: Status[]): Located[] =>
    mutants.filter(({ verdict }) => statuses.includes(verdict.status));
  const survivors = those('Survived').toSorted(
    (a, b) => Number(a.viaTests) - Number(b.viaTests) || Number(!a.witness) - Number(!b.witness),
  );
  const counts = {
    killed: those('Killed', 'Timeout').length,
    survived: survivors.length,
    uncovered: those('NoCoverage').length,
    ignored: those('Ignored', 'CompileError').length,
    unjudged: those('Pending', 'RuntimeError').length,
  };
  const { summary, gates } = assess(result, gatesFor(result, config, {}));
  const { part, whole } = summary.score;
  const partial = result.stopped !== undefined;
  const placebos = result.placebos?.tests ?? [];
  const figures = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  const unjudged = partial ? [] : those('Pending', 'RuntimeError').map(described);
  const found = {
    counts,
    score: whole > 0 && counts.unjudged === 0 && !partial ? Math.floor((1000 * part) / whole) / 10 : undefined,
    setAside: asideOf(result.setAside),
    survivors: survivors.map(described),
    uncovered: uncoveredIn(result, those('NoCoverage')),
    placeboTests: placebos.map(({ file, line, name, reason }) => ({ file, line, name, reason })),
    unjudged: unjudged.length > 0 ? unjudged : undefined,
  };
  const tally = [
    plural(mutants.length, 'mutant'),
    ...figures,
    ...(placebos.length > 0 ? [plural(placebos.length, 'placebo test')] : []),
  ].join(', ');
  return {
    summary: result.emptyBecause ? `Nothing was judged. ${result.emptyBecause}` : `In ${result.scope}: ${tally}.`,
    partial,
    ...found,
    notes: [...gates.map((gate) => gateLine(gate, PLAIN)), ...notesOf(result)],
    next: nextStep(found, result),
  };
}

function uncoveredIn({ files }: CheckResult, unreached: Located[]): NonNullable<Checked['uncovered']> {
  return files.flatMap((own) => {
    const { file, text } = own.source;
    const lines = (own.coverage?.uncovered ?? []).map(({ line }) => line).toSorted((a, b) => a - b);
    const ranges = rangesOf(lines, text.split('\n'));
    const places: NonNullable<Checked['uncovered']> = ranges.map(({ first, last }) => ({
      file,
      line: first,
      endLine: last,
    }));
    for (const located of unreached.filter((one) => one.file === own)) {
      const { first, last } = located.lines;
      if (!places.some(({ line, endLine }) => line <= last && first <= endLine))
        places.push({ file, line: first, endLine: last, part: editOf(located).original });
    }
    return places;
  });
}

function nextStep(found: Partial<Checked>, { emptyBecause, skipped, placebos }: CheckResult): string {
  const { setAside: aside, survivors = [], uncovered = [], placeboTests = [], unjudged } = found;
  if (emptyBecause) return 'To judge code that has not changed, call check_tests with `paths`, or with `all`.';
  const steps = [
    aside && 'First mend the tests in `setAside`: they fail or vary as it is, so they judge nothing.',
    placeboTests.length > 0 && 'Have each placebo test assert on what the code returns.',
    survivors.length > 0 && 'For each survivor, write a test that fails with its edit.',
    survivors.some(({ witness }) => witness) &&
      'A witness shows what the code gives now, which may be the bug: confirm that value against your task before a test pins it. The tool harden drafts those tests.',
    survivors.length > 0 && 'If an edit cannot matter, tell the user why, and do not switch it off.',
    uncovered.length > 0 && 'Write a test that runs the code in `uncovered`.',
    unjudged && 'See why the mutants in `unjudged` have no verdict.',
  ].filter(Boolean);
  if (steps.length > 0) return `${steps.join(' ')} Then call check_tests again.`;
  if (skipped.length > 0 || placebos?.gaps.length) return 'No survivor is left, but `notes` say what was not judged.';
  return 'No survivor is left. That shows that the tests are sensitive, not that the code is right: hunt looks for bugs.';
}

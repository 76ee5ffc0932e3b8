/** Accepts a finding of `hunt`: as an expected failure, or once the bug is fixed, as a plain test against its return. */

import { ExitCode } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { isUnsure, PLAIN } from '../../core/run.ts';
import { subjectKey } from '../../core/subject-key.ts';
import { hasMask } from '../../secrets/index.ts';
import { currentText, writeChanges } from '../../store/changes.ts';
import { type Item, readWaiting } from '../../store/proposals.ts';
import type { Placing, Unreadable } from '../../trial/drafts/draft.ts';
import type { Subject } from '../../trial/evidence.ts';
import { markedAs, withRequirement } from '../findings/accepted.ts';
import { ledBy, testsOf } from '../findings/keeping.ts';
import { isAccepted } from '../findings/standing.ts';
import type { Seat, Sitting } from '../sitting.ts';
import { type Deed, EDIT_OR_DROP, kept, type ReviewOptions } from './deeds.ts';
import { inSitting } from './seating.ts';
import { dropLastReports, leftAfter } from './settling.ts';
import { placingFor, withTest } from './test-files.ts';

const EDIT = { remedy: EDIT_OR_DROP };

interface Writing {
  item: Item;
  placing: Placing;
  /** Absent for tests that pass. */
  marking?: { runner: string | undefined };
}

export async function acceptHunted(project: Project, [item]: Item[], options: ReviewOptions): Promise<Deed[]> {
  if (isAccepted(project, item!)) return [kept(item!, 'it is in the project already', { exitCode: ExitCode.Ok })];
  const placing = await placingFor(project, item!, options);
  return inSitting(project, [item!], { ...options, mutation: false }, async (sitting, seat) => [
    await acceptIn(sitting, seat, { item: item!, placing }),
  ]);
}

async function acceptIn(sitting: Sitting, seat: Seat, { item, placing }: Writing): Promise<Deed> {
  const { project, onProgress } = sitting.setting;
  const { file, hunted } = item;
  const plain = hunted?.plainTest && !hasMask(hunted.plainTest.text) ? [{ ...hunted.plainTest, file }] : [];
  const [own, other] = await sitting.rerun(seat, [item, ...plain]);
  if (own!.kind !== 'failed' && own!.kind !== 'passed') return kept(item, own!.message, EDIT);
  const fails = own!.kind === 'failed';
  const tests = other?.kind === own!.kind ? [item, ...plain] : [item];
  const remarks =
    tests.length > plain.length
      ? []
      : ['The plain test of its counterexample no longer agrees with it, and was left out.'];
  const venue = await sitting.venueOf(seat);
  const writing = { item, placing, marking: fails ? venue : undefined };
  const before = currentText(project, file);
  const whole = await textWith(before, tests, writing);
  if (typeof whole !== 'string') return kept(item, whole.fault, EDIT);

  onProgress?.({ kind: 'stage', title: 'Running the whole suite with the new test' });
  const command = venue.court([file], new Set(), PLAIN, { isStrict: true }).plain;
  const files = await command.tidied(new Map([[file, whole]]));
  const objection = await command.objectionTo(files, PLAIN);
  if (objection) {
    const usual = objection.run && (await command.run(PLAIN));
    const isRedAnyway = usual && !isUnsure(usual) && usual.end !== 'passed' && usual.testCount !== 0;
    if (!isRedAnyway || !(await passAlone(sitting, seat, tests, writing)))
      return kept(item, `the plain test command fails with it${fails ? ' marked' : ''}: ${objection.message}`, EDIT);
    remarks.push('The suite is red without it too, so it was only shown to pass alone.');
  }

  const alike = testsOf(item).slice(1);
  const shown = fails
    ? []
    : await sitting.rerun(
        seat,
        alike.filter(({ text }) => !hasMask(text)),
      );
  const failing = alike.filter(({ text }) => hasMask(text) || shown.shift()?.kind !== 'passed');
  // It stays, out of sight, for `--try` and for the sake of the tests that are alike.
  const heir = hunted && (fails ? { ...item, hunted: { ...hunted, acceptedIn: file } } : ledBy(item, failing));
  const change = { file, before, text: files.get(file)! };
  await writeChanges(project, () => {
    const stored = readWaiting(project);
    const items = stored.items.flatMap((one) => (one.id === item.id && one.text === item.text ? (heir ?? []) : one));
    return [change, ...stored.changesTo(leftAfter({ ...stored, items }, [], [change]))];
  });
  dropLastReports(project, [file]);
  if (tests.length > 1) remarks.unshift('With it goes a plain test of its counterexample.');
  if (!fails && heir) remarks.push('A test that was alike still fails, and now waits under this id.');
  const reason = remarks.join('\n') || undefined;
  return {
    item,
    action: 'accepted',
    outcome: fails ? 'finding' : undefined,
    isFixed: !fails,
    reason,
    exitCode: ExitCode.Ok,
  };
}

async function textWith(
  before: string | undefined,
  tests: Subject[],
  { item, placing, marking }: Writing,
): Promise<string | Unreadable> {
  const { unit, hunted } = item;
  let whole = before;
  for (const test of tests) {
    const { name } = test;
    const text = hunted ? withRequirement(test, name, hunted.requirement) : test.text;
    const next = await withTest(whole, { name, text }, placing);
    if (typeof next !== 'string') return next;
    whole = next;
  }
  for (const test of marking ? tests : []) {
    const key = unit && hunted && test === item ? subjectKey(unit, hunted.fingerprint) : undefined;
    const next = await markedAs({ ...placing, text: whole! }, { name: test.name, runner: marking!.runner, key });
    if (typeof next !== 'string') return next;
    whole = next;
  }
  return whole!;
}

async function passAlone(sitting: Sitting, seat: Seat, tests: Subject[], writing: Writing): Promise<boolean> {
  for (const test of writing.marking ? tests : []) {
    const text = await textWith(undefined, [test], writing);
    if (typeof text !== 'string') return false;
    const [evidence] = await sitting.rerun(seat, [{ ...test, text }]);
    // Some runners count an expected failure among the skipped.
    if (evidence!.kind !== 'passed' && !evidence!.message.startsWith('it is skipped')) return false;
  }
  return true;
}

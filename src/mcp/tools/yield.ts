/** The result of `harden`, `hunt` and `answer_requests`. */

import { z } from 'zod';
import type { Project } from '../../core/project.ts';
import type { CheckResult } from '../../core/result.ts';
import type { HardenResult } from '../../jobs/harden.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import type { Exchange } from '../../jobs/waves.ts';
import type { Account } from '../../models/model.ts';
import { dollars } from '../../models/money.ts';
import { reproductionOf } from '../../reports/finding-rows.ts';
import { hardened } from '../../reports/harden-outcome.ts';
import { pathIn, sourceOf } from '../../reports/hunt-paths.ts';
import { locate } from '../../reports/located.ts';
import { plural } from '../../reports/words.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { finding, mutant, proposed, request, resultOf, setAside } from '../shapes.ts';
import type { ModelJob } from '../tool.ts';
import { asideOf, described, notesOf } from './check-tests.ts';
import { howToAnswer, listed } from './open-requests.ts';
import { CONFIRM, waitingAmong } from './proposed-tests.ts';

export const yielded = resultOf({
  setAside,
  requests: z.array(request).describe('They wait for your answers.'),
  findings: z.array(finding).describe('Tests that fail every time. Each may be a bug.'),
  tests: z.array(proposed).describe('Passing tests that wait for you to confirm them. None has been written.'),
  rejected: z.array(z.object({ name: z.string(), outcome: z.string(), reason: z.string() })),
  left: z.array(mutant).describe('The mutants that no test kills even now.'),
  assumptions: z.array(
    z.object({
      source: z.string(),
      text: z.string(),
      severity: z.string(),
      cell: z.string(),
      blindSpot: z.boolean().optional(),
    }),
  ),
});
export type Yield = z.output<typeof yielded>;

const ON_FINDINGS =
  'For each finding, either the code or the requirement is wrong, or the test misreads it: get_tests shows the test. Never bend it until it passes. Fix the code, and then accept_tests with its id keeps it as a test.';

export function hardenedSoFar(result: CheckResult): Yield {
  const left = locate(result.files).filter(({ verdict }) => verdict.status === 'Survived');
  return { summary: `${plural(left.length, 'survivor')}.`, partial: true, left: left.map(described), next: '' };
}

export async function hardenYield(project: Project, job: ModelJob, result: HardenResult): Promise<Yield> {
  const { before, rulings, model } = result;
  const waiting = await waitingAmong(
    project,
    rulings.map(({ proposal }) => proposal),
  );
  const left = hardened(result).left.map((located) => ({ ...described(located), reason: located.why }));
  const failureOf = (name: string): string => rulings.find(({ proposal }) => proposal.name === name)?.reason ?? '';
  const found = {
    setAside: asideOf(before.setAside),
    requests: model && listed(project, job, model.account.waiting),
    findings: waiting
      .filter(({ kind }) => kind === 'finding')
      .map(({ id, name }) => ({ id, name, failure: failureOf(name) })),
    tests: waiting.filter(({ kind }) => kind !== 'finding'),
    rejected: rejectedAmong(rulings),
    left,
  };
  const rest = model
    ? 'Write tests yourself for what is `left`, and call check_tests.'
    : 'For what is `left`, write tests yourself, or call harden with the mode example.';
  return {
    summary: before.emptyBecause
      ? `Nothing was judged. ${before.emptyBecause}`
      : `In ${before.scope}: ${tally(found)}, ${plural(left.length, 'mutant')} left.`,
    partial: result.stopped !== undefined || model?.account.failure !== undefined,
    ...found,
    notes: [...(model ? modelNotes(model.account, model.exchanges) : []), ...result.notes, ...notesOf(before)],
    next:
      nextStep(found, model?.account, left.length > 0 ? rest : undefined) ??
      (before.emptyBecause ? 'Call harden with `paths`, or with `all`.' : 'No survivor is left to write a test for.'),
  };
}

export async function huntYield(project: Project, job: ModelJob, result: HuntResult): Promise<Yield> {
  const { rulings, account, units, emptyBecause, untested } = result;
  const proposals = rulings.map(({ proposal }) => ({ ...proposal, file: pathIn(result, proposal.file) }));
  const assumptions = units.flatMap((unit) => unit.assumptions ?? []);
  const found = {
    requests: listed(project, job, account.waiting),
    findings: result.findings.map((one) => {
      const { id, name, failure, confidence, expected, actual, counterexample, waived, requirement, scene } = one;
      const cited = requirement && { requirement: requirement.text, source: sourceOf(result, requirement) };
      const reproduce = scene?.curl ?? scene?.command ?? reproductionOf(one);
      const unit = one.unit.name;
      return { id, name, unit, ...cited, confidence, failure, expected, actual, counterexample, reproduce, waived };
    }),
    tests: (await waitingAmong(project, proposals)).filter(({ kind }) => kind !== 'finding'),
    rejected: rejectedAmong(rulings),
    assumptions:
      assumptions.length === 0
        ? undefined
        : assumptions.map((one) => {
            const { text, severity, layer, direction, isBlindSpot: blindSpot } = one;
            return { source: sourceOf(result, one), text, severity, cell: `${layer} ${direction}`, blindSpot };
          }),
  };
  const gaps = [
    ...(untested.length > 0 && account.waiting.length === 0 && !result.until
      ? [`No test has run for: ${untested.join(', ')}.`]
      : []),
    ...result.leftOut.map(({ name, reason }) => `${name} was left out: ${reason}`),
    ...units.flatMap(({ name, passedOver }) =>
      Object.entries(passedOver).map(([mode, why]) => `${name} was not hunted in the mode ${mode}: ${why}`),
    ),
  ];
  const ran = `${plural(units.length, 'unit')}, ${plural(rulings.length, 'test')} tried`;
  const otherwise = result.until
    ? 'To have tests written against these assumptions, call hunt again without `until`.'
    : rulings.length === 0
      ? 'No test has run, so this says nothing of bugs. See `notes`, and call hunt with `paths` and `specs`.'
      : 'No test found a bug, which does not prove that there is none. Call check_tests before you finish.';
  return {
    summary: emptyBecause ? `Nothing was hunted. ${emptyBecause}` : `In ${result.scope}: ${ran}, ${tally(found)}.`,
    partial: result.stopped !== undefined || account.failure !== undefined,
    ...found,
    notes: [...modelNotes(account, result.exchanges), ...result.notes, ...gaps],
    next: nextStep(found, account) ?? otherwise,
  };
}

function rejectedAmong(rulings: Ruling[]): Yield['rejected'] {
  const rejected = rulings.filter(({ outcome }) => ['broken', 'flaky'].includes(outcome));
  if (rejected.length === 0) return undefined;
  return rejected.map(({ proposal: { name }, outcome, reason }) => ({ name, outcome, reason }));
}

function tally({ requests = [], findings = [], tests = [] }: Partial<Yield>): string {
  const open = requests.length > 0 ? [plural(requests.length, 'open request')] : [];
  return [...open, plural(findings.length, 'finding'), `${plural(tests.length, 'test')} to confirm`].join(', ');
}

function modelNotes({ model, asked, cost, failure, notes }: Account, exchanges: Exchange[]): string[] {
  const price = cost.isPriceKnown ? dollars(cost.usd) : 'an unknown price';
  return [
    ...(failure ? [`The model was not available: ${failure.cause}`] : []),
    ...(asked > 0 ? [`${model} gave ${plural(asked, 'answer')}, for ${price}.`] : []),
    ...notes,
    ...exchanges.flatMap(({ name, mode, reason }) => (reason ? `The answer for ${name} (${mode}): ${reason}` : [])),
  ];
}

function nextStep(found: Partial<Yield>, account: Account | undefined, last?: string): string | undefined {
  const { setAside: aside, requests = [], findings = [], tests = [] } = found;
  if (account?.failure) return `${account.failure.remedy} Then call answer_requests with no answers, to go on.`;
  // Writing a test now would change the project that the requests are about.
  if (requests.length > 0) return howToAnswer(requests);
  const steps = [
    aside && 'First mend the tests in `setAside`.',
    findings.some(({ waived }) => waived === undefined) && ON_FINDINGS,
    tests.length > 0 && CONFIRM,
    last,
  ];
  return steps.filter(Boolean).join(' ') || undefined;
}

/** Turns the tests that fail on a running program into findings, each with what it sent and what came back. */

import type { Finding } from '../../../core/finding.ts';
import { once } from '../../../core/once.ts';
import { steady } from '../../../hunt/outside/steady.ts';
import type { Exhibit } from '../../../hunt/triage/classifier.ts';
import { type Symptom, symptomOf } from '../../../hunt/triage/symptom.ts';
import { valuesOf } from '../../../hunt/triage/values.ts';
import { withoutTemplateText } from '../../../languages/javascript/syntax/templates.ts';
import type { Model } from '../../../models/model.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import { citationIn, newFinding } from '../triage/finding.ts';
import { classified, type Member, named } from '../triage/opinions.ts';
import type { Heard, Observed } from './hearing.ts';
import type { OutsideParty } from './party.ts';

const CRASH: Symptom = { kind: 'crash', error: undefined, stack: [], place: undefined };
const IMPORTS_PROJECT = /\b(?:from|import|require)[\s(]*['"]\.\.?\//;
const CLOCK = /\d[-:/]\d|\d{9}/;
const NO_RESET = 'the app was not reset between runs, so what other tests left in it may be the cause';

export interface Failing extends Heard {
  party: OutsideParty;
}

interface Accused extends Member {
  runs: Observed[];
  /** Tests that share it fail for one reason. */
  cause: string | undefined;
  /** What was compared, if that is the same in each run. */
  steadyValues: string[];
}

interface Terms {
  classifier?: Model;
  /** Whether each run in this mode began on the app's first state. */
  isFresh: (mode: string) => boolean;
  mask: (text: string) => string;
}

/** The most confident first. */
export async function triageOutside(failing: Failing[], terms: Terms): Promise<Finding[]> {
  const { classifier, mask } = terms;
  const byCause = new Map<unknown, Accused[]>();
  for (const one of failing.map((heard) => accuse(heard, terms))) once(byCause, one.cause ?? one, () => []).push(one);
  const merged = [...byCause.values()].map((group) =>
    group.toSorted(
      ({ finding: a }, { finding: b }) => b.confidence - a.confidence || a.test.text.length - b.test.text.length,
    ),
  );
  const findings: Finding[] = [];
  for (const { finding, members } of named(
    classifier ? await classified(merged, classifier, exhibitOf, gistOf) : merged,
  )) {
    const [run] = members[0]!.runs as [Observed];
    findings.push({ ...finding, scene: { ...(await run.scene(finding.id)), log: run.crash && mask(run.crash.log) } });
  }
  return findings;
}

function accuse({ party, ruling, runs }: Failing, { isFresh, mask }: Terms): Accused {
  const { mode, surface, ledger } = party;
  const { proposal } = ruling;
  const { notes } = ledger.testOf(proposal)!;
  const [first, ...others] = runs.map((run) => readingOf(run, proposal)) as [Reading, ...Reading[]];
  const facts = {
    ...citationIn(notes, surface.requirements),
    trespasses: IMPORTS_PROJECT.test(withoutTemplateText(proposal.text)) ? ["it imports the project's own code"] : [],
    symptom: first.symptom,
    reruns: others.map(({ symptom }) => symptom),
    ranUnit: true,
  };
  const finding = newFinding({ ruling, notes, unit: surface, mode }, facts);
  const { requirement, doubts } = finding;
  const values = first.values && { expected: mask(first.values.expected), actual: mask(first.values.actual) };
  const isSteady = others.every((other) => JSON.stringify(other.values) === JSON.stringify(first.values));
  const steadyValues = values && isSteady ? [`Expected: ${values.expected}`, `Actual: ${values.actual}`] : [];
  const { cause, crash } = runs[0]!;
  const about = crash ? ['crash'] : requirement && [surface.name, requirement.id, steadyValues];
  return {
    finding: { ...finding, ...values, doubts: isFresh(mode) ? doubts : [...doubts, NO_RESET] },
    suspect: { facade: { text: surface.text, neighbours: '' }, requirements: surface.requirements },
    runs,
    cause: cause === undefined || !about ? undefined : JSON.stringify([mode, cause, about]),
    steadyValues,
  };
}

interface Reading {
  symptom: Symptom;
  values?: ReturnType<typeof valuesOf>;
}

function readingOf({ crash, evidence }: Observed, test: Proposal): Reading {
  if (crash || evidence.kind !== 'failed') return { symptom: CRASH };
  const symptom = symptomOf(evidence.failure, test);
  const values = valuesOf(evidence.failure, symptom);
  // Of `assert.ok(condition, message)`, the message and the line say more.
  const isBare = values?.expected === 'true' && values.actual === 'false';
  return { symptom, values: isBare ? undefined : values };
}

function exhibitOf({ finding: { test, requirement, failure }, runs, steadyValues }: Accused): Exhibit {
  const { cause } = runs[0]!;
  const lines = [failure, ...steadyValues, ...(cause === undefined ? [] : [`At: ${cause}`])];
  return { test, requirement, failure: lines.map((line) => steady(line, test.file)).join('\n') };
}

/** What is the same in a later hunt too: four runs in a row may all show one minute. */
function gistOf({ finding: { test, requirement }, runs, steadyValues }: Accused): Exhibit {
  const values = steadyValues.some((line) => CLOCK.test(line)) ? [] : steadyValues;
  return { test, requirement, failure: steady([runs[0]!.cause, ...values].join('\n'), test.file) };
}

/** Makes a finding of one failing test, from the runs that the trial has made of it. */

import { join } from 'node:path';
import type { Finding } from '../../../core/finding.ts';
import type { Coverage, Failure } from '../../../core/run.ts';
import { hasLine } from '../../../core/source.ts';
import type { Targets } from '../../../engine/target.ts';
import { generatorFiles } from '../../../harden/generators.ts';
import type { Target } from '../../../hunt/target.ts';
import type { Trace } from '../../../hunt/triage/causes.ts';
import type { Facts } from '../../../hunt/triage/confidence.ts';
import { counterexampleOf } from '../../../hunt/triage/counterexample.ts';
import { symptomOf } from '../../../hunt/triage/symptom.ts';
import { withoutComments, withoutStrings, wordsIn, wordsUsedIn } from '../../../hunt/triage/text.ts';
import { trespassesOf } from '../../../hunt/triage/trespass.ts';
import { valuesOf } from '../../../hunt/triage/values.ts';
import { textOf } from '../../../project/source.ts';
import type { Setting } from '../../courts.ts';
import type { Suspect } from '../triage.ts';
import { citationIn, newFinding } from './finding.ts';

/** What is known of one failing test. A second look may add to it. */
export interface Case extends Facts, Trace {
  suspect: Suspect;
  failure: Failure;
  requirement: Facts['requirement'];
  /** Whether a run has shown `ranUnit`. */
  isRunKnown: boolean;
  plainTest?: Finding['plainTest'];
}

export function caseOf(suspect: Suspect, { project, findings }: Setting): Case {
  const { ruling, test, target, facade, style, requirements } = suspect;
  const { proposal, seen } = ruling;
  const [failure, ...reruns] = seen!.failures as [Failure, ...Failure[]];
  const symptom = symptomOf(failure, proposal);
  const [thrower] = symptom.stack;
  const isInUnit = symptom.stack.some(({ file, line }) => file === target.file && hasLine(target.lines, line));
  const ranUnit = isInUnit || ranIn(seen!.coverage, findings.targets, target);
  return {
    suspect,
    failure,
    symptom,
    ...citationIn(test.notes, requirements),
    values: valuesOf(failure, symptom),
    throwing: thrower && textOf(join(project.root, thrower.file)).split('\n')[thrower.line - 1],
    reruns: reruns.map((rerun) => symptomOf(rerun, proposal)),
    ranUnit: ranUnit ?? namesUnit(suspect),
    isRunKnown: ranUnit !== undefined,
    trespasses: trespassesOf(proposal, {
      shown: shownTo(suspect),
      importing: facade.importFrom(proposal.file, style),
      sample: style.sample,
      generators: generatorFiles(project),
      unit: { ...target, source: textOf(join(project.root, target.file)) },
    }),
  };
}

/** What the writer of a black-box test was given. An assumption is read from the code, and so is no part of it. */
export function shownTo({ facade, requirements }: Suspect): string {
  const written = requirements.filter(({ origin }) => origin !== 'inferred');
  return [facade.text, facade.neighbours, ...written.map(({ text }) => text)].join('\n');
}

/** Whether a run went into the unit. Nothing where its probes cannot tell. */
export function ranIn(coverage: Coverage | undefined, probed: Targets, { file, lines }: Target): boolean | undefined {
  const { lineSites } = probed.get(file)?.instrumented ?? {};
  const own = [...(lineSites ?? [])].flatMap(([line, sites]) => (hasLine(lines, line) ? sites : []));
  if (!coverage || own.length === 0) return undefined;
  const inTests = new Set([...(coverage.byTest ?? []).flatMap(({ sites }) => sites), ...coverage.onDisk]);
  if (own.some((site) => inTests.has(site))) return true;
  // A test may call the unit as its file loads, and so run more of it than the declaration.
  const isDeeper = (line: number): boolean => lines.some(({ first, last }) => first < line && line <= last);
  const mayHaveRun = [...lineSites!].some(
    ([line, sites]) => isDeeper(line) && sites.some((one) => coverage.switchable.has(one)),
  );
  return mayHaveRun || !coverage.byTest ? undefined : false;
}

/** For want of a run that tells: whether the test names the unit anywhere but in an import. */
function namesUnit({ ruling: { proposal }, target }: Suspect): boolean {
  const isPython = proposal.file.endsWith('.py');
  const code = withoutStrings(withoutComments(proposal.text, isPython), isPython);
  const isRenamed = /^(?:import|from) .*\bas\b|\bimport \w+ from\b|\b\w+ = require\(/m.test(
    code.replaceAll(/^.*\b(?:fc|st|assert)\b.*/gm, ''),
  );
  const used = wordsUsedIn(proposal);
  return isRenamed || [...wordsIn(target.name)].some((word) => used.has(word));
}

export function findingOf(one: Case): Finding {
  const { suspect, failure, values, plainTest } = one;
  const { ruling, test, target: unit, mode } = suspect;
  const finding = newFinding({ ruling, notes: test.notes, unit, mode }, one);
  return { ...finding, ...values, counterexample: counterexampleOf(failure), plainTest };
}

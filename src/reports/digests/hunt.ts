/** The digest of `hunt`. */

import type { Finding } from '../../core/finding.ts';
import { assessHunt, type HuntGate } from '../../jobs/hunt/gate.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import type { Digest, Remark } from '../digest.ts';
import { pathIn, sceneIn } from '../hunt-paths.ts';
import { gateOf, inTurns, nextSteps } from '../hunt-text.ts';
import { plural } from '../words.ts';
import { findingRemark, reproduction } from './findings.ts';
import { detail, fingerprint, stoppedNote } from './parts.ts';
import { ANSWER_THEM, requestRemarks, waitingHeadline } from './requests.ts';
import { deliveredRemark, dryRunHeadline, modelNotes, trialFigures } from './trial.ts';

export function huntDigest(result: HuntResult, gate: HuntGate | undefined): Digest {
  const { scope, units, rulings, findings, account, exchanges, quotes, until } = result;
  const open = findings.filter(({ waived }) => waived === undefined);
  const isWaiting = account.waiting.length > 0;
  // What would leave a gate undecided makes the report partial, with or without one.
  const gap = assessHunt(result, 1)?.gap;
  const blocking = new Set(gate?.blocking);
  const ranked = inTurns(open).toSorted((a, b) => Number(blocking.has(b)) - Number(blocking.has(a)));
  const waived = findings.length > open.length ? `, and ${findings.length - open.length} waived` : '';
  return {
    job: 'hunt',
    headline: headline(result, open, gap),
    figures: [
      { label: 'Scope', text: `${scope} (${plural(units.length, 'unit')})` },
      ...(rulings.length > 0 ? [{ label: 'Findings', text: `${open.length}${waived}` }] : []),
      ...trialFigures(rulings, result, exchanges.length > 0 ? account : undefined),
    ],
    gates: gate && !quotes ? [gateOf(gate)] : [],
    remarks: [
      ...ranked.map((finding) => remarkOn(finding, result, blocking.has(finding))),
      ...requestRemarks(account.waiting),
      ...rulings
        .filter(({ outcome }) => outcome === 'delivered')
        .map(({ proposal: { sentence, file }, unit }) => ({
          ...deliveredRemark({ sentence, file: pathIn(result, file) }, []),
          place: placeOfUnit(result, unit),
        })),
      ...assumptionRemarks(result),
    ],
    notes: [
      ...new Set([
        ...stoppedNote(result.stopped),
        ...modelNotes(account, exchanges),
        ...result.leftOut.map(({ name, reason }) => `${name} was not hunted: ${reason}`),
        ...units.flatMap(({ name, passedOver }) =>
          Object.values(passedOver).map((reason) => `${name} was passed over: ${reason}`),
        ),
        ...result.notes,
      ]),
    ],
    isPartial: Boolean(gap ?? quotes ?? until ?? account.failure),
    next: isWaiting ? [ANSWER_THEM] : quotes ? [] : nextSteps(result, open),
  };
}

function headline(result: HuntResult, open: Finding[], gap: string | undefined): string {
  const { emptyBecause, quotes, account, rulings } = result;
  if (emptyBecause !== undefined) return `Nothing to do. ${emptyBecause}`;
  if (quotes) return dryRunHeadline(quotes, account);
  if (account.waiting.length > 0) return waitingHeadline(account.waiting);
  const found = `${open.length > 0 ? plural(open.length, 'finding') : 'No finding'} from ${plural(rulings.length, 'test')}`;
  return `${rulings.length > 0 || open.length > 0 ? found : 'No test was run'}${gap ? `, and ${gap}` : ''}.`;
}

function remarkOn(finding: Finding, result: HuntResult, isBlocking: boolean): Remark {
  const { id, unit, requirement, alike } = finding;
  const remark = findingRemark({
    ...finding,
    unit: { ...unit, file: pathIn(result, unit.file) },
    line: result.units.find(({ file, name }) => file === unit.file && name === unit.name)?.line,
    requirement: requirement && { ...requirement, file: pathIn(result, requirement.file) },
    scene: sceneIn(result, finding),
  });
  const details = [...remark.details, ...detail('Also fails', alike.join('\n')), ...reproduction(id)];
  return { ...remark, level: isBlocking ? 'error' : 'warning', details };
}

/** Nothing when several units have that name. */
function placeOfUnit(result: HuntResult, name: string): Remark['place'] {
  const [unit, other] = result.units.filter((one) => one.name === name);
  return unit?.line && !other ? { file: pathIn(result, unit.file), line: unit.line } : undefined;
}

function assumptionRemarks(result: HuntResult): Remark[] {
  return result.units.flatMap(({ name, assumptions = [] }) =>
    assumptions.map(({ text, file, line, severity, isBlindSpot }): Remark => ({
      rule: 'assumption',
      level: 'note',
      fingerprint: fingerprint(name, text),
      title: `${name} takes for granted: ${text}`,
      place: { file: pathIn(result, file), line },
      details: detail('Severity', `${severity}${isBlindSpot ? ', and a blind spot of the tests' : ''}`),
    })),
  );
}

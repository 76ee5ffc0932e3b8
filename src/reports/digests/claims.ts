/** The digest of `claims`. */

import type { Claim, ClaimsResult } from '../../core/claims.ts';
import { assessClaims, type ClaimsAssessment } from '../../jobs/claims/gate.ts';
import { gateOf, groupsOf, nextSteps, tally } from '../claims-text.ts';
import type { Digest, Remark } from '../digest.ts';
import { plural } from '../words.ts';
import { detail, fingerprint, redGate, setAsideRemarks, skippedNotes, stoppedNote } from './parts.ts';

export function claimsDigest(result: ClaimsResult, { gate, isRed }: ClaimsAssessment): Digest {
  const { scope, claims, isStatic, emptyBecause } = result;
  const advertised = claims.filter((claim) => claim.advertised);
  const groups = groupsOf(result);
  const { gaps } = assessClaims(result, { failOnClaims: true }).gate!;
  const counts = `${plural(claims.length, 'public symbol')}${claims.length > 0 ? `: ${tally(groups, claims)}` : ''}.`;
  return {
    job: 'claims',
    headline: emptyBecause === undefined ? counts : `Nothing to judge. ${emptyBecause}`,
    figures: [
      { label: 'Scope', text: scope },
      ...(advertised.length > 0 ? [{ label: 'In the README', text: tally(groups, advertised) }] : []),
    ],
    gates: [...(gate ? [gateOf(gate, result)] : []), ...redGate(isRed)],
    remarks: [
      ...[...advertised, ...claims.filter((claim) => !claim.advertised)].flatMap((claim) => remarkOn(claim, isStatic)),
      ...setAsideRemarks(result.setAside),
    ],
    notes: [...stoppedNote(result.stopped), ...skippedNotes(result.skipped), ...result.notes],
    isPartial: isRed || gaps.length > 0,
    next: nextSteps(result),
  };
}

function remarkOn(claim: Claim, isStatic: boolean): Remark[] {
  const { file, line, name, advertised, reason } = claim;
  const fault = faultOf(claim, isStatic);
  if (!fault) return [];
  const [rule, words] = fault;
  return [
    {
      rule,
      level: rule === 'unjudged' ? 'note' : 'warning',
      fingerprint: fingerprint(name),
      title: `${name}${advertised ? ', which the README shows,' : ''} ${words}`,
      place: { file, line },
      details: detail('Reason', reason),
    },
  ];
}

function faultOf({ level, named }: Claim, isStatic: boolean): [Remark['rule'], string] | undefined {
  if (isStatic) return named ? undefined : ['unnamed-symbol', 'is named by no test'];
  if (level === 'untested') return ['untested-symbol', 'is run by no test'];
  if (level === 'unnoticed') return ['unnoticed-symbol', 'can be emptied, and the tests still pass'];
  return level === 'proven' ? undefined : ['unjudged', 'was not judged'];
}

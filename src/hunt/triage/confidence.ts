/** The factors of a finding's confidence, and the doubts that lower them. */

import { AUTHORITY, type Factors, type Finding, type Requirement } from '../../core/finding.ts';
import { isSameWay, type Symptom } from './symptom.ts';

/** Any one of them takes a finding below a gate of 0.8. */
const FIDELITY = { uncited: 0.7, trespass: 0.5, elsewhere: 0.5, unitNotRun: 0.25 };

export interface Facts {
  /** The ids that the test cites, and the first of them that exists. */
  cited: string[];
  requirement: Requirement | undefined;
  trespasses: string[];
  symptom: Symptom;
  reruns: Symptom[];
  ranUnit: boolean;
}

export function weigh(facts: Facts): Pick<Finding, 'factors' | 'confidence' | 'doubts'> {
  const { cited, requirement, trespasses, symptom, reruns, ranUnit } = facts;
  const citation = cited.length > 0 ? `it cites ${cited.join(', ')}, which does not exist` : 'it cites no requirement';
  const flaws: [number, string[]][] = [
    [FIDELITY.uncited, requirement ? [] : [citation]],
    [FIDELITY.trespass, trespasses],
    [FIDELITY.elsewhere, symptom.kind === 'unknown' ? ['it fails neither in an assertion nor inside the code'] : []],
    [FIDELITY.unitNotRun, ranUnit ? [] : ['it fails without running the unit']],
  ];
  const same = reruns.filter((rerun) => isSameWay(rerun, symptom)).length;
  const factors = {
    reproduction: productOf([same / Math.max(1, reruns.length)]),
    fidelity: productOf(flaws.map(([factor, doubts]) => (doubts.length > 0 ? factor : 1))),
    classifier: 1,
    authority: AUTHORITY[requirement?.origin ?? 'inferred'],
  };
  const doubts = [
    ...(factors.reproduction < 1 ? [`it failed in the same way in ${same} of ${reruns.length} reruns`] : []),
    ...flaws.flatMap(([, phrases]) => phrases),
    ...(requirement?.origin === 'inferred' ? ['its requirement was inferred from the code'] : []),
  ];
  return { factors, confidence: confidenceOf(factors), doubts };
}

export function confidenceOf({ reproduction, fidelity, classifier, authority }: Factors): number {
  return productOf([reproduction, fidelity, classifier, authority]);
}

/** Rounded, so that no error of floating point keeps it from a gate. */
function productOf(factors: number[]): number {
  return Math.round(factors.reduce((product, factor) => product * factor, 1e6)) / 1e6;
}

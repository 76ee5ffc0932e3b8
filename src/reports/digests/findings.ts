/** The remark on a test that fails on the present code, whether it is fresh, waits for review or is in the log. */

import type { Finding } from '../../core/finding.ts';
import type { Remark } from '../digest.ts';
import { figure, reproductionOf } from '../finding-rows.ts';
import { sceneRows } from '../hunt-scene.ts';
import { PLAIN } from '../style.ts';
import { detail } from './parts.ts';

type Shown = 'unit' | 'requirement' | 'failure' | 'expected' | 'actual' | 'counterexample' | 'confidence' | 'doubts';

/** Its paths are relative to the folder where the command ran. `line` is where its unit starts. */
type Facts = Pick<Finding, 'id' | 'sentence'> & Partial<Pick<Finding, Shown | 'scene'>> & { line?: number };

export function findingRemark(facts: Facts): Remark {
  const { id, sentence, unit, requirement, failure, expected, actual, confidence, doubts = [], scene } = facts;
  const cited = requirement && `${requirement.file}:${requirement.line}: ${requirement.text}`;
  return {
    rule: 'finding',
    level: 'warning',
    fingerprint: id,
    title: unit ? `${unit.name} fails the test: ${sentence}` : sentence,
    place: placeOf(facts),
    details: [
      ...detail('Violates', cited),
      ...detail('Under', requirement?.context),
      ...detail('Input', facts.counterexample, 'text'),
      ...(expected === undefined
        ? detail('Failure', failure, 'text')
        : [...detail('Expected', expected, 'text'), ...detail('Actual', actual, 'text')]),
      ...sceneRows(scene, PLAIN).flatMap(([label, text]) => detail(label, text, 'text')),
      ...detail('Confidence', confidence === undefined ? undefined : [figure(confidence), ...doubts].join('; ')),
    ],
  };
}

export function reproduction(id: string): Remark['details'] {
  return detail('Reproduce', reproductionOf({ id }), 'sh');
}

/** A part of a running program may have no file, and its requirement may be at an address. */
function placeOf({ unit, requirement, line }: Facts): Remark['place'] {
  const cited = requirement && isFile(requirement.file) ? requirement : undefined;
  const at = cited && { file: cited.file, line: Math.max(1, cited.line) };
  if (!unit || !isFile(unit.file)) return at;
  return { file: unit.file, line: line ?? (at?.file === unit.file ? at.line : 1) };
}

function isFile(name: string): boolean {
  return name !== '' && !/(?:^|\/)https?:\//.test(name);
}

/** What every finding has, whether its test ran a function or a whole program. */

import type { Finding, Requirement } from '../../../core/finding.ts';
import { tagIn } from '../../../core/grid.ts';
import { type Facts, weigh } from '../../../hunt/triage/confidence.ts';
import { failureIn, type Ruling } from '../../../trial/proposal.ts';

/** `notes` are the comments above the test. */
export function citationIn(notes: string, requirements: Requirement[]): Pick<Facts, 'cited' | 'requirement'> {
  const cited = [...new Set(tagIn(notes).requirements)];
  return { cited, requirement: cited.map((id) => requirements.find((one) => one.id === id)).find(Boolean) };
}

interface Origin extends Pick<Finding, 'unit' | 'mode'> {
  ruling: Ruling;
  notes: string;
}

/** It has no id yet, and none that are alike. */
export function newFinding({ ruling, notes, unit, mode }: Origin, facts: Facts): Finding {
  const { name, sentence, file, text } = ruling.proposal;
  const { layer, direction } = tagIn(notes);
  return {
    id: '',
    name,
    sentence,
    unit: { file: unit.file, name: unit.name },
    mode,
    layer,
    direction,
    requirement: facts.requirement,
    class: 'unclassified',
    ...weigh(facts),
    failure: failureIn(ruling),
    test: { file, text },
    alike: [],
  };
}

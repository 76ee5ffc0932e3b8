/** The JSON report of `review`. */

import type { ReviewResult } from '../jobs/review.ts';
import type { Item } from '../store/proposals.ts';
import { requirementJson } from './finding-rows.ts';
import { printJson } from './plain.ts';
import type { HuntedFields, ReviewReport } from './shapes/review.ts';
import { VERSIONS } from './versions.ts';

export function reviewJson({ deeds, waiting, running, notes }: ReviewResult): string {
  return printJson({
    testbite: VERSIONS,
    done: deeds.map(
      ({ item: { id, kind, name, file }, action, outcome, reason, remedy, finding, companions, seen }) => {
        return { id, action, kind, name, file, outcome, reason, remedy, finding, companions, ...seen };
      },
    ),
    waiting: waiting.map(
      ({
        id,
        kind,
        name,
        file,
        sentence,
        text,
        mutants,
        failure,
        outdated,
        attempt,
        unit,
        hunted,
        outside,
        settled,
      }) => {
        const kills = (kind === 'delivered' ? mutants : []).map(({ id, file, line, column, original, replacement }) => {
          return { id, file, line, column, original, replacement };
        });
        return {
          id,
          kind,
          name,
          file,
          sentence,
          text,
          kills,
          failure,
          outdated,
          edit: attempt,
          unit,
          mode: outside?.mode,
          settled,
          ...(hunted && huntedJson(hunted)),
        };
      },
    ),
    running: running.length > 0 ? running : undefined,
    notes,
  } satisfies ReviewReport);
}

function huntedJson(hunted: NonNullable<Item['hunted']>): HuntedFields {
  const { requirement, expected, actual, counterexample, confidence, doubts, plainTest, alike, isLapsed } = hunted;
  const facts = { expected, actual, counterexample, confidence, doubts, plainTest, alike, scene: hunted.scene };
  return { requirement: requirementJson(requirement), ...facts, lapsed: isLapsed || undefined };
}

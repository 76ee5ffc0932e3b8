/** The cells that matter for each kind of code, the weightiest first. */

import { type Direction, idOf, type Layer } from '../core/grid.ts';
import type { Kind, Need } from '../core/matrix.ts';

const NEEDS: Record<Kind, [Layer, Direction, why: string, what: string][]> = {
  pure: [
    ['L1', 'D1', 'Its result is all that it promises.', 'Assert the exact result for a typical input of each sort.'],
    ['L2', 'D1', 'Mistakes of one gather at limits.', 'Try each limit and one step past it, zero, and empty input.'],
    [
      'L4',
      'D1',
      'Callers pass what its author never thought of.',
      'Pass malformed, missing and extreme values, and assert the error or the result.',
    ],
    [
      'L3',
      'D1',
      'Examples miss what a rule over all inputs catches.',
      'Assert an invariant, such as a round trip or a bound, over many inputs.',
    ],
    ['L9', 'D10', 'Callers go on using what they passed in.', 'Assert that the arguments are the same after the call.'],
  ],
  stateful: [
    [
      'L5',
      'D2',
      'A result depends on the calls before it.',
      'Reach each state, and assert what every call does there.',
    ],
    ['L4', 'D2', 'Callers do not keep to the expected order.', 'Call it too early, twice, and after the end.'],
    [
      'L9',
      'D10',
      'A failed call can leave half a change behind.',
      'Assert that a refused call changes nothing, and that instances share nothing.',
    ],
    [
      'L2',
      'D3',
      'Empty and full are states of their own.',
      'Use it with no item, with one, at its capacity and one past it.',
    ],
  ],
  async: [
    [
      'L8',
      'D6',
      'Another call can run at every wait.',
      'Start two calls at once, let them finish in either order, and assert both results.',
    ],
    [
      'L4',
      'D4',
      'A failure that nobody awaits is lost.',
      'Make what it waits for fail, and assert what the caller gets.',
    ],
    ['L8', 'D4', 'What it waits for may never answer.', 'With a fake clock, let the answer come late or never.'],
    [
      'L9',
      'D5',
      'Timers and tasks can outlive the call.',
      'Assert that nothing is left running after success or failure.',
    ],
  ],
  file: [
    [
      'L4b',
      'D4',
      'A file can be missing or unreadable.',
      'Point it at a missing file and at a folder, and assert the fallback or the error.',
    ],
    ['L4', 'D1', 'A file can hold anything.', 'Give it empty, cut-off and wrongly encoded content.'],
    [
      'L9',
      'D5',
      'A failure can leave a handle open or a file half written.',
      'Fail it midway, and assert what is left on disk.',
    ],
    ['L4', 'D8', 'A name can lead outside its folder.', 'Pass "..", an absolute path and a link.'],
  ],
  external: [
    [
      'L4b',
      'D4',
      'The other system will be down some day.',
      'Make the call fail, and assert the fallback or the error.',
    ],
    [
      'L6',
      'D7',
      'Both sides have to agree on the request and the answer.',
      'Assert the exact request, and the result for a realistic answer.',
    ],
    [
      'L4',
      'D7',
      'An answer can arrive in another shape.',
      'Answer with a missing field, a wrong type and an empty body.',
    ],
    ['L8', 'D4', 'What it waits for may never answer.', 'With a fake clock, let the answer come late or never.'],
    ['L7', 'D4', 'Recovery can fail too.', 'Fail the call and then its retry or fallback, and assert the outcome.'],
  ],
};

/** The kinds take turns, so that a short list has something of each. A cell comes once. */
export function needsOf(kinds: Kind[]): Need[] {
  const ranked = kinds.flatMap((kind) =>
    NEEDS[kind].map(([layer, direction, why, what], rank) => ({ rank, need: { layer, direction, kind, why, what } })),
  );
  const needs = ranked.toSorted((a, b) => a.rank - b.rank).map(({ need }) => need);
  return needs.filter((need, at) => needs.findIndex((other) => idOf(other) === idOf(need)) === at);
}

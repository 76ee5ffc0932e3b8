/** A template for each layer: what a skeleton is called, and the hint on what to write in it. */

import { type Cell, DIRECTIONS, idOf, type Layer, LAYERS } from '../core/grid.ts';
import type { Kind, Skeleton } from '../core/matrix.ts';
import { needsOf } from './needs.ts';
import { USUAL_DIRECTION } from './words.ts';

/** A public function, as a template needs it. */
export interface Callable {
  name: string;
  /** Absent when they are not known, as for a Python lambda. */
  parameters?: string[];
  /** Set for what is used as a property, and never called by name. */
  accessor?: 'getter' | 'setter' | 'deleter';
  kinds: Kind[];
}

export interface Sketch extends Skeleton {
  hint: string;
}

interface Words {
  /** As `add(a, b)`. */
  call: string;
  /** As `a and b`. */
  inputs: string;
}

const TEMPLATES: Record<Layer, (words: Words) => string> = {
  L0: ({ call }) => `Call ${call} in the simplest way that is valid, and assert what sort of thing comes back.`,
  L1: ({ call }) => `Take one promise from the documentation of ${call}, and assert it with exact values.`,
  L2: ({ call, inputs }) => `Call ${call} with ${inputs} at a limit, and then one step past it.`,
  L3: ({ call, inputs }) => `State a rule that ${call} always keeps, and check it for many values of ${inputs}.`,
  L4: ({ call, inputs }) => `List what ${call} takes for granted about ${inputs}, and break one such assumption.`,
  L4b: ({ call }) => `Take away what ${call} tries first, and assert what it does in its place.`,
  L5: ({ call }) => `Make the calls that lead to each state, and assert what ${call} does there.`,
  L6: ({ call }) =>
    `Run ${call} together with a part that feeds it or uses its result, and assert the outcome of both.`,
  L7: ({ call }) => `Give ${call} two faults at once, each of which it handles alone, and assert the outcome.`,
  L8: ({ call }) => `Change the order or the timing of calls to ${call}, and assert what has to stay the same.`,
  L9: ({ call, inputs }) => `Assert what ${call} must never do, such as change ${inputs} or leave something behind.`,
};

/** With `layers`, one cell for each: in the direction that matters for this kind of code, or else the usual one. */
export function cellsFor({ kinds }: Callable, layers?: Layer[]): Cell[] {
  const needs = needsOf(kinds);
  return (
    layers?.map(
      (layer) => needs.find((need) => need.layer === layer) ?? { layer, direction: USUAL_DIRECTION[layer] },
    ) ?? needs.slice(0, 5)
  );
}

function wordsFor({ name, parameters, accessor }: Callable): Words {
  const callee = name.replace(/^(.*)\.constructor$/, 'new $1').replace(/\.__init__$/, '');
  const call = accessor
    ? `the ${accessor} ${name.replace(` (${accessor})`, '')}`
    : `${callee}(${parameters?.join(', ') ?? '...'})`;
  const inputs = parameters ? new Intl.ListFormat('en-GB').format(parameters) : 'its arguments';
  return { call, inputs: inputs || 'the state that it reads' };
}

export function sketchOf(callable: Callable, { layer, direction }: Cell): Sketch {
  const { name, kinds } = callable;
  const need = needsOf(kinds).find((one) => idOf(one) === idOf({ layer, direction }));
  return {
    symbol: name,
    layer,
    direction,
    title: `${name}: ${LAYERS[layer].name}, ${DIRECTIONS[direction].name}`,
    // The templates are worded for pure code.
    hint: [TEMPLATES[layer](wordsFor(callable)), need?.kind === 'pure' ? '' : need?.what].filter(Boolean).join(' '),
  };
}

/** The comments of a skeleton, less their marks. No line break or control character of a name survives in them. */
export function commentsOf({ layer, direction, hint }: Sketch, width: number): { tag: string; hint: string[] } {
  const line = hint.replaceAll(/[\s\p{Cc}]+/gu, ' ');
  return {
    tag: `testbite: layer ${layer}, direction ${direction}`,
    hint: line.match(new RegExp(String.raw`\S.{0,${width - 1}}(?= |$)|\S+`, 'gu'))!,
  };
}

export const HEADER = 'Skeletons by `testbite scaffold`. Fill one in, then take off its skip.';

/** The grid on which tests are placed: what they examine, and what they vary. */

export const LAYERS = {
  L0: { name: 'smoke', examines: 'that it loads and runs' },
  L1: { name: 'contract', examines: 'the promised result' },
  L2: { name: 'boundary', examines: 'limits, and one step past them' },
  L3: { name: 'property', examines: 'invariants over all inputs' },
  L4: { name: 'adversarial', examines: 'broken assumptions' },
  L4b: { name: 'fallback', examines: 'the path taken when the first choice is gone' },
  L5: { name: 'state', examines: 'reachable states' },
  L6: { name: 'cross-system', examines: 'two parts together' },
  L7: { name: 'compositional', examines: 'two faults at once' },
  L8: { name: 'temporal', examines: 'order and time' },
  L9: { name: 'negative space', examines: 'what must not happen' },
} as const;
export type Layer = keyof typeof LAYERS;

export const DIRECTIONS = {
  D1: { name: 'range', varies: 'values' },
  D2: { name: 'state', varies: 'transitions' },
  D3: { name: 'scale', varies: 'size and count' },
  D4: { name: 'error handling', varies: 'failures' },
  D5: { name: 'resource', varies: 'handles, memory and clean-up' },
  D6: { name: 'concurrency', varies: 'overlap' },
  D7: { name: 'contract', varies: 'types and interfaces' },
  D8: { name: 'security', varies: 'who may do what' },
  D9: { name: 'performance', varies: 'growth of cost' },
  D10: { name: 'negative', varies: 'forbidden effects' },
} as const;
export type Direction = keyof typeof DIRECTIONS;

export interface Cell {
  layer: Layer;
  direction: Direction;
}

export interface Tag extends Partial<Cell> {
  /** As written, whether or not they exist. The first is the main one. */
  requirements: string[];
}

/** Reads `testbite: requirement R3, layer L4, direction D1` from the comments of a test. Any part may be missing. */
export function tagIn(notes: string): Tag {
  const line = [...notes.matchAll(/\btestbite:(.*)/gi)].map(([, rest]) => rest).join(' ');
  const among = <Key extends string>(table: Record<Key, unknown>): Key | undefined =>
    (Object.keys(table) as Key[]).find((key) => new RegExp(`\\b${key}\\b`, 'i').test(line));
  const requirements = line.toUpperCase().match(/\b[RA]\d+\b/g) ?? [];
  return { requirements, layer: among(LAYERS), direction: among(DIRECTIONS) };
}

/** A test file whose tags keep their cells, and lose the numbers of requirements, which last only for one hunt. */
export function withoutCitations(text: string): string {
  const tags = /^([ \t]*(?:\/\/|#|\/?\*|"""|''').*?\btestbite:)(.*)(\r?\n)?/gim;
  return text.replaceAll(tags, (_line, lead: string, tag: string, end = '') => {
    const rest = tag.replaceAll(/(?:\brequirements?:? +)?\b[RA]\d+\b(?: *(?:,|and\b))? */gi, '').replace(/[, ]+$/, '');
    const isBare = /^\s*(?:(?:\/\/|#|\*)\s*testbite:|\/\*+\s*testbite:\s*\*\/|("{3}|'{3})testbite:\s*\1)$/i.test(
      lead + rest,
    );
    return isBare ? '' : `${lead}${rest}${end}`;
  });
}

/** As `L4 D1`. Equal cells have equal ids. */
export function idOf({ layer, direction }: Cell): string {
  return `${layer} ${direction}`;
}

/** By its id, number or name: `L4b`, `4b`, `fallback` or `L4b_fallback`. */
export function layerNamed(text: string): Layer | undefined {
  return keyNamed(LAYERS, text);
}

/** By its id, number or name: `D4`, `4`, `error handling` or `error_handling`. */
export function directionNamed(text: string): Direction | undefined {
  return keyNamed(DIRECTIONS, text);
}

function keyNamed<Key extends string>(table: Record<Key, { name: string }>, text: string): Key | undefined {
  const bare = (words: string): string => words.toLowerCase().replaceAll(/[\s_:-]/g, '');
  return (Object.keys(table) as Key[]).find((key) => {
    const { name } = table[key];
    return [key, key.slice(1), name, key + name].map(bare).includes(bare(text));
  });
}

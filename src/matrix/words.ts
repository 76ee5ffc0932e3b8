/** What the plain words of a test's name suggest about its place. The first row that fits counts. */

import type { Direction, Layer } from '../core/grid.ts';

const LAYER_WORDS: [Layer, RegExp][] = [
  ['L4b', /\b(?:fall ?backs?|falls? back|falling back|failover|degrad\w+)\b/],
  ['L7', /\b(?:compositional|(?:two|both|double|multiple) (?:faults?|failures|fail))\b/],
  [
    'L8',
    /\b(?:temporal|concurren\w+|simultaneous\w*|race|races|in parallel|time ?outs?|times out|expir\w+|ttl|debounc\w+|throttl\w+|out of order)\b/,
  ],
  [
    'L9',
    /\b(?:negative space|(?:not|never|doesnt|without) (?:mutat|modif|chang|leak|call|touch|writ|expos)\w*|no side effects?|must not|untouched)\b/,
  ],
  [
    'L2',
    /\b(?:boundary|boundaries|edge cases?|limits?|off by one|empty|zero|maximum|minimum|overflows?|out of (?:range|bounds))\b/,
  ],
  [
    'L3',
    /\b(?:property based|invariants?|idempoten\w+|commutative|associative|round ?trips?|for (?:all|any|every) inputs?)\b/,
  ],
  ['L4', /\b(?:adversarial|malformed|malicious|invalid|corrupt\w*|hostile|injection|traversal|fuzz\w*|garbage)\b/],
  ['L5', /\b(?:state machine|transitions?|life ?cycle)\b/],
  ['L6', /\b(?:cross system|integration|end to end|e2e)\b/],
  ['L0', /\b(?:smoke|sanity|importable|without crashing|(?:not|doesnt|never) (?:throw|raise|crash)s?)\b/],
  ['L1', /\b(?:contract|happy path|returns)\b/],
];

const DIRECTION_WORDS: [Direction, RegExp][] = [
  ['D6', /\b(?:concurren\w+|simultaneous\w*|race|races|in parallel|thread ?safe\w*|deadlocks?)\b/],
  ['D8', /\b(?:security|unauthori[sz]ed|permissions?|injection|traversal|xss|csrf|privileges?)\b/],
  ['D9', /\b(?:performance|(?:linear|quadratic|constant) time)\b/],
  ['D5', /\b(?:leaks?|clean ?up|cleans up|releases|disposes|file handles?)\b/],
  ['D4', /(?<!\b(?:not|doesnt|never|no|without) )\b(?:throws?|raises?|rejects|errors?|exceptions?|fails|failures?)\b/],
  ['D3', /\b(?:huge|very (?:large|long)|large (?:inputs?|lists?|arrays?|files?)|thousands?|millions?)\b/],
  ['D7', /\b(?:wrong types?|type checks?|interface)\b/],
];

/** For a test that tells only one of the two. */
export const USUAL_DIRECTION: Record<Layer, Direction> = {
  L0: 'D7',
  L1: 'D1',
  L2: 'D1',
  L3: 'D1',
  L4: 'D1',
  L4b: 'D4',
  L5: 'D2',
  L6: 'D7',
  L7: 'D4',
  L8: 'D2',
  L9: 'D10',
};
export const USUAL_LAYER: Record<Direction, Layer> = {
  D1: 'L1',
  D2: 'L5',
  D3: 'L2',
  D4: 'L1',
  D5: 'L9',
  D6: 'L8',
  D7: 'L1',
  D8: 'L4',
  D9: 'L3',
  D10: 'L9',
};

export function suggestedBy(title: string): { layer?: Layer; direction?: Direction } {
  const words = title
    .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replaceAll(/['’]/g, '')
    .replaceAll(/[^\p{L}\d]+/gu, ' ');
  return {
    layer: LAYER_WORDS.find(([, pattern]) => pattern.test(words))?.[0],
    direction: DIRECTION_WORDS.find(([, pattern]) => pattern.test(words))?.[0],
  };
}

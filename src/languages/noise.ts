/** The filters for mutants that a test could kill, but that nobody would write a test for. */

const WHY = {
  'api-docs': 'it only shows in the OpenAPI document',
  'assert-message': 'only a developer reads it, and only after a bug',
  'capacity-hint': 'a cache or buffer that holds one more does the same work',
  'comparator-size': 'sorting reads only the sign',
  'constant-dependencies': 'a constant in the list never reruns the hook',
  'exhaustiveness-check': 'the types say that nothing reaches it',
  'help-text': 'it documents an option',
  metadata: 'it describes the code to people and tools',
  'prototype-repair': 'it matters only in code compiled to ES5',
  'stack-trace': 'it only chooses which frames are shown',
  'utf8-argument': 'UTF-8 is the default wherever tests usually run',
  'version-guard': 'the tests run under one version of Python',
  'wait-length': 'a slightly longer wait does the same work',
};

export type Noise = keyof typeof WHY;

/** Each starts with the name under which the docs list its filter. */
export const NOISE_REASONS = Object.fromEntries(
  Object.entries(WHY).map(([name, why]) => [name, `${name}: ${why}`]),
) as Record<Noise, string>;

/** Random programs from templates. */

import fc from 'fast-check';

const MOST_HOLES = 4;

/** One of the templates, with a part in place of each `hole`. */
export function filled(templates: string[], part: fc.Arbitrary<string>, hole = '$'): fc.Arbitrary<string> {
  return fc
    .tuple(fc.constantFrom(...templates), fc.array(part, { minLength: MOST_HOLES, maxLength: MOST_HOLES }))
    .map(([template, parts]) => template.replaceAll(hole, () => parts.pop()!));
}

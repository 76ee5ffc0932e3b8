/** Keeps code that a file only quotes, such as a test's fixture, from being taken for its own. */

import { descendants, tryParse } from './parser.ts';

/** Less the text of its template literals. One that does not parse as JavaScript or TypeScript stays whole. */
export function withoutTemplateText(text: string): string {
  const parsed = tryParse(text, { lang: 'tsx', sourceType: 'module' });
  const parts = parsed ? descendants(parsed.program).filter(({ type }) => type === 'TemplateElement') : [];
  return parts
    .toSorted((a, b) => b.start - a.start)
    .reduce((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
}

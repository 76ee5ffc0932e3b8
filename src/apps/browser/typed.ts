/** Masks a password where a browser has it on its own, with no name beside it to tell it from a common word. */

import { literally } from '../../core/pattern.ts';
import type { SecretField } from '../../project/app.ts';

/** As the whole text, between quotes, or as the value of a field in an accessibility tree. */
export function maskingTyped(secrets: SecretField[], mask: (text: string) => string): (text: string) => string {
  const common = secrets
    .filter(({ isCommon }) => isCommon)
    .map(({ value, variable }) => {
      const word = literally(value);
      const typed = String.raw`(?<![^])${word}(?![^])|(?<=(?:[fF]ill|[tT]ype|[sS]equentially)[( ]"|value=")${word}(?=")|(?<=- textbox.*: "?)${word}(?="?$)`;
      return { pattern: new RegExp(`(?=${word})(?:${typed})`, 'gm'), variable };
    });
  return (text) =>
    common.reduce((left, { pattern, variable }) => left.replaceAll(pattern, () => `$${variable}`), mask(text));
}

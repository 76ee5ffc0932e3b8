/** The stretches of a file that comments disable, found without a parser. */

import { digestOf } from '../core/digest.ts';

const OPENS = /(?:\/\/|\/\*|#)\s?(?:testbite|Stryker) disable\b(?! next-line)|#\s*pragma:.*\bno mutate[:\s]+start\b/;
const CLOSES = /(?:\/\/|\/\*|#)\s?(?:testbite|Stryker) restore\b(?! next-line)|#\s*pragma:.*\bno mutate[:\s]+end\b/;

export interface Stretch {
  /** Stays when the comment moves, and holds nothing of its text. */
  key: string;
  /** That of the comment which opens it. */
  line: number;
  /** All that follows, up to and with the comment that closes it. */
  text: string;
}

export function disabledIn(text: string): Stretch[] {
  if (!OPENS.test(text)) return [];
  const lines = text.split('\n').map((line) => line.trim());
  const seen = new Map<string, number>();
  return lines.flatMap((line, at) => {
    if (!OPENS.test(line)) return [];
    seen.set(line, (seen.get(line) ?? 0) + 1);
    const rest = lines.slice(at + 1);
    const end = rest.findIndex((other) => CLOSES.test(other));
    const covered = end === -1 ? rest : rest.slice(0, end + 1);
    return { key: `${digestOf(line).slice(0, 8)} ${seen.get(line)}`, line: at + 1, text: covered.join('') };
  });
}

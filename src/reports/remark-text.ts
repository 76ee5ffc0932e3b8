/** A remark as lines of plain text, of a bounded length. */

import type { Remark } from './digest.ts';
import { messageLines, visible } from './plain.ts';
import { indent } from './style.ts';
import { cutTo } from './words.ts';

const MOST_LINES = 20;
const MAX_LENGTH = 4000;

export function detailLines(text: string): string[] {
  const lines = messageLines(text);
  if (lines.length <= MOST_LINES) return lines;
  return [...lines.slice(0, MOST_LINES - 1), `… ${lines.length - MOST_LINES + 1} more lines`];
}

export function remarkText({ title, details }: Remark): string {
  const body = details.flatMap(({ label, text, language }) => {
    const lines = detailLines(text);
    if (language === 'diff') return lines;
    return lines.length === 1 ? [`${label}: ${lines[0]}`] : [`${label}:`, ...indent(lines)];
  });
  return shortened([visible(title), ...body].join('\n'));
}

export function shortened(text: string): string {
  return cutTo(text, MAX_LENGTH);
}

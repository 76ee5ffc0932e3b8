/** How a text report looks: its colours, and how much of a long list it shows. */

import { joinLines } from './plain.ts';

export interface TextOptions {
  color: boolean;
  /** Hide nothing. */
  verbose: boolean;
}

const CODES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

export type Tint = keyof typeof CODES;

export const GATE_TINTS = { passed: 'green', failed: 'red', undecided: 'yellow', deferred: 'yellow' } as const;

export function paint(tint: Tint, text: string, { color }: TextOptions): string {
  const [on, off] = CODES[tint];
  return color ? `\u001B[${on}m${text}\u001B[${off}m` : text;
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

/** Nothing at all when there is no body. */
export function section(title: string, body: string[], options: TextOptions): string[] {
  return body.length === 0 ? [] : [paint('bold', title, options), ...indent(body)];
}

/** Puts an empty line between those blocks that hold anything. */
export function spaced(blocks: string[][]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ['', ...block]));
}

export function page(blocks: string[][]): string {
  return joinLines(spaced(blocks));
}

export function capped<T>(items: T[], limit: number, { verbose }: TextOptions): T[] {
  return verbose ? items : items.slice(0, limit);
}

/** The line that owns up to what was left out, if anything was. */
export function hiddenNote(count: number, options: TextOptions, where = ''): string[] {
  return count === 0 ? [] : [paint('dim', `… and ${count} more${where} (--verbose shows all)`, options)];
}

/** For phrases of the text report that stand anywhere else. */
export const PLAIN: TextOptions = { color: false, verbose: false };

/** A digest's remarks as the workflow commands with which GitHub Actions annotates lines. */

import type { Digest, Remark } from './digest.ts';
import { joinLines, visible } from './plain.ts';
import { remarkText } from './remark-text.ts';
import { RULES } from './rules.ts';
import { plural } from './words.ts';

/** Of each level, GitHub shows no more for one step. */
const MOST = 10;

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** The digest's paths lead from the repository's root. */
export function annotationsOf({ remarks }: Digest): string {
  const telling = remarks.filter(({ isMinor }) => !isMinor);
  const shown = Object.keys(COMMANDS).flatMap((level) => telling.filter((one) => one.level === level).slice(0, MOST));
  const left = telling.length - shown.length;
  const cut = left > 0 ? [`${plural(left, 'more remark')} got no annotation: GitHub shows ${MOST} of each level.`] : [];
  return [...shown.map(commandOf), ...cut].map((line) => `${line}\n`).join('');
}

function commandOf(remark: Remark): string {
  const { file, line, column, endLine, endColumn } = remark.place ?? {};
  const columns = (endLine ?? line) === line && { col: column, endColumn };
  const properties = Object.entries({
    file,
    line,
    endLine,
    ...columns,
    title: `testbite: ${RULES[remark.rule].heading}`,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${visible(escaped(String(value), /[%\r\n:,]/g))}`);
  const message = inert(remarkText(remark));
  return `::${COMMANDS[remark.level]} ${inert(properties.join(','))}::${escaped(message, /[%\r\n]/g)}`;
}

/** The runner prints the message to its log, where it has to stay text too. */
function inert(text: string): string {
  return joinLines(text.split('\n')).trimEnd();
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}

/** Splits a long code example into its cases, each with the earlier lines that it needs. */

import { identifiersOf } from './inline.ts';
import type { Line } from './lines.ts';

export interface Case extends Line {
  /** The earlier cases that make or change the variables that it uses. */
  setup: string[];
}

/** For each variable, the cases that have led to its value. */
export type Variables = Map<string, Line[]>;

const MOST_LINES_UNSPLIT = 6;
const MOST_STEPS = 8;
const PROMPT = /^(?:>>>|\.\.\.)(?: |$)/;
const IMPORT =
  /^(?:import\b|from \S+ import\b|['"]use strict|(?:const|let|var) [^=]{1,200}= ?require\([^()]*\)[\w.]*;?$)/;
const COMMENT = /^(?:\/\/|#|\/\*)/;
const RESULT = /(?:\/\/|#) ?(?:=>|->|→|output|returns?|throws)/i;
const LITERAL = /"(?:\\.|[^"\\]){0,200}"|'(?:\\.|[^'\\]){0,200}'|(?:\/\/|#).*/g;
const DECLARATION =
  /^(?:(?:const|let|var) ([[{][^=]{1,200}|[\w$]+)|(?:async )?(?:function\*?|def|class) ([\w$]+)|([\w, ]{1,80})=(?![=>]))/;

export function casesOf(lines: Line[], variables: Variables): Case[] {
  const isShort = lines.filter(({ text }) => text && !IMPORT.test(codeOf(text))).length <= MOST_LINES_UNSPLIT;
  const parts = (isShort ? [lines] : partsOf(lines)).filter(
    (part) => part.some(({ text }) => isStep(text)) || isRemark(part),
  );
  return parts.map((part) => {
    const own = { text: part.map(({ text }) => text).join('\n'), line: part[0]!.line };
    const declared = new Set(part.flatMap(({ text }) => declaredBy(codeOf(text))));
    const names = new Set(identifiersOf(own.text.replaceAll(LITERAL, '')));
    const used = [...names].filter((name) => variables.has(name) && !declared.has(name));
    const earlier = [...new Set(used.flatMap((name) => variables.get(name)!))].toSorted((a, b) => a.line - b.line);
    // With too long a history, the reader is told that steps are missing.
    const steps = earlier.length > MOST_STEPS ? [earlier[0]!, { text: '…', line: earlier[0]!.line }] : earlier;
    const history = steps[1]?.text === '…' ? steps : [...steps, own];
    for (const name of [...declared, ...used]) variables.set(name, history);
    return { ...own, setup: steps.map(({ text }) => text) };
  });
}

function codeOf(text: string): string {
  return text.replace(PROMPT, '');
}

function isStep(text: string): boolean {
  const code = codeOf(text).trim();
  return code !== '' && !IMPORT.test(code) && !COMMENT.test(code);
}

function isRemark(part: Line[]): boolean {
  return part.every(({ text }) => !text || COMMENT.test(text));
}

function declaredBy(code: string): string[] {
  const found = IMPORT.test(code) ? null : DECLARATION.exec(code);
  return identifiersOf(found?.[1] ?? found?.[2] ?? found?.[3] ?? '');
}

/** A case ends after its result or at an empty line, outside any bracket or block. */
function partsOf(lines: Line[]): Line[][] {
  const isDoctest = lines.some(({ text }) => text.startsWith('>>>'));
  const parts: Line[][] = [[]];
  let depth = 0;
  let hasStep = false;
  let isOver = false;
  for (const line of lines) {
    const { text } = line;
    const isComment = COMMENT.test(text);
    const followsGap = parts.at(-1)!.at(-1)?.text === '';
    const mayStart = isDoctest
      ? text.startsWith('>>>')
      : depth <= 0 && /^[^\s.)\]}|]/.test(text) && (!isComment || (followsGap && !RESULT.test(text)));
    if (mayStart && isOver) {
      parts.push([]);
      [depth, hasStep, isOver] = [0, false, false];
    }
    parts.at(-1)!.push(line);
    const code = text.replaceAll(LITERAL, '');
    depth += code.replaceAll(/[^([{]/g, '').length - code.replaceAll(/[^)\]}]/g, '').length;
    hasStep ||= isStep(text);
    if (isDoctest) isOver = !PROMPT.test(text);
    else
      isOver =
        text === ''
          ? hasStep || IMPORT.test(parts.at(-1)![0]!.text)
          : hasStep && ((isOver && isComment) || RESULT.test(text));
  }
  return parts
    .map((part) => part.slice(0, part.findLastIndex(({ text }) => text) + 1))
    .filter((part) => part.length > 0);
}

/** Splits a long code example into its cases, each with the earlier lines that it needs. */

import { clipped, identifiersOf } from './inline.ts';
import type { Line } from './lines.ts';

export interface Case extends Line {
  /** The earlier cases that make or change the variables that it uses. */
  setup: string[];
}

/** For each variable, the cases that have led to its value. */
export type Variables = Map<string, Line[]>;

const MOST_LINES_UNSPLIT = 6;
const MOST_STEPS = 8;
const LONGEST_STEP = 600;
const PROMPT = /^(?:>>>|\.\.\.)(?: |$)/;
const IMPORT =
  /^(?:import\b|from \S+ import\b|['"]use strict|(?:const|let|var) [^=]{1,200}= ?require\([^()]*\)[\w.]*;?$)/;
const COMMENT = /^(?:\/\/|#|\/\*)/;
const ARROW = /^(?:\/\/|#) ?(?:=>|->|→)/;
const RESULT = /^(?:\/\/|#) ?(?:=>|->|→|output|result|returns?|throws)/i;
const LITERAL = /"(?:\\.|[^"\\]){0,200}"|'(?:\\.|[^'\\]){0,200}'|(?:\/\/|#).*/g;
const PROPERTY = /(?<!\.)\.[\w$]+|(?<=[{,] ?)[\w$]{1,80}:/g;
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
    const names = new Set(identifiersOf(own.text.replaceAll(LITERAL, '').replaceAll(PROPERTY, '')));
    const used = [...names].filter((name) => variables.has(name) && !declared.has(name));
    const earlier = [...new Set(used.flatMap((name) => variables.get(name)!))].toSorted((a, b) => a.line - b.line);
    // With too long a history, the reader is told that steps are missing.
    const steps = earlier.length > MOST_STEPS ? [earlier[0]!, { text: '…', line: earlier[0]!.line }] : earlier;
    const history = steps[1]?.text === '…' ? steps : [...steps, own];
    for (const name of [...declared, ...used]) variables.set(name, history);
    return { ...own, setup: steps.map(({ text }) => clipped(text, LONGEST_STEP)) };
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

function partsOf(lines: Line[]): Line[][] {
  const isDoctest = lines.some(({ text }) => text.startsWith('>>>'));
  const starts = [0, ...(isDoctest ? doctestStarts(lines) : caseStarts(lines))];
  return starts
    .map((start, index) => lines.slice(start, starts[index + 1]))
    .map((part) => part.slice(0, part.findLastIndex(({ text }) => text) + 1));
}

/** A case ends with its output. */
function doctestStarts(lines: Line[]): number[] {
  return [...lines.keys()].filter(
    (at) => at > 0 && lines[at]!.text.startsWith('>>>') && !PROMPT.test(lines[at - 1]!.text),
  );
}

/** A case ends after its result or at an empty line, outside any bracket or block. Its result may also precede it. */
function caseStarts(lines: Line[]): number[] {
  const starts: number[] = [];
  const leadsToCode: boolean[] = [];
  for (let at = lines.length - 1; at >= 0; at--) {
    const { text } = lines[at]!;
    leadsToCode[at] = COMMENT.test(text) ? !!leadsToCode[at + 1] : text !== '';
  }
  let depth = 0;
  let hasCode = false;
  // Declarations alone show nothing, so they stay with the code that follows.
  let declares: boolean | undefined;
  let result: 'before' | 'beside' | 'after' | undefined;
  for (const [at, { text }] of lines.entries()) {
    const isComment = COMMENT.test(text);
    const followsGap = lines[at - 1]?.text === '';
    const isNew = isComment
      ? leadsToCode[at] && !ARROW.test(text) && (followsGap || result === 'before' || result === 'beside')
      : /^[^\s.)\]}|]/.test(text) && (followsGap || result === 'beside' || result === 'after');
    if (isNew && hasCode && depth <= 0 && (result || !declares)) {
      starts.push(at);
      [depth, hasCode, result, declares] = [0, false, undefined, undefined];
    }
    if (depth <= 0 && isStep(text) && /^\w/.test(text))
      declares = declares !== false && /^(?:const|let|var) |^\w+ = /.test(text);
    const code = text.replaceAll(LITERAL, '');
    depth += code.replaceAll(/[^([{]/g, '').length - code.replaceAll(/[^)\]}]/g, '').length;
    if (isComment && RESULT.test(text)) result = hasCode ? 'after' : 'before';
    else if (!isComment && depth <= 0 && /\);? +(?:\/\/|#)/.test(text)) result = 'beside';
    hasCode ||= !isComment && text !== '';
  }
  return starts;
}

/**
 * Adds to JSON that may hold comments, by inserting text and nothing else. jsonc-parser's own `modify` lays out the
 * neighbouring lines anew, and moves a comment at a line's end to the new entry.
 */

import { createScanner, type Node, parse, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LineIndex } from '../../core/source.ts';
import { isRecord } from '../../project/json.ts';
import { type Held, lineEndOf, refused } from './edit.ts';

type Settings = Record<string, unknown>;

const READ_STRICTLY = /^\.(?:claude\/settings(?:\.local)?|mcp|codex\/hooks)\.json$/;
export const TOO_LOOSE = 'has a comment or a trailing comma, for which the agent may ignore the whole file';

/** An object adds its keys to the one that is there, and a list its items. Other values are set only where missing. */
export function mergeJson(text: string, additions: (settings: Settings) => Settings | Held[]): string | Held {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const { line, column } = new LineIndex(text).position(errors[0].offset);
    const fault = printParseErrorCode(errors[0].error).replaceAll(/\B[A-Z]/g, ' $&');
    return refused(`it is not valid JSON: ${fault.toLowerCase()} at line ${line}, column ${column}`);
  }
  if (settings !== undefined && !isRecord(settings)) return refused('it does not hold a JSON object');
  const added = additions(settings ?? {});
  if (Array.isArray(added)) return added[0] ?? text;
  const end = lineEndOf(text);
  return addAt(settings ? text : `${text}${/[^\n]$/.test(text) ? end : ''}{}${end}`, [], added);
}

/** Whether the agent that reads this file takes it for broken, since it has a comment or a trailing comma. */
export function isTooLoose(file: string, text: string): boolean {
  const faults = (isLoose: boolean): number => {
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: !isLoose, allowTrailingComma: isLoose, allowEmptyContent: true });
    return errors.length;
  };
  return READ_STRICTLY.test(file) && faults(false) > 0 && faults(true) === 0;
}

/** As far as it can be read. */
export function looseJson(text: string): unknown {
  return parse(text, [], { allowTrailingComma: true });
}

export function jsonSnippet(value: Settings): string {
  return JSON.stringify(value, undefined, 2);
}

function addAt(start: string, path: string[], added: Settings): string | Held {
  let text: string | Held = start;
  for (const [key, value] of Object.entries(added)) {
    if (typeof text !== 'string') break;
    const parent = path.reduce((node, step) => memberOf(node, step)!, parseTree(text)!);
    const node = memberOf(parent, key);
    const name = [...path, key].join('.');
    if (!node) text = insert(text, parent, `${JSON.stringify(key)}: `, [value]);
    else if (Array.isArray(value)) {
      text = node.type === 'array' ? insert(text, node, '', value) : refused(`its "${name}" is not a list`);
    } else if (isRecord(value)) {
      text = node.type === 'object' ? addAt(text, [...path, key], value) : refused(`its "${name}" is not an object`);
    }
  }
  return text;
}

/** Of two keys that are the same, readers take the last. */
function memberOf({ children = [] }: Node, key: string): Node | undefined {
  return children.findLast((property) => property.children![0]!.value === key)?.children![1];
}

function insert(text: string, parent: Node, label: string, values: unknown[]): string {
  const close = parent.offset + parent.length - 1;
  const last = parent.children!.at(-1);
  const afterLast = last ? last.offset + last.length : parent.offset + 1;
  const endsInComma = createScanner(text.slice(afterLast, close), true).scan() === createScanner(',').scan();
  const at = text.slice(0, close).trimEnd().length;
  const isSpread = text.slice(parent.offset, close).includes('\n');

  const end = lineEndOf(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, parent.offset);
  const inner = last && indentAt(text, last.offset) !== outer ? indentAt(text, last.offset) : outer + unit;
  const isInline = last !== undefined && !isSpread;
  const members = values.map((value) =>
    isInline
      ? ` ${label}${JSON.stringify(value)}`
      : `\n${label}${JSON.stringify(value, undefined, unit)}`.replaceAll('\n', end + inner),
  );
  return [
    text.slice(0, afterLast),
    last && !endsInComma ? ',' : '',
    text.slice(afterLast, at),
    members.join(','),
    endsInComma ? ',' : '',
    isInline || isSpread ? '' : end + outer,
    text.slice(at),
  ].join('');
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];
}

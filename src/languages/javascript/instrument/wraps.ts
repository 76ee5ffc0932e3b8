/** Instrumenting only ever adds text around spans of the source, so that it removes no line and moves none. */

import type { Span } from '../../../core/source.ts';

/** Of two wraps on one span, the one with the higher layer goes outside. */
export const Layer = {
  Name: 0,
  Expression: 1,
  ExpressionProbe: 2,
  Semicolon: 3,
  Statement: 4,
  StatementProbe: 5,
  Case: 6,
  Body: 7,
  Entry: 8,
} as const;

export interface Wrap extends Span {
  layer: number;
  open: string;
  close: string;
}

export function wrap({ start, end }: Span, layer: number, open: string, close = ''): Wrap {
  return { start, end, layer, open, close };
}

/** The text of `span` with the wraps applied. They lie within it, and nest as syntax nodes do. */
export function render(text: string, span: Span, wraps: Wrap[]): string {
  const parts: string[] = [];
  const unclosed: Wrap[] = [];
  let done = span.start;
  const advance = (to: number): void => {
    for (let inner = unclosed.at(-1); inner && inner.end <= to; inner = unclosed.at(-1)) {
      parts.push(text.slice(done, inner.end), inner.close);
      done = inner.end;
      unclosed.pop();
    }
    parts.push(text.slice(done, to));
    done = to;
  };
  for (const next of wraps.toSorted((a, b) => a.start - b.start || b.end - a.end || b.layer - a.layer)) {
    advance(next.start);
    parts.push(next.open);
    unclosed.push(next);
  }
  advance(span.end);
  return parts.join('');
}

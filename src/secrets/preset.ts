/**
 * Runs the rules of secretlint's preset. They are called directly: secretlint's own engine is asynchronous, and its
 * profiler keeps a record of every scan for as long as the process lives.
 */

import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from '../core/source.ts';

interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): unknown };
}

/**
 * The first would let a comment switch the scan off. The others report a whole file, address or line, where testbite's
 * own rules find just the secret in it.
 */
const LEFT_OUT = /-(?:filter-comments|gcp|privatekey|basicauth|database-connection-string)$/;
/** What every token of the preset's has. Its patterns are slow to compile, and most files need none of them. */
const CLUE = /(?<![A-Za-z])(?:[a-z]{2,10}[_-]|(?:hv[sbr]|SG)\.)[\w+/-]{19}|A[A-Z\d]{19}|dapi/;
const TOKEN = /^[\w+/=.-]+$/;

export function presetSecrets(content: string): Span[] {
  if (!CLUE.test(content)) return [];
  const spans: Span[] = [];
  const context = {
    createTranslator: () => () => ({}),
    report({ range: [start, end] }: { range: [number, number] }): void {
      // A range with more in it takes in a name and quotes, and is again left to testbite's own rules.
      const text = content.slice(start, end);
      if (TOKEN.test(text) && !/=[^=]/.test(text)) spans.push({ start, end });
    },
  };
  for (const rule of rules as unknown as Rule[]) {
    if (!LEFT_OUT.test(rule.meta.id)) rule.create(context, {}).file({ content, filePath: 'text', ext: '' });
  }
  return spans;
}

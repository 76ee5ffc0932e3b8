/** Text that would do harm in a report, and checks that it has done none. */

import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { expect } from 'vitest';
import type { Digest, Remark } from '../../src/reports/digest.ts';

export const HOSTILE = [
  '``` `x` | <img src=x> </details> [a](b) ![c](d) https://e.example www.f.example @octocat #12 GH-3 **g** &amp; {0}',
  '::error::forged',
  '  ::stop-commands::t ##[error]h ##vso[task.complete] %0A \u001B[2J \u202E \u200F\r```',
  '# heading',
].join('\n');

export interface Run {
  automationDetails: { id: string };
  invocations: [{ executionSuccessful: boolean }];
  tool: { driver: { rules: { id: string }[] } };
  results: {
    ruleId: string;
    ruleIndex: number;
    level: string;
    message: { text: string };
    locations: [{ physicalLocation: { artifactLocation: { uri: string }; region: Record<string, number> } }];
    partialFingerprints: { primaryLocationLineHash: string };
  }[];
}

const SCHEMA = '../assets/sarif-2.1.0.schema.json';
const schema = readFileSync(new URL(SCHEMA, import.meta.resolve('@microsoft/sarif-multitool-ts')), 'utf8');
const isSarif = formats.default(new Ajv2020({ strict: false, unicodeRegExp: false })).compile(JSON.parse(schema));

/** Its one run, once the schema has accepted it. */
export function runIn(sarif: string): Run {
  const log = JSON.parse(sarif) as { runs: [Run] };
  isSarif(log);
  expect(isSarif.errors).toBeNull();
  return log.runs[0];
}

export function expectHarmless(printed: string): void {
  expect(printed).not.toMatch(/^\s*::|##\w*\[/m);
  expect(printed.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
}

/** What is left of Markdown without its blocks and spans of code, as CommonMark delimits those. */
function outsideCode(markdown: string): string {
  return markdown.replace(/^ *(`{3,})\w*\n(?:.*\n)*? *\1`*$/gm, '').replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
}

export function expectOnlyText(markdown: string): void {
  expectHarmless(markdown);
  const rest = outsideCode(markdown).replace(/^(?:#{2,3} |<details><summary>\d+ more<\/summary>$|<\/details>$)/gm, '');
  expect(rest).not.toMatch(/[`<|[\]@#&\\_~]|:\/\/|www\.|GH-\d|\*\*g/);
}

export function remarkOf(more: Partial<Remark> = {}): Remark {
  const place = { file: 'a.js', line: 2 };
  return { rule: 'placebo', level: 'warning', fingerprint: 'f', title: 'A title', place, details: [], ...more };
}

export function digestOf(remarks: Remark[], more: Partial<Digest> = {}): Digest {
  return { job: 'check', headline: 'A headline.', figures: [], gates: [], remarks, notes: [], ...more };
}

/** With the text wherever a user's may stand. */
export function digestFullOf(text: string): Digest {
  const details = [undefined, 'diff', 'text'].flatMap((language) => [
    { label: 'Whole', text, language },
    { label: 'Line', text: text.replaceAll('\n', ' '), language },
  ]);
  const remarks = [
    remarkOf({ title: text, place: { file: text, line: 1 }, details }),
    remarkOf({ rule: 'finding', title: text, place: undefined }),
  ];
  const [figures, gates] = [[{ label: text, text }], [{ text, standing: 'failed' as const }]];
  return digestOf(remarks, { headline: text, figures, gates, notes: [text], next: [text] });
}

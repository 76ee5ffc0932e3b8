/** Finds what a change does to take code or tests out of testbite's sight. The user is shown each. */

import { posix } from 'node:path';
import { languageOf } from '../languages/index.ts';
import { hasGeneratedNotice } from '../project/generated.ts';
import type { Layout } from '../project/project.ts';
import { WAIVERS } from '../store/waiver-format.ts';
import { altered, type FileChange } from './change.ts';
import { disabledIn } from './disabled.ts';
import { objectIn } from './event.ts';
import { GIT_EXCLUDE, textNow } from './mark.ts';
import { CONFIG, isAgentFile, settingsIn } from './watched.ts';

export interface Loophole {
  kind: string;
  file: string;
  line?: number;
  /** The user's own text: not masked, escaped or cut. */
  text: string;
}

type Rule = [kind: string, pattern: RegExp];

const DISABLE: Rule = [
  'disable comment',
  /(?:\/\/|\/\*|#)\s*(?:testbite|Stryker)\s+disable\b|#\s*pragma:.*\bno mutate\b(?![:\s]+end)/,
];
const GENERATED: Rule = ['marked as generated', /@generated|do not edit|generated (?:by|from|with)|auto-?generated/i];
const RUNNER = String.raw`\b(?:it|test|describe|suite|context|specify)(?:\.\w+)*`;
const JS_TEST_RULES: Rule[] = [
  // A runner may be imported under any name, but a title follows.
  ['focused test', /\w\.only(?:\.each\b|\(\s*["'`])/],
  ['skipped test', /\w\.(?:skip(?:\.each\b|\(\s*["'`])|(?:skipIf|runIf)\()/],
  [
    'skipped test',
    /\{[^{}]*\b(?:skip|skipIf|xit|xtest|xdescribe)\b[^{}]*\}\s*(?:from\b|=\s*(?:it|test|describe|suite|require)\b)/,
  ],
  ['focused test', new RegExp(String.raw`${RUNNER}\.only\b|^\s*f(?:it|describe)[(.]|[{,]\s*only:\s*true`)],
  ['skipped test', new RegExp(String.raw`${RUNNER}(?:\.|\[["'])(?:skip|skipIf|runIf|todo|fails|failing)\b`)],
  [
    'skipped test',
    /^\s*x(?:it|test|describe|context|specify)[(.]|\b(?:this|t|ctx)\.(?:skip|todo)\(|(?:^|[\s;{])skip\(/,
  ],
  ['skipped test', new RegExp(String.raw`(?:${RUNNER}\(.*[{,]|^\s*\{?)\s*(?:skip|todo|fails):\s*(?!false|\d)\S`)],
];
const PYTHON_TEST_RULES: Rule[] = [
  [
    'skipped test',
    /^@[\w.]+\.(?:skip(?:if|If|Unless)?|xfail|expectedFailure)\b|\w\.(?:skip|xfail)\(\s*(?:f?["']|reason=)/,
  ],
  [
    'skipped test',
    /^from (?:pytest|unittest)\b.* import .*\b(?:skip\w*|xfail|importorskip|expectedFailure|SkipTest)\b/,
  ],
  ['skipped test', /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|\b__test__\s*=\s*False/],
  [
    'skipped test',
    /@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|\.skipTest\(|\braise (?:unittest\.)?SkipTest\b/,
  ],
];

export function loopholesIn(layout: Layout, changes: FileChange[]): Loophole[] {
  return [
    ...changes.flatMap((change) => {
      const text = textNow(layout, change.file).replaceAll(/\r\n?/g, '\n');
      return [...inSettings(change, text), ...inLines(change, text), ...underOldComments(change, text)];
    }),
    ...deletedTests(changes),
  ];
}

function inLines({ file, written }: FileChange, whole: string): Loophole[] {
  const rules = rulesFor(file, whole);
  const lines = whole.split('\n');
  return written.flatMap((line) => {
    const text = lines[line - 1]?.trim() ?? '';
    const [kind] = rules.find((rule) => rule[1].test(text)) ?? [];
    if (kind === undefined || (kind.endsWith(' test') && /^(?:\/\/|#|\*)/.test(text))) return [];
    // A decorator or a comment says little without what it stands before.
    const next = /^(?:@|.*next-line)/.test(text) ? ` ${lines[line]?.trim() ?? ''}` : '';
    return { kind, file, line, text: file === WAIVERS.file ? waiverIn(text) : text + next };
  });
}

/** Code comes under a comment that was there already when it is written there, or when the `restore` goes or moves. */
function underOldComments(change: FileChange, text: string): Loophole[] {
  const { file, written } = change;
  if (languageOf(file)?.role(file) !== 'source') return [];
  const before = altered(change, 'disabled');
  const lines = text.split('\n');
  return disabledIn(text)
    .filter(({ key, line }) => before.get(key) !== undefined && !written.includes(line))
    .map(({ line }) => ({ kind: 'disabled code changed', file, line, text: lines[line - 1]!.trim() }));
}

function rulesFor(file: string, text: string): Rule[] {
  const name = posix.basename(file);
  if (file === WAIVERS.file) return [['waiver', /"(?:reason|fingerprint)"/]];
  if (name === '.gitignore' || file === GIT_EXCLUDE) return [['exclusion from git', /^[^#!]/]];
  if (name === '.gitattributes') return [['exclusion', /^[^#].*\slinguist-(?:generated|vendored)(?!=false)/]];
  const role = languageOf(file)?.role(file);
  if (role === undefined) return [];
  if (role === 'test' || name === 'conftest.py')
    return [DISABLE, ...(file.endsWith('.py') ? PYTHON_TEST_RULES : JS_TEST_RULES)];
  return role === 'source' && hasGeneratedNotice(text) ? [DISABLE, GENERATED] : [DISABLE];
}

function waiverIn(line: string): string {
  const { file, original, replacement, reason } = objectIn(line) ?? {};
  if (typeof original !== 'string') return line;
  return `${JSON.stringify(reason)} for ${String(file)}: ${original} → ${String(replacement)}`;
}

function inSettings(change: FileChange, text: string): Loophole[] {
  const { file, versions } = change;
  const isOwn = posix.basename(file) === CONFIG;
  // A new package's test script takes nothing away.
  if (file.endsWith('package.json') && versions.every(({ lines }) => lines.length === 0)) return [];
  const values = settingsIn(file, text);
  return [...altered(change, 'settings')].map(([key, before]) => {
    const value = values.get(key);
    const what = `${key} was ${value === undefined ? 'removed' : before === undefined ? 'added' : 'changed'}`;
    if (isAgentFile(file)) return { kind: 'hook settings', file, text: what };
    return {
      kind: isOwn ? 'config' : 'choice of tests',
      file,
      text: value === undefined ? what : `${what}: ${value.replace(/^\w+["']?\s*[=:]\s*/, '')}`,
    };
  });
}

/** One that has only moved, or has only a new title, is still there. */
function deletedTests(changes: FileChange[]): Loophole[] {
  const arrived = changes.flatMap((change) => {
    const had = altered(change, 'tests');
    return change.now.tests.filter(([title]) => had.has(title));
  });
  const [titles, bodies] = [new Set(arrived.map(([title]) => title)), new Set(arrived.map(([, body]) => body))];
  return changes.flatMap((change) => {
    const left = new Map(change.now.tests);
    const gone = [...altered(change, 'tests')].filter(
      ([title, body]) => !left.has(title) && !titles.has(title) && !bodies.has(body!),
    );
    return gone.map(([text]) => ({ kind: 'deleted test', file: change.file, text }));
  });
}

/** What waits for `review`, in one file at the project's root, with an ending that no runner or linter looks for. */

import { z } from 'zod';
import { digestOf } from '../core/digest.ts';
import { AUTHORITY } from '../core/finding.ts';
import type { Project } from '../core/project.ts';
import { type Change, currentText } from './changes.ts';
import { type LineFormat, readLines } from './line-file.ts';
import { kill, plainPath, readAs } from './receipt-format.ts';

export const PROPOSAL_FILE = '.testbite/local/proposals.jsonl';
const IGNORE_FILE = '.testbite/local/.gitignore';

/** A mutant as a receipt has it, with the whole lines that it touches. */
const aim = kill.extend({ line: z.int(), column: z.int(), before: z.string(), after: z.string() });

/** A part of a running program has no file when no document describes it. */
export const unitFile = plainPath.or(z.literal(''));
export const unit = z.object({ file: unitFile, name: z.string() });
export const requirement = z.object({
  id: z.string(),
  text: z.string(),
  context: z.string().optional(),
  origin: z.enum(Object.keys(AUTHORITY) as (keyof typeof AUTHORITY)[]),
  file: z.string(),
  line: z.int(),
});
const failingTest = z.object({
  name: z.string(),
  sentence: z.string(),
  file: plainPath,
  text: z.string(),
  failure: z.string(),
});

const scene = z
  .looseObject({
    request: z.string(),
    response: z.string(),
    curl: z.string(),
    command: z.string(),
    exitCode: z.number(),
    stdout: z.string(),
    stderr: z.string(),
    before: z.array(z.string()),
    screenshot: z.string(),
    trace: z.string(),
    log: z.string(),
  })
  .partial();

/** All that it takes to keep a test of a running program, so that the program need not be there. */
const outside = z.looseObject({
  mode: z.string(),
  runner: z.string(),
  /** Runs its file without testbite, from the project's root. */
  command: z.string(),
  /** The texts of the files that it needs beside it. */
  companions: z.record(plainPath, z.string()),
  /** Those of its hunt, by which `--try` reaches the program. `--allow-remote` has to be given anew. */
  flags: z
    .object({
      start: z.string(),
      url: z.string(),
      reset: z.string(),
      bin: z.string(),
      openapi: z.string(),
      specs: z.array(z.string()),
      pages: z.array(z.string()),
    })
    .partial(),
});

/** What triage has made of a failing test. */
const hunted = z.looseObject({
  requirement: requirement.optional(),
  fingerprint: z.string(),
  specs: z.array(z.string()),
  expected: z.string().optional(),
  actual: z.string().optional(),
  counterexample: z.string().optional(),
  confidence: z.number(),
  doubts: z.array(z.string()),
  plainTest: z.object({ name: z.string(), text: z.string() }).optional(),
  scene: scene.optional(),
  /** Further tests that fail for its cause, or that an earlier hunt wrote for its requirement. */
  alike: z.array(failingTest),
  /** The test file that has it as an expected failure. */
  acceptedIn: plainPath.optional(),
  /** Its requirement has changed since. */
  isLapsed: z.boolean().optional(),
});

/** One test. Fields that a later testbite has added are kept. */
const item = z
  .looseObject({
    kind: z.enum(['delivered', 'unproven', 'finding']),
    id: z.string().regex(/^[\da-f]{8}(?:-\d+)?$/),
    order: z.int(),
    file: plainPath,
    name: z.string().min(1),
    sentence: z.string(),
    /** A whole file with no other test. */
    text: z.string(),
    /** Those that it kills, or for a finding, those that it was written to kill. */
    mutants: z.array(aim),
    failure: z.string().optional(),
    /** Stamps of what the trial saw: the test's file, unless there was none, and each source file. */
    proof: z.object({ file: z.string().optional(), sources: z.record(plainPath, z.string()) }),
    /** The id of the sheet that has it. */
    sheet: z.string().optional(),
    /** The sheet has it in another form, such as a formatter's, and only that form has passed the plain command. */
    isReshaped: z.boolean().optional(),
    /** Where its job ran, unless at the root, and the tests that the job chose. */
    job: z.object({
      folder: plainPath.optional(),
      runner: z.string().optional(),
      testCommand: z.string().optional(),
      python: z.string().optional(),
      tests: z.array(z.string()).optional(),
    }),
    /** Set for the tests of a hunt. */
    unit: unit.optional(),
    hunted: hunted.optional(),
    outside: outside.optional(),
    /** The text is the user's own. */
    isEdited: z.boolean().optional(),
    /** The user's latest text, where that did not take the test's place. */
    attempt: z.object({ text: z.string(), outcome: z.string(), reason: z.string() }).optional(),
  })
  .refine(({ kind, outside }) => kind !== 'unproven' || outside, 'an unproven test needs "outside"');

/** A file with all its delivered tests, as the plain command passed it. */
const sheet = z.object({
  kind: z.literal('sheet'),
  id: z.string(),
  file: plainPath,
  /** The stamp of the text that `patch` builds on. Absent for a new file. */
  base: z.string().optional(),
  patch: z.array(z.union([z.string(), z.tuple([z.int(), z.int()])])),
  /** The tests that the patch adds. */
  names: z.array(z.string()),
});

export type Aim = z.infer<typeof aim>;
export type FailingTest = z.infer<typeof failingTest>;
export type Item = z.infer<typeof item>;
export type Sheet = z.infer<typeof sheet>;

export interface Waiting {
  items: Item[];
  sheets: Sheet[];
}

export interface Stored extends Waiting {
  /** Keeps the order of the items, and only the sheets that one of them needs. */
  changesTo(waiting: Waiting): Change[];
}

const PROPOSALS: LineFormat<Item | Sheet> = {
  file: PROPOSAL_FILE,
  version: 1,
  noun: 'proposal',
  remedy: 'Delete that line, or the file. `testbite harden` or `hunt` proposes its tests again.',
  kinds: ['delivered', 'unproven', 'finding', 'sheet'],
  read: (fields) => (fields.kind === 'sheet' ? readAs(sheet, fields) : readAs(item, fields)),
};

export function stampOf(text: string | undefined): string | undefined {
  return text === undefined ? undefined : digestOf(text);
}

export function readWaiting(project: Project): Stored {
  const lines = readLines(project, PROPOSALS);
  return {
    items: lines.entries.filter((entry) => entry.kind !== 'sheet').toSorted((a, b) => a.order - b.order),
    sheets: lines.entries.filter((entry) => entry.kind === 'sheet'),
    changesTo({ items, sheets }) {
      if (items.length + lines.entries.length === 0) return [];
      const needed = sheets.filter(({ id }) => items.some((one) => one.sheet === id));
      const change = lines.changeTo([...items.map((one, order) => ({ ...one, order })), ...needed]);
      return currentText(project, IGNORE_FILE) === undefined ? [{ file: IGNORE_FILE, text: '*\n' }, change] : [change];
    },
  };
}

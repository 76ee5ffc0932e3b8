/** The format of `corpus.json`. */

import { posix } from 'node:path';
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import { OUTSIDE_MODES } from '../../hunt/outside/front.ts';
import { readJsonObject } from '../../project/json.ts';

const FORMAT_VERSION = 1;

const text = z.string().min(1, 'Expected some text');
const word = z.string().regex(/^\w[\w.-]*$/, 'Expected only letters, digits, dots, dashes and underscores');
const inner = text
  .refine((path) => !/^\/|\\|(?:^|\/)\.\.(?:\/|$)/.test(path), 'Expected a relative path with "/", and no ".."')
  .transform((path) => posix.normalize(path).replace(/\/$/, ''));
// Both go on the command line of npm or pip, which would also take a flag, an address or a range.
const packageName = z.string().regex(/^(?:@\w[\w.-]*\/)?\w[\w.-]*$/, "Expected a package's name");
const release = z.string().regex(/^\d+(?:\.\d+)+(?:[-+.]?[a-z][\w.+-]*)?$/i, 'Expected one exact version');

const unit = z
  .strictObject({
    id: word,
    mode: z.enum(OUTSIDE_MODES).optional(),
    parts: z.array(text).min(1).optional(),
    file: inner,
    name: text,
    specs: z.array(inner).default([]),
    folder: inner.optional(),
    plant: z
      .array(z.strictObject({ file: inner.optional(), correct: text, buggy: z.string() }))
      .min(1)
      .optional(),
    package: z
      .strictObject({
        registry: z.enum(['npm', 'pypi']),
        name: packageName,
        buggy: release,
        fixed: release,
        fixedFile: inner.optional(),
        omit: z.array(text).default([]),
      })
      .optional(),
    entry: inner.optional(),
    probe: text,
    symptom: text.optional(),
    kind: text.optional(),
    difficulty: text.optional(),
    source: text.optional(),
    otherBugs: z.array(z.strictObject({ tests: z.array(text).min(1), evidence: text })).default([]),
  })
  .refine(
    (one) => (one.package ? !one.folder && !one.plant : one.folder && one.plant),
    'Expected either "package", or both "folder" and "plant"',
  )
  .refine((one) => !(one.mode && one.package), 'Expected "folder" and "plant" with "mode"')
  .refine((one) => one.mode || !one.parts, 'Expected "mode" with "parts"');
export type UnitEntry = z.infer<typeof unit>;
export type Release = NonNullable<UnitEntry['package']>;

const manifest = z.strictObject({
  testbite: z.literal('corpus'),
  formatVersion: z.literal(FORMAT_VERSION),
  name: word,
  description: text.optional(),
  caveat: text.optional(),
  answers: text.default('answers'),
  units: z.array(unit).min(1),
});

export function readManifest(path: string): z.infer<typeof manifest> {
  return readVersioned(path, manifest, FORMAT_VERSION, 'Correct it. docs/benchmark.md describes the format.');
}

/** Tells of the first fault, and where it is. */
export function readVersioned<T>(path: string, schema: z.ZodType<T>, version: number, remedy: string): T {
  const fields = readJsonObject(path);
  // First, because a newer format's keys are no typing mistakes.
  if (typeof fields.formatVersion === 'number' && fields.formatVersion > version) {
    const versions = `format ${fields.formatVersion}, and this testbite reads format ${version}`;
    throw usageError(`${path} has ${versions}.`, 'Upgrade testbite.');
  }
  const parsed = schema.safeParse(fields);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
  throw usageError(`${path} is wrong at ${z.core.toDotPath(issue.path) || 'the top'}: ${issue.message}.`, remedy);
}

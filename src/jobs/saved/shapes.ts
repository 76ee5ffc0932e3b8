/** The shapes of saved JSON reports, as far as they are read. Keys are in the order of their writing. */

import { z } from 'zod';

const text = z.string().optional();
const count = z.int().min(0);
const fromOne = z.int().min(1);
const percentage = z.number().min(0).max(100).optional();
const position = z.object({ line: fromOne, column: fromOne });
const testChoice = z.object({ runner: text, testCommand: text, python: text, tests: z.array(z.string()).optional() });
const mutantSet = z.object({ size: count, hash: z.string() });

/** Not `z.record`, which would drop a file named `__proto__`. */
const byFile = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'expected an object with an entry for each file',
);

const shard = z
  .object({
    index: fromOne,
    count: fromOne,
    code: z.object({ hash: z.string(), commit: text, uncommitted: z.array(z.string()) }),
    maxMutants: fromOne.optional(),
    gates: z.object({
      failUnder: percentage,
      minCoverage: percentage,
      failOnSurvivors: z.boolean().optional(),
      failOnPlacebo: z.boolean().optional(),
      allowFailing: z.boolean().optional(),
      packages: z.record(z.string(), z.object({ failUnder: percentage, minCoverage: percentage })).optional(),
    }),
    inScope: mutantSet,
    viaTests: mutantSet,
  })
  .refine(({ index, count }) => index <= count, 'expected an index no higher than the count');

/** testbite's own, for `report`. */
export const reportShape = z.object({
  files: byFile,
  testFiles: byFile,
  testbite: z.object({
    version: z.string(),
    folder: z.string(),
    scope: z.string(),
    emptyBecause: text,
    stopped: z.enum(['interrupted', 'max-time']).optional(),
    shard: shard.optional(),
    placeboTests: z
      .array(z.object({ file: z.string(), name: z.string(), line: fromOne, reason: z.string() }))
      .default([]),
    placeboGaps: z.array(z.string()).optional(),
    skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
    setAside: z
      .array(z.object({ file: z.string(), name: z.string(), kind: z.enum(['failing', 'flaky']), message: z.string() }))
      .default([]),
    staleWaivers: z
      .array(
        z.object({
          id: z.string(),
          file: z.string(),
          original: z.string(),
          replacement: z.string(),
          reason: z.string(),
        }),
      )
      .default([]),
    notes: z.array(z.string()),
    testChoice,
    packages: z.array(z.object({ dir: z.string(), name: text, path: z.string() })).optional(),
    testedFromRoot: z.array(z.string()).optional(),
  }),
});

const edit = z.object({
  id: z.string(),
  mutatorName: z.string(),
  location: z.object({ start: position, end: position }),
  replacement: z.string(),
  fitted: text,
  viaTests: z.boolean().optional(),
  order: count.optional(),
  witness: z.object({ call: z.string(), original: z.string(), mutated: z.string() }).optional(),
});

const mutant = z.discriminatedUnion('status', [
  edit.extend({
    status: z.literal('Killed'),
    statusReason: z.string(),
    judgedBy: z.string(),
    killedBy: z.array(z.string()).optional(),
  }),
  edit.extend({ status: z.enum(['Timeout', 'CompileError']), statusReason: z.string(), judgedBy: z.string() }),
  edit.extend({ status: z.enum(['Survived', 'NoCoverage']), judgedBy: z.string() }),
  edit.extend({ status: z.enum(['Ignored', 'RuntimeError', 'Pending']), statusReason: z.string() }),
]);

export type MutantJson = z.infer<typeof mutant>;

export const fileShape = z.object({
  language: z.string(),
  source: z.string(),
  sourceHash: text,
  coverage: z
    .object({ covered: z.array(fromOne), uncovered: z.array(z.object({ line: fromOne, within: text })) })
    .optional(),
  mutants: z.array(mutant),
});

export const testFileShape = z.object({ tests: z.array(z.object({ id: z.string(), name: z.string() })) });

/** testbite's or StrykerJS's, for a job that runs its mutants again. */
export const anyReportShape = z.object({
  files: byFile,
  testbite: z
    .object({
      folder: text,
      testChoice: testChoice.optional(),
      setAside: z.array(z.object({ file: z.string(), name: z.string() })).optional(),
      testedFromRoot: z.array(z.string()).optional(),
    })
    .optional(),
});

/** Whoever reads it names a place that lies outside its file. */
const anyPosition = z.object({ line: z.int(), column: z.int() });
const anyMutant = z.object({
  id: z.string(),
  mutatorName: z.string(),
  status: z.enum(['Killed', 'Timeout', 'Survived', 'NoCoverage', 'Ignored', 'CompileError', 'RuntimeError', 'Pending']),
  statusReason: text,
  location: z.object({ start: anyPosition, end: anyPosition }),
  replacement: text,
});

export const anyFileShape = z.object({ source: z.string(), sourceHash: text, mutants: z.array(anyMutant) });

export type AnyFile = z.infer<typeof anyFileShape>;

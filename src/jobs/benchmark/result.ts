/** What `benchmark` returns. A saved result is read back, so its shape is a schema. */

import { z } from 'zod';
import type { OpenRequest } from '../../models/model.ts';

export const RESULT_VERSION = 1;

/** `broken` is a test that cannot load, hangs, or throws in its own code. */
const showing = z.enum(['passes', 'fails', 'varies', 'broken']);
export type Showing = z.infer<typeof showing>;

const count = z.int().nonnegative();

export const costSchema = z.object({
  usd: z.number().nonnegative(),
  inputTokens: count,
  outputTokens: count,
  isPriceKnown: z.boolean(),
});

const finding = z.object({
  name: z.string(),
  requirement: z.string().optional(),
  class: z.string(),
  confidence: z.number(),
  failure: z.string(),
  /** How its shown test fares on the correct version. */
  onCorrect: showing,
  /** The manifest's evidence that it shows another real bug. */
  otherBug: z.string().optional(),
});

const attempt = z.object({
  corpus: z.string(),
  unit: z.string(),
  mode: z.string(),
  model: z.string(),
  /** Set for a hunt in the correct version of a running program, where `onBuggy` is of that version too. */
  isCorrect: z.literal(true).optional(),
  /** Those that ran on the buggy version. `message` says why one does not pass on the correct one. */
  tests: z.array(z.object({ name: z.string(), onBuggy: showing, onCorrect: showing, message: z.string().optional() })),
  /** How many more were proposed, and were broken or over the limit. */
  unrun: count,
  findings: z.array(finding),
  /** `killed` has the ids of mutants of the correct version. */
  mutants: z.object({ total: count, killed: z.array(z.string()) }).optional(),
  cost: costSchema,
  notes: z.array(z.string()),
  /** Why it was not wholly judged. */
  problem: z.string().optional(),
});
/** One model, in one mode, on one unit. */
export type Attempt = z.infer<typeof attempt>;

export const savedSchema = z.object({
  gateConfidence: z.number(),
  corpora: z.array(z.object({ name: z.string(), caveat: z.string().optional() })),
  attempts: z.array(attempt),
});
export type Scores = z.infer<typeof savedSchema>;

export interface BenchmarkResult extends Scores {
  /** While any is open, no score is shown, since the ids of the units may tell of their bugs. */
  requests: OpenRequest[];
  /** What stopped some attempts, with no unit's id. */
  problems: string[];
  /** What this run did, as against what the answers once cost. Absent when saved results were joined. */
  work?: { hunted: number; reused: number; usd: number; durationMs: number };
  stopped?: 'interrupted' | 'max-time';
}

/** The arguments and the parts of results that tools share. */

import { z } from 'zod';

/** Clients give up after 60 s, and a partial result takes a moment to make. */
export const USUAL_SECONDS = 50;

export const text = z
  .string()
  .min(1)
  .regex(/^[^\0]*$/);
export const texts = z.array(text).max(200);

export const project = text
  .optional()
  .describe("The project's folder, from which paths lead. Default: where the server was started.");
export const max_time = z
  .number()
  .positive()
  .max(86_400)
  .optional()
  .describe(`Answer after this many seconds, with a partial result if need be. Default: ${USUAL_SECONDS}.`);
export const offset = z.int().min(0).optional().describe('Skip this many entries of each list, as `cut` tells you.');

export const scope = {
  project,
  paths: texts.optional().describe('Files, folders or "file:10-40". Default: the lines changed since the base.'),
  all: z.boolean().optional().describe('The whole project, in place of paths.'),
  base: text.optional().describe('The branch or commit to compare with, in place of paths. Default: the main branch.'),
  tests: texts.optional().describe('Use only these test files or folders.'),
  python: text.optional().describe('The Python interpreter or virtual environment. Default: detected.'),
  max_time,
};

const opening = {
  summary: z.string(),
  partial: z.boolean().describe('Time ran out, so what is not listed may still be there.'),
};
const closing = {
  notes: z.array(z.string()).optional(),
  cut: z.array(z.string()).optional().describe('What was left out for length, and how to get it.'),
  next: z.string().describe('What to do now.'),
};

export type Answer = z.output<z.ZodObject<typeof opening & typeof closing>>;

/** A result opens with its summary, and ends with the next step. One that is cut off early has nothing between. */
export function resultOf<Shape extends z.ZodRawShape>(
  own: Shape,
): z.ZodObject<typeof opening & { [Key in keyof Shape]: z.ZodOptional<Shape[Key]> } & typeof closing> {
  return z.object({ ...opening, ...z.object(own).partial().shape, ...closing }) as never;
}

export const place = { file: z.string(), line: z.int() };

export const mutant = z.object({
  id: z.string(),
  ...place,
  original: z.string(),
  replacement: z.string(),
  witness: z
    .object({ call: z.string(), original: z.string(), mutated: z.string() })
    .optional()
    .describe('A call on which the edit shows, with what it gives now and with the edit.'),
  reason: z.string().optional(),
});

export const setAside = z
  .array(z.object({ file: z.string(), name: z.string(), kind: z.enum(['failing', 'flaky']), message: z.string() }))
  .describe('Tests that fail or vary with no mutant.');

export const request = z.object({
  id: z.string(),
  kind: z.string(),
  blackBox: z.boolean().describe('Only a fresh context, which has not seen the code, may answer it.'),
  promptFile: z.string(),
  answerFile: z.string(),
});

export const proposed = z.object({
  id: z.string(),
  kind: z.enum(['delivered', 'unproven', 'finding']),
  file: z.string(),
  name: z.string(),
  asserts: z.string(),
});

export const finding = z.object({
  id: z.string(),
  name: z.string(),
  failure: z.string(),
  unit: z.string().optional(),
  requirement: z.string().optional(),
  source: z.string().optional(),
  confidence: z.number().optional(),
  expected: z.string().optional(),
  actual: z.string().optional(),
  counterexample: z.string().optional(),
  reproduce: z.string().optional(),
  waived: z.string().optional(),
});

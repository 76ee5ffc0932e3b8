/** What a tool is, and what it is given. */

import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { z } from 'zod';
import type { Project } from '../core/project.ts';
import type { HardenOptions } from '../jobs/harden/options.ts';
import type { HuntOptions } from '../jobs/hunt/options.ts';
import type { Bounds } from './bounds.ts';
import type { Work } from './desk.ts';
import type { Answer } from './shapes.ts';

/** A job that can wait for answers. */
export type ModelJob = { command: 'harden'; options: HardenOptions } | { command: 'hunt'; options: HuntOptions };

export interface Setting {
  bounds: Bounds;
  idleMs: number;
  /** Reads the words after `testbite`, which is how a job is kept for `resume`. */
  jobOf: (words: string[], cwd: string) => ModelJob;
}

export interface Call extends Pick<Setting, 'bounds' | 'jobOf'> {
  project: Project;
  /** Runs work in its turn, until the call's time is up. `key` tells it from the tool's other work; without one, it cannot be joined later. */
  run: <Own extends Answer>(key: unknown, work: (work: Work<Own>) => Promise<Own>) => Promise<Own | Answer>;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  annotations: Required<Omit<ToolAnnotations, 'title'>>;
  /** How to get what was cut from its lists. Default: by `offset`. */
  more?: string;
  answer(input: z.output<Input>, call: Call): Promise<z.output<Output> | Answer>;
}

export function tool<Input extends z.ZodObject, Output extends z.ZodObject>(given: Tool<Input, Output>): Tool {
  return given;
}

export const LOOKS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
/** They run the project's own tests in a private copy, and those may use what lies outside it, such as a database. */
export const RUNS_TESTS = { ...LOOKS, readOnlyHint: false };
/** They store proposals, and call a model if the config names one. */
export const PROPOSES = { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: true };

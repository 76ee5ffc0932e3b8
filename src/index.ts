/** The library API. */

import { harden as hardenJob } from './jobs/harden.ts';
import type { HardenOptions } from './jobs/harden-options.ts';
import { openProject } from './project/project.ts';
import { type HardenReport, hardenReport } from './reports/harden-json.ts';

export { UserError } from './core/errors.ts';
export type { ModelFunction, Request as ModelRequest } from './models/model.ts';
export type { HardenReport };

export interface Options extends Omit<HardenOptions, 'narrow' | 'placebos' | 'failOnPlacebo' | 'outputs'> {
  /** The folder in which the command would run. Default: the current one. */
  cwd?: string;
}

/** Resolves to what `testbite harden --format json` prints, and rejects with a `UserError` where that would print one. */
export async function harden({ cwd = process.cwd(), ...options }: Options = {}): Promise<HardenReport> {
  return hardenReport(await hardenJob(await openProject(cwd), options));
}

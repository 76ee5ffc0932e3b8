/** The options of `harden`, and their defaults. */

import type { ModelOptions } from '../../models/model.ts';
import type { CheckOptions } from '../options.ts';

/** In the order in which they work. Witnesses are free, and one property may do for several examples. */
export const HARDEN_MODES = ['witness', 'property', 'example'] as const;
export type HardenMode = (typeof HARDEN_MODES)[number];

/** They bind only the modes that use a model. All bounds are inclusive. */
export interface Limits {
  maxMutants: number;
  /** Those with the most unnoticed mutants are chosen. */
  maxFunctions: number;
  /** Delivered tests and findings together. */
  maxTestsPerFunction: number;
  /** How often the faulty tests of one answer are sent back. */
  repairs: number;
  /** How often each mode asks about a function that still has unnoticed mutants. */
  rounds: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxMutants: 200,
  maxFunctions: 20,
  maxTestsPerFunction: 12,
  repairs: 2,
  rounds: 2,
};

export interface HardenOptions extends CheckOptions, ModelOptions, Partial<Limits> {
  /** Default: `witness`, and `example` too when a model is named or `dryRun` is set. */
  modes?: HardenMode[];
  /** Add the delivered tests and their receipts to the project. Default: they wait for `review`. */
  write?: boolean;
  /** Tell what would be sent, and its price. Nothing is sent or delivered. */
  dryRun?: boolean;
  /** With `false`, model-written tests run even where there is no sandbox. Default: true. */
  sandbox?: boolean;
}

export function limitsOf(options: Partial<Limits>): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const key of Object.keys(limits) as (keyof Limits)[]) limits[key] = options[key] ?? limits[key];
  return limits;
}

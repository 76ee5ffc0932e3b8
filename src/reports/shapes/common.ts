/** The parts that the JSON of several jobs shares. This folder's types are public, so they reach no package's types. */

import type { Requirement } from '../../core/finding.ts';
import type { Cost, Lapse, OpenRequest, Request } from '../../models/model.ts';
import type { Outcome } from '../../trial/proposal.ts';

export interface Versions {
  version: string;
  formatVersion: number;
}

export interface CitedRequirement extends Omit<Requirement, 'file' | 'line'> {
  /** `file:line` */
  source: string;
}

export interface Candidate {
  name: string;
  outcome: Outcome;
  reason: string;
  /** The ids of mutants. */
  kills: string[];
  file: string;
  sentence: string;
}

export interface DeliveredFile {
  file: string;
  isNew: boolean;
  /** The store that has its tests, until they are written. */
  waitsAt?: string;
}

export interface Answer extends Pick<Request, 'kind' | 'round'> {
  mode: string;
  file: string;
  outcome: 'answered' | 'cut-off' | 'no-test' | 'repeated' | 'waiting' | Lapse;
  reason?: string;
}

export interface ModelFields {
  cost: Omit<Cost, 'isPriceKnown'> & Partial<Cost>;
  model?: { name: string; asked: number; recalled: number; failure?: { cause: string; remedy: string } };
  /** Those that the agent has yet to answer. */
  requests?: OpenRequest[];
  dryRun?: { requests: (Request & { isStored: boolean; worstCase: Cost })[]; worstCase: Cost };
}

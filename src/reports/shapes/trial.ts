/** The JSON of `harden` and `hunt`. docs/harden.md and docs/hunt.md explain each field. */

import type { Finding } from '../../core/finding.ts';
import type { Cell } from '../../core/grid.ts';
import type { CheckResult } from '../../core/result.ts';
import type { Position } from '../../core/source.ts';
import type { Funnel } from '../../trial/proposal.ts';
import type { Answer, Candidate, CitedRequirement, DeliveredFile, ModelFields, Versions } from './common.ts';

export type HardenMode = 'witness' | 'property' | 'example';
export type HuntMode = 'spec' | 'property' | 'assumptions' | 'http' | 'browser' | 'cli';

interface TrialReport extends ModelFields, Pick<CheckResult, 'emptyBecause' | 'stopped' | 'notes'> {
  testbite: Versions;
  funnel: Funnel;
  written: boolean;
  files: DeliveredFile[];
}

export interface DescribedMutant extends Position {
  id: string;
  file: string;
  original: string;
  replacement: string;
}

export interface Score {
  detected: number;
  total: number;
}

export interface HardenReport extends TrialReport {
  modes: HardenMode[];
  candidates: Candidate[];
  findings: { name: string; file: string; failure: string; text: string }[];
  answers?: (Answer & { function: string })[];
  score: { before: Score; after: Score };
  killed: DescribedMutant[];
  left: (DescribedMutant & { reason: string })[];
  skipped: (DescribedMutant & { reason: string })[];
}

export interface ReportedFinding extends Omit<Finding, 'requirement'> {
  requirement: CitedRequirement | null;
  /** The command that runs its test again. */
  reproduce: string;
}

export interface HuntReport extends TrialReport {
  modes: string[];
  candidates: (Candidate & { mode: string; unit: string })[];
  findings: ReportedFinding[];
  units: {
    file: string;
    name: string;
    line?: number;
    requirements: CitedRequirement[];
    assumptions?: (CitedRequirement & Cell & { severity: 'high' | 'medium' | 'low'; isBlindSpot?: boolean })[];
    /** By mode, why it was not hunted in that one. */
    passedOver: Partial<Record<HuntMode, string>>;
  }[];
  leftOut: { file: string; name: string; reason: string }[];
  answers: (Answer & { unit: string })[];
  /** `blocking` has the ids of findings, and `gap` says why a pass would not speak for the whole scope. */
  gate?: { confidence: number; blocking: string[]; gap?: string };
}

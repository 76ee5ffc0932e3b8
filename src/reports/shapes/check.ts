/** The JSON of `check`, `report`, `claims`, `verify` and `waive`. */

import type { Claim, ClaimsResult, Level } from '../../core/claims.ts';
import type { Status } from '../../core/mutant.ts';
import type { Placebos } from '../../core/placebo.ts';
import type { CheckResult, FileResult, Replay, StaleWaiver, VerifyResult } from '../../core/result.ts';
import type { Position } from '../../core/source.ts';
import type { ShownWitness } from '../../core/witness.ts';
import type { Versions } from './common.ts';

type Circumstances = 'scope' | 'emptyBecause' | 'stopped' | 'skipped' | 'setAside' | 'notes';

export interface ReportedMutant {
  id: string;
  mutatorName: string;
  location: { start: Position; end: Position };
  replacement: string;
  fitted?: string;
  status: Status;
  statusReason?: string;
  judgedBy?: string;
  killedBy?: string[];
  viaTests?: true;
  order?: number;
  witness?: ShownWitness;
}

export interface ReportedFile extends Pick<FileResult, 'coverage'> {
  language: string;
  source: string;
  sourceHash: string;
  mutants: ReportedMutant[];
}

/** As percentages, or `null` where there was nothing to measure. */
interface Scores {
  score: number | null;
  lineCoverage: number | null;
}

export interface ReportedPackage extends Scores {
  dir: string;
  name?: string;
  path: string;
}

interface CheckSummary
  extends
    Versions,
    Scores,
    Pick<CheckResult, Circumstances | 'shard' | 'staleWaivers' | 'testChoice' | 'testedFromRoot'> {
  folder: string;
  uncoveredLines: Record<string, number[]>;
  placeboTests: Placebos['tests'];
  placeboGaps?: string[];
  packages?: ReportedPackage[];
}

/** In mutation-testing-report-schema, with testbite's own fields added. */
export interface CheckReport {
  schemaVersion: '2';
  thresholds: { high: number; low: number };
  framework: { name: 'testbite'; version: string };
  testbite: CheckSummary;
  files: Record<string, ReportedFile>;
  testFiles: Record<string, { tests: { id: string; name: string }[] }>;
}

export interface ClaimsReport {
  claims: (Omit<Claim, 'level'> & { level: Level | null })[];
  testbite: Versions & Pick<ClaimsResult, Circumstances | 'alreadyEmpty'> & { static: boolean };
}

export interface VerifyReport extends Pick<VerifyResult, 'command' | 'replayable' | 'chosen' | 'stopped'> {
  testbite: Versions;
  agreed: number;
  disagreed: number;
  unknown: number;
  unjudged?: number;
  replays: Replay[];
  receipts?: {
    test: { file: string; name: string; sentence: string };
    mutant: { id: string; file: string; original: string; replacement: string; position?: Position };
    state: 'holds' | 'test-gone' | 'code-changed' | 'kills-no-more' | 'fails-now' | 'unknown';
    detail?: string;
  }[];
}

export interface WaiveReport {
  testbite: Versions;
  kind: 'add' | 'all' | 'remove' | 'prune' | 'move';
  /** Those that were added or moved, or else removed. So are `findings`. */
  waivers: StaleWaiver[];
  findings: { id: string; file: string; unit: string; reason: string }[];
  notes: string[];
  warnings: string[];
}

/** The JSON of `review` and `catches`. */

import type { Finding } from '../../core/finding.ts';
import type { Scene } from '../../core/scene.ts';
import type { Outcome } from '../../trial/proposal.ts';
import type { CitedRequirement, Versions } from './common.ts';
import type { DescribedMutant } from './trial.ts';

type Seen = Pick<Finding, 'expected' | 'actual' | 'counterexample'>;

interface ReviewedTest {
  id: string;
  kind: 'delivered' | 'unproven' | 'finding';
  name: string;
  file: string;
}

/** What only a finding of `hunt` has. */
export interface HuntedFields extends Seen, Pick<Finding, 'confidence' | 'doubts' | 'plainTest' | 'scene'> {
  requirement: CitedRequirement | null;
  alike: { name: string; sentence: string; file: string; text: string; failure: string }[];
  lapsed?: true;
}

interface Done extends ReviewedTest, Seen {
  action: 'accepted' | 'dropped' | 'edited' | 'kept' | 'fails' | 'passes';
  outcome?: Outcome;
  reason?: string;
  remedy?: string;
  finding?: string;
  companions?: string[];
  scene?: Scene;
}

interface Waiting extends ReviewedTest, Partial<HuntedFields> {
  sentence: string;
  text: string;
  kills: DescribedMutant[];
  failure?: string;
  outdated?: string;
  edit?: { text: string; outcome: string; reason: string };
  unit?: Finding['unit'];
  mode?: string;
  settled?: string;
}

export interface ReviewReport {
  testbite: Versions;
  done: Done[];
  waiting: Waiting[];
  running?: { file: string; mode: string; command: string; variables: string[]; starter?: string }[];
  notes: string[];
}

interface Catch extends Seen, Pick<Finding, 'id' | 'unit' | 'name' | 'sentence' | 'failure' | 'confidence' | 'mode'> {
  date: string;
  requirement: CitedRequirement | null;
  model: string;
  commit: string | null;
}

export interface CatchesReport {
  testbite: Versions;
  /** The newest first. */
  catches: Catch[];
  notes: string[];
}

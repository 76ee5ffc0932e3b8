/** A job's result in the shape that Markdown, SARIF, annotations and the plainer parts of HTML share. */

import type { RuleId } from './rules.ts';

/** Something to look at, at one place. All its texts are the user's own, unescaped. */
export interface Remark {
  /** Its kind, such as `survivor`, `uncovered`, `placebo` or `finding`. */
  rule: RuleId;
  level: 'note' | 'warning' | 'error';
  /** The same in a later run, after lines have moved. It need only differ among the remarks of one rule and file. */
  fingerprint: string;
  /** One line. */
  title: string;
  /** `file` is relative to the folder where the command ran. Lines and columns count from 1, and the end column is exclusive. */
  place?: { file: string; line: number; column?: number; endLine?: number; endColumn?: number };
  /** Such as the edit, the witness, or the requirement that is violated. One with a `language` is code. */
  details: { label: string; text: string; language?: string }[];
  /** Another remark on the same line tells more. Formats that are short of room leave this one out. */
  isMinor?: boolean;
}

export interface Digest {
  /** The command's name. */
  job: string;
  /** One sentence on the outcome. */
  headline: string;
  figures: { label: string; text: string }[];
  gates: { text: string; standing: 'passed' | 'failed' | 'undecided' }[];
  /** The most important first. */
  remarks: Remark[];
  /** With whatever makes the result partial. */
  notes: string[];
  /** Set when the job did not look at all of its scope, so that a missing remark proves nothing. */
  isPartial?: boolean;
  /** What to do now. Commands in them stand between backticks. */
  next?: string[];
}

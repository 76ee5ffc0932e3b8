/** The seam between `hunt` and each mode that tests a running program from outside. */

import type { App, Traffic } from '../../apps/app.ts';
import type { Credentials } from '../../apps/credentials.ts';
import type { Dialect } from '../../apps/tests/dialect.ts';
import type { Requirement } from '../../core/finding.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Copies } from '../../core/runner.ts';
import type { Scene } from '../../core/scene.ts';
import type { Evidence, Subject } from '../../trial/evidence.ts';

export const OUTSIDE_MODES = ['http', 'browser', 'cli'] as const;
export type OutsideMode = (typeof OUTSIDE_MODES)[number];

/** A part of a program that one request asks about: a resource, a page or a subcommand. */
export interface Surface {
  /** Unique in its mode, and the same in every run: `/notes`, `todo add`. */
  name: string;
  /** The document that says most about it, from the project's root. Empty if there is none. */
  file: string;
  /** Its façade. It holds no port, time, absolute path or credential. */
  text: string;
  requirements: Requirement[];
}

/** One run of one test. */
export interface Attempt {
  /** A failure that says nothing of the program, such as a locator that matches nothing, is `faulty`. */
  evidence: Evidence;
  /** Whether it sent a request, or called the program. */
  hasReached: boolean;
  /** What it was that failed, less ids and values, as in `GET /notes/{id} 200`. Failures merge only where this is the same. */
  cause?: string;
  /** Called at most once, before the front closes. Files that it keeps are named by `id`. */
  scene(id: string): Promise<Scene>;
}

export interface Front {
  surfaces: Surface[];
  dialect: Dialect;
  /** Sentences for the reader. */
  notes: string[];
  /** Its own paragraphs of a prompt: what to try, and how a test reaches the program. The rest is in prompts.ts. */
  advice: { aims: string[]; harness: string[]; rules: string[] };
  /** One at a time. The app has been reset, and `traffic` gives what the test has sent so far. */
  attempt(test: Subject, traffic: () => Traffic[]): Promise<Attempt>;
  close(): Promise<void>;
}

export interface Premises {
  project: Project;
  /** `specs` and `openapi` are absolute paths, and the flags have been merged with the config. */
  options: TestChoice & { specs: string[]; openapi?: string; url?: string; bin?: string; pages?: string[] };
  /** They have been `read`. A front makes its own from `granting`. */
  copies: Copies;
  credentials: Credentials;
  /** Starts it on the first call, so that what is wrong with the input can be told first. */
  app: () => Promise<App>;
  signal: AbortSignal;
}

/** Throws a `UserError` for bad input, or when the mode cannot work here. */
export type OpenFront = (premises: Premises) => Promise<Front>;

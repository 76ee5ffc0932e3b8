/** What a tester needs from a runner. */

import type { Order, Report } from '../protocol.ts';
import type { Contacts } from './contact.ts';

export interface Located {
  file: string;
  name: string;
  line: number;
}

export interface Driver<Context> {
  /** The runner's own calls say nothing about the tests. */
  isRunner: (file: string) => boolean;
  /** Objects of the runner's that tests can add to. They are put back after each run. */
  shared?: object[];
  /** Whether the runner fails a test that passes after its timeout has gone by. */
  failsOverrunningTests: boolean;
  currentTest: () => object | undefined;
  /** `undefined` for what is no single test, such as a suite. The line is 0 unless the order records tests. */
  locate(test: object): Located | undefined;
  run(job: Job<Context>): Promise<Outcome>;
  /** The outcome of the present run, when its tests really end the process. */
  exited?(code: number): Outcome;
  /** Drops what the runner kept of the last run. */
  reset?(): void;
}

export interface Job<Context> {
  context: Context;
  order: Order;
  /** Files have changed since the last run. */
  stale: boolean;
  contacts: Contacts;
}

export interface Outcome extends Pick<Report, 'failures' | 'testCount' | 'loaded' | 'doubt' | 'leftovers'> {
  /** Set when the run could never have ended. */
  stuck?: boolean;
  /** Files that the tests read as text through the runner. */
  read?: string[];
  /** Files that the tester loaded once for itself. */
  compiledBy?: string[];
  /** Why the process cannot be used again. */
  spent?: string;
}

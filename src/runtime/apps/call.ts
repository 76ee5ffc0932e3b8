/** One call that a test has made to a command-line program. */

export interface Call {
  cwd: string;
  args: string[];
  /** The rest is known only of a run that was recorded. */
  env?: Record<string, string>;
  stdin?: string;
  stdout?: string;
  stderr?: string;
  /** As a shell gives it: 128 and the number of a signal. */
  exitCode?: number;
}

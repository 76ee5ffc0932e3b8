/** What a call of the library resolves to. */

import type { ExitCode } from '../core/errors.ts';

export type Ended<Report> = Report & {
  /** What the command would exit with. It is not enumerable, so the report stays the command's JSON, and a copy lacks it. */
  readonly exitCode: ExitCode;
};

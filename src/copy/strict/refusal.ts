/** Refuses to run model-written tests where no sandbox of the operating system would hold them. */

import { cannotJudge } from '../../core/errors.ts';
import type { Copies } from '../../core/runner.ts';
import { diagnoseSandbox } from '../../process/diagnosis.ts';

/** Call it before any model is paid, unless `--no-sandbox` is given. */
export function refuseUnconfined(copies: Copies): void {
  if (copies.strict.isConfined) return;
  const { cause, remedy } = diagnoseSandbox(copies.isConfined);
  throw cannotJudge(
    `Model-written tests run only in a sandbox, and ${cause}.`,
    `${remedy}\nOr pass --no-sandbox, which lets those tests read your files and use the network.`,
  );
}

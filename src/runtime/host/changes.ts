/** Tells a runner which files have changed, so that no run meets the code of an earlier edit. */

import type { Session } from './session.ts';

export class Changes {
  /** Kept until the runner has taken them in. If it throws, so does every later run, and the host is replaced. */
  readonly #untold: string[] = [];

  /** Returns whether the testers may hold old code. */
  tell(session: Pick<Session, 'invalidate'>, changed: string[]): boolean {
    this.#untold.push(...changed);
    if (this.#untold.length === 0) return false;
    const isStale = session.invalidate?.([...this.#untold]) ?? true;
    this.#untold.length = 0;
    return isStale;
  }
}

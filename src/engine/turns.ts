/** Keeps runs apart that could disturb each other through ports, databases or files outside their copies. */

import type { Contact } from '../core/run.ts';

export class Turns {
  /** Settles when the last run that had to be alone, and all before it, have ended. */
  #lastAlone: Promise<unknown> = Promise.resolve();
  readonly #together = new Set<Promise<unknown>>();

  /** A run that touches nothing outside never waits. A `shared` one waits for, and holds up, all that do. */
  take<T>(contact: Contact, run: () => Promise<T>): Promise<T> {
    if (contact === 'none' || contact === 'variable') return run();
    const isAlone = contact === 'shared';
    const result = Promise.all([this.#lastAlone, ...(isAlone ? this.#together : [])]).then(run);
    const ended: Promise<unknown> = result.catch(() => {}).then(() => this.#together.delete(ended));
    if (isAlone) this.#lastAlone = ended;
    else this.#together.add(ended);
    return result;
  }
}

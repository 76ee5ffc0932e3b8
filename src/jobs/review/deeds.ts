/** What a review is given, and what it has done about each item. */

import { ExitCode, UserError } from '../../core/errors.ts';
import type { Scene } from '../../core/scene.ts';
import type { Item } from '../../store/proposals.ts';
import type { Outcome } from '../../trial/proposal.ts';
import type { JobOptions } from '../options.ts';

/** Its choice of tests outranks the one that an item's job had. */
export interface ReviewOptions extends JobOptions {
  /** Refuse to try a test where no sandbox would hold it. Default: true. */
  sandbox?: boolean;
  /** Let `--try` reach an app that is not on loopback. Default: false. */
  allowRemote?: boolean;
}

export interface Deed {
  item: Item;
  /** An item that is `kept` waits as before: it could not be accepted, or its edit was not delivered. `--try` gives the last two. */
  action: 'accepted' | 'dropped' | 'edited' | 'kept' | 'fails' | 'passes';
  /** What the test that `fails` has shown just now. */
  seen?: { expected?: string; actual?: string; counterexample?: string; scene?: Scene };
  /** A finding was accepted as a plain test, since it passes now. */
  isFixed?: boolean;
  /** Set when it was tried again. */
  outcome?: Outcome;
  reason?: string;
  remedy?: string;
  /** It was kept only because its proof is out of date. */
  isOutdated?: boolean;
  /** The outcome and the reason are those of the user's text. */
  isEdit?: boolean;
  /** The files that were written beside it, so that it runs without testbite. */
  companions?: string[];
  /** The finding that an edit turned out to be. */
  finding?: string;
  exitCode: ExitCode;
}

export const EDIT_OR_DROP = 'Edit it, or drop it.';

export function kept(item: Item, reason: string, more: Partial<Deed> = {}): Deed {
  return { item, action: 'kept', reason, exitCode: ExitCode.GateFailed, ...more };
}

/** A fault with some items does not stop the rest, or hide what was done before it. */
export async function orKept(
  items: Item[],
  signal: AbortSignal | undefined,
  work: () => Promise<Deed[]>,
): Promise<Deed[]> {
  try {
    signal?.throwIfAborted();
    return await work();
  } catch (error) {
    if (signal?.aborted)
      return items.map((item) => kept(item, 'the run was stopped first', { exitCode: ExitCode.CannotJudge }));
    if (!(error instanceof UserError)) throw error;
    const { cause, remedy, exitCode } = error.problem;
    return items.map((item) => kept(item, cause, { remedy, exitCode }));
  }
}

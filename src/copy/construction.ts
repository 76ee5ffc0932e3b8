/** Builds the tree of one copy, at once or in steps, and for a large project starts from a kept one and keeps it again. */

import { join } from 'node:path';
import { inSlices } from '../core/slices.ts';
import { trace } from '../core/trace.ts';
import { FILES_WORTH_KEEPING } from '../process/shelf.ts';
import { Tripwire } from '../process/tripwire.ts';
import { leaveForLater, type Ledger, type Plot, putBack, takeLeftover, weed } from './leftover.ts';
import { countEntries, type Folder, folder, Tree } from './tree.ts';

interface Plan {
  /** Names the project among kept copies. */
  original: string;
  /** Where the tree goes, and a folder beside it for what that takes. */
  dir: string;
  yard: string;
  work: Folder;
  home: Folder;
}

export class Construction {
  readonly #plan: Plan;
  readonly #tree: Tree;
  readonly #steps = this.#build();
  #stage: 'not kept' | { unchecked: Ledger } | 'partial' | 'whole' = 'not kept';
  #failure: Error | undefined;

  constructor(plan: Plan) {
    const { dir, work, home } = (this.#plan = plan);
    this.#tree = new Tree(
      dir,
      folder([
        ['work', work],
        ['home', home],
        ['tmp', folder()],
      ]),
    );
  }

  finish(): Tree {
    while (this.#step());
    return this.#tree;
  }

  /** Lets other workers go on meanwhile. Resolves early when the signal aborts. */
  advance(signal: AbortSignal): Promise<void> {
    return inSlices(() => !signal.aborted && this.#step());
  }

  /** Call it once nothing runs in the copy. */
  close(): void {
    const stage = this.#stage;
    this.#stage = 'not kept';
    this.#failure ??= new Error('A private copy was used after it had been closed.');
    this.#tree.tripwire?.close();
    if (stage === 'not kept') return;
    if (typeof stage === 'object') putBack(this.#plot('left'), stage.unchecked);
    else leaveForLater(this.#plot('left'), this.#tree.stamps, stage === 'whole');
  }

  /** Says whether there is more to do. A generator that has thrown would say no. */
  #step(): boolean {
    if (this.#failure) throw this.#failure;
    try {
      return !this.#steps.next().done;
    } catch (error) {
      this.#failure = error as Error;
      throw error;
    }
  }

  *#build(): Generator<void, void> {
    const tree = this.#tree;
    const { dir, yard, work } = this.#plan;
    const { files, all } = countEntries(work);
    if (files < FILES_WORTH_KEEPING) return yield* tree.build();

    const setTripwire = (): Tripwire => new Tripwire({ dir, size: all, answers: join(yard, 'touched') });
    const ledger = takeLeftover(this.#plot('taken'));
    if (ledger) {
      this.#stage = { unchecked: ledger };
      // It gets ready meanwhile, but would hear of every file that has yet to be copied.
      if (ledger.rows.size > files / 2) tree.tripwire = setTripwire();
      yield* weed(this.#plot('taken'), ledger, tree.stamps);
    }
    trace(`a copy reuses ${tree.stamps.size} files and folders`);
    this.#stage = 'partial';
    yield* tree.build();
    this.#stage = 'whole';
    const isWatched = (tree.tripwire ??= setTripwire()).arm();
    trace(`a copy is built, and ${isWatched ? 'is' : 'is not'} watched`);
  }

  #plot(aside: string): Plot {
    const { original, dir, yard } = this.#plan;
    const found = this.#tree.entryAt(join(dir, 'work'));
    const description = found?.kind === 'folder' ? found : folder();
    return { original, dir: join(dir, 'work'), description, aside: join(yard, aside) };
  }
}

/** Lets calls start in the order of asking, a few at a time, and only while the worst case stays within the limit. */

export class Budget {
  readonly #limit: number;
  readonly #width: number;
  readonly #running = new Set<{ worst: number }>();
  #spent = 0;
  #line: Promise<unknown> = Promise.resolve();
  #wake: (() => void) | undefined;

  constructor(limit: number, width: number) {
    this.#limit = limit;
    this.#width = width;
  }

  get left(): number {
    return Math.max(0, this.#limit - this.#spent);
  }

  /** Resolves to the function that ends the call with what it cost, or to nothing if it cannot be afforded. */
  admit(worst: number): Promise<((usd: number) => void) | undefined> {
    const turn = this.#line.then(async () => {
      // A running call mostly costs far less than its worst case, so it is waited for.
      while (this.#running.size >= this.#width || (this.#running.size > 0 && !this.#fits(worst))) {
        await new Promise<void>((wake) => (this.#wake = wake));
      }
      if (!this.#fits(worst)) return undefined;
      const call = { worst };
      this.#running.add(call);
      return (usd: number): void => {
        this.#running.delete(call);
        this.#spent += usd;
        this.#wake?.();
      };
    });
    this.#line = turn;
    return turn;
  }

  /** Counts a sum as spent if it can be afforded, and says whether it could. */
  forfeit(usd: number): boolean {
    const fits = this.#fits(usd);
    if (fits) this.#spent += usd;
    return fits;
  }

  #fits(worst: number): boolean {
    return [...this.#running].reduce((sum, call) => sum + call.worst, worst) <= this.left;
  }
}

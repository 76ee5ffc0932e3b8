/** Admits work in the order of its arrival: side by side when it has the same key, and alone when it has none. */

export class Gate {
  /** Settles when all before the latest party have left. */
  #opens: Promise<unknown> = Promise.resolve();
  #party = { key: undefined as object | undefined, inside: new Set<Promise<unknown>>() };

  pass<T>(key: object | undefined, work: () => Promise<T>): Promise<T> {
    if (key === undefined || key !== this.#party.key) {
      this.#opens = Promise.all(this.#party.inside);
      this.#party = { key, inside: new Set() };
    }
    const { inside } = this.#party;
    const result = this.#opens.then(work);
    const left: Promise<unknown> = result.catch(() => {}).then(() => inside.delete(left));
    inside.add(left);
    return result;
  }
}

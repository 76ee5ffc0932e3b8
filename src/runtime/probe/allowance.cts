/** Bounds the time of a run whose calls are slow. It counts the processor's time, to which a busy machine adds nothing. */

/** For the calls of one mutant, and for those of none. Usual calls stay far below both. */
const SHARE_MS = { mutant: 300, plain: 4000 };
const MOST_PARDONS = 3;

const { cpuUsage } = process;

export class Allowance {
  #site: number | undefined;
  #since = usedMs();
  #pardons = 0;

  /** Call it before each task. Those of one site come together. */
  admits(site: number | undefined): boolean {
    const now = usedMs();
    if (site !== this.#site) [this.#site, this.#since] = [site, now];
    return now - this.#since < (site === undefined ? SHARE_MS.plain : SHARE_MS.mutant);
  }

  /** A hang that was not the mutant's doing is not held against it. */
  pardon(): void {
    if (this.#pardons++ < MOST_PARDONS) this.#since = usedMs();
  }
}

function usedMs(): number {
  const { user, system } = cpuUsage();
  return (user + system) / 1000;
}

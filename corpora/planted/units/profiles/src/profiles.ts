export class ProfileCache<Profile> {
  readonly #lookUp: (id: string) => Promise<Profile>;
  readonly #known = new Map<string, Profile>();
  readonly #pending = new Map<string, Promise<Profile>>();

  constructor(lookUp: (id: string) => Promise<Profile>) {
    this.#lookUp = lookUp;
  }

  async get(id: string): Promise<Profile> {
    if (this.#known.has(id)) return this.#known.get(id)!;
    const shared = this.#pending.get(id);
    if (shared) return shared;
    const lookup = this.#lookUp(id);
    this.#pending.set(id, lookup);
    try {
      const profile = await lookup;
      if (this.#pending.get(id) === lookup) this.#known.set(id, profile);
      return profile;
    } finally {
      if (this.#pending.get(id) === lookup) this.#pending.delete(id);
    }
  }

  forget(id: string): void {
    this.#known.delete(id);
    this.#pending.delete(id);
  }
}

/** The folder through which testbite and the guard inside a copy's processes talk: orders one way, a journal the other. */

import { mkdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Journal } from '../core/runner.ts';
import type { Orders, Policy } from '../runtime/guard/policy.cts';

const GUARD = fileURLToPath(new URL('../runtime/guard/guard.cjs', import.meta.url));

/** What the unmutated tests do outside the copy. All the copies of a project share it. */
export interface Habits {
  written: Set<string>;
  blocked: Set<string>;
}

export class GuardPost {
  readonly dir: string;
  readonly preload: string;
  /** The journal's path, as it stands between the quotes of a string literal. */
  readonly journalInSource: string;
  readonly policy: Policy;
  readonly #habits: Habits;
  #mutated = false;
  #ordersSent = '';

  constructor(dir: string, habits: Habits, rules: Omit<Policy, 'journal' | 'orders' | 'preload'>) {
    this.dir = dir;
    this.#habits = habits;
    this.preload = join(dir, 'preload.cjs');
    this.policy = { ...rules, journal: join(dir, 'journal'), orders: join(dir, 'orders.json'), preload: this.preload };
    this.journalInSource = JSON.stringify(this.policy.journal).slice(1, -1);
    mkdirSync(dir);
    writeFileSync(this.policy.journal, '');
    if (rules.withheld) writeFileSync(rules.withheld, '');
    writeFileSync(this.preload, `require(${JSON.stringify(GUARD)}).install(${JSON.stringify(this.policy)});\n`);
    this.setMutated(false);
  }

  get isMutated(): boolean {
    return this.#mutated;
  }

  setMutated(mutated: boolean): void {
    this.#mutated = mutated;
    const orders: Orders = { mutated, habits: [...this.#habits.written] };
    const text = JSON.stringify(orders);
    if (text !== this.#ordersSent) writeFileSync(this.policy.orders, text);
    this.#ordersSent = text;
  }

  /** `wanted` is what the guards of a strict copy noted, in their own words. */
  readJournal(): { journal: Journal; wanted: string[] } {
    const journal: Journal = { sites: [], blocked: [], wroteOutside: false, connected: false };
    const wanted: string[] = [];
    if (statSync(this.policy.journal).size === 0) return { journal, wanted };
    const lines = new Set(readFileSync(this.policy.journal, 'utf8').split('\n'));
    truncateSync(this.policy.journal);
    for (const line of lines) {
      const [, event, value = ''] = /^(\w+) (.*)$/.exec(line) ?? [];
      if (event === 'hit') journal.sites.push(Number(value));
      else if (event === 'connected') journal.connected = true;
      else if (event === 'wanted') wanted.push(JSON.parse(value) as string);
      else if (event === 'wrote') {
        journal.wroteOutside = true;
        if (!this.#mutated) this.#habits.written.add(JSON.parse(value) as string);
      } else if (event === 'blocked') {
        const path = JSON.parse(value) as string;
        if (!this.#mutated) this.#habits.blocked.add(path);
        if (!this.#mutated || !this.#habits.blocked.has(path)) journal.blocked.push(path);
      }
    }
    return { journal, wanted };
  }
}

/** Answers instrumented code: which site is on, which ones ran, and whether a loop has stalled. */

import { LoopStep, SITE_FUNCTION, SITE_GLOBAL, type SiteHandler } from '../sites.ts';
import { now } from './originals.ts';

const TURNS_PER_LOOK = 1024;
/** Time alone would take a loop of a few slow turns for a stalled one. */
const LOOKS_TO_STALL = 256;
const SITE_CALL = new RegExp(`\\b${SITE_FUNCTION}\\d*\\((\\d+)`, 'g');

export interface Switching {
  site?: number;
  /** Absent in an unmutated run, whose loops are never stopped. */
  stallMs?: number;
  /** When set, sites are recorded under whatever this returns as they run. */
  currentTest?: () => object | undefined;
}

export interface Switched {
  ran: Map<object | undefined, Set<number>>;
  /** Sites in functions that were turned into text. */
  printed: Set<number>;
  stalled: boolean;
}

interface Loop {
  turns: number;
  gap: number;
  /** Looks in a row at which the gap had not shrunk, and when the first of them was. */
  stalledLooks: number;
  since: number;
}

let on = -1;
let switching: Switching = {};
let currentTest: Switching['currentTest'];
let switched: Switched = { ran: new Map(), printed: new Set(), stalled: false };
let loops: (Loop | undefined)[] = [];
let lastTest: object | undefined;
let lastRan: Set<number> | undefined;

const handle: SiteHandler = (site, step, left, right) => {
  if (step !== undefined) return stepLoop(site, step, left, right);
  if (currentTest !== undefined) record(site, currentTest());
  return site === on;
};

export function installSwitchboard(): void {
  Object.defineProperty(globalThis, SITE_GLOBAL, { value: handle });

  // A function that is sent elsewhere as text must run there, where no site function exists.
  // oxlint-disable-next-line typescript/unbound-method
  Function.prototype.toString = new Proxy(Function.prototype.toString, {
    apply(toString, self: unknown) {
      const text = toString.call(self);
      if (!text.includes(SITE_FUNCTION)) return text;
      return text.replace(SITE_CALL, (_call, site: string) => {
        switched.printed.add(Number(site));
        return `(() => false)(${site}`;
      });
    },
  });
}

/** What it returns fills up as the run goes. */
export function startSwitching(next: Switching): Switched {
  switching = next;
  on = next.site ?? -1;
  currentTest = next.currentTest;
  lastRan = undefined;
  loops = [];
  switched = { ran: new Map(), printed: new Set(), stalled: false };
  return switched;
}

function record(site: number, test: object | undefined): void {
  if (test !== lastTest || lastRan === undefined) {
    lastTest = test;
    lastRan = switched.ran.get(test) ?? new Set();
    switched.ran.set(test, lastRan);
  }
  lastRan.add(site);
}

function stepLoop(site: number, step: number, left: unknown, right: unknown): boolean {
  const { stallMs } = switching;
  if (stallMs === undefined) return false;
  const loop = (loops[site] ??= { turns: 0, gap: NaN, stalledLooks: 0, since: 0 });
  if (step === LoopStep.Turn) return ++loop.turns % TURNS_PER_LOOK === 0 || switched.stalled;
  if (step === LoopStep.Exit) {
    loop.turns = 0;
    loop.gap = NaN;
    return false;
  }

  const gap = Math.abs(asNumber(left) - asNumber(right));
  // False for NaN too: with anything but numbers there is no telling.
  if (gap >= loop.gap) loop.stalledLooks++;
  else [loop.stalledLooks, loop.since] = [0, now()];
  loop.gap = gap;
  switched.stalled ||= loop.stalledLooks >= LOOKS_TO_STALL && now() - loop.since > stallMs;
  if (switched.stalled) throw new Error('testbite stopped a loop that was getting no nearer to its end');
  return false;
}

function asNumber(value: unknown): number {
  return typeof value === 'number' ? value : NaN;
}

/** Answers instrumented code: which site is on, which ones ran, and whether a loop has stalled. */

import { LoopStep, SITE_FUNCTION, SITE_GLOBAL, type SiteHandler } from '../sites.ts';
import { callingScript } from './caller.ts';
import { contactMark } from './contact.ts';
import { now } from './originals.ts';

const TURNS_PER_LOOK = 1024;
/** A getter in the test of an emptied loop could still end it, so it gets this many turns. */
const SPINS_TO_STALL = 200_000;
const SITE_CALL = new RegExp(`\\b${SITE_FUNCTION}\\d*\\((\\d+)`, 'g');

export interface Switching {
  site?: number;
  /** Absent in an unmutated run, whose loops are never stopped. */
  limits?: { stall: { ms: number; turns: number }; patient: boolean };
  /** When set, sites are recorded under whatever this returns as they run. */
  currentTest?: () => object | undefined;
}

export interface Switched {
  ran: Map<object | undefined, Set<number>>;
  /** Sites in functions that were turned into text. */
  printed: Set<number>;
  /** While sites are recorded: the files that did that. */
  printedBy: Set<string>;
  /** Set once a loop has been stopped. A gap that only stands still proves nothing, since other state may move. */
  stopped?: 'stalled' | 'timed-out';
}

interface Loop {
  turns: number;
  gap: number;
  /** Turns in a row in which the gap has not shrunk, when the first was, and whether it grew at every look. */
  idleTurns: number;
  since: number;
  diverges: boolean;
  /** For an emptied loop, the contact mark at its last turn. */
  mark?: number;
}

let on = -1;
let switching: Switching = {};
let currentTest: Switching['currentTest'];
let switched: Switched = { ran: new Map(), printed: new Set(), printedBy: new Set() };
let loops: (Loop | undefined)[] = [];
let lastTest: object | undefined;
let lastRan: Set<number> | undefined;

const handle: SiteHandler = (site, step, left, right) => {
  if (step !== undefined) return stepLoop(site, step, left, right);
  if (currentTest !== undefined) record(site, currentTest());
  return site === on;
};

export function installSwitchboard(realm: Pick<typeof globalThis, 'Function'> = globalThis): void {
  Object.defineProperty(realm, SITE_GLOBAL, { value: handle });

  // A function that is sent elsewhere as text must run there, where no site function exists.
  // oxlint-disable-next-line typescript/unbound-method
  realm.Function.prototype.toString = new Proxy(realm.Function.prototype.toString, {
    apply(toString, self: unknown) {
      const text = toString.call(self);
      if (!text.includes(SITE_FUNCTION)) return text;
      if (currentTest !== undefined) switched.printedBy.add(callingScript());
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
  switched = { ran: new Map(), printed: new Set(), printedBy: new Set() };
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
  const { limits } = switching;
  if (limits === undefined) return false;
  const loop = (loops[site] ??= { turns: 0, gap: NaN, idleTurns: 0, since: 0, diverges: true });
  if (step === LoopStep.Turn) return ++loop.turns % TURNS_PER_LOOK === 0 || switched.stopped !== undefined;
  if (step === LoopStep.Exit) {
    loop.turns = 0;
    loop.gap = NaN;
    return false;
  }
  if (step === LoopStep.Gap) switched.stopped ??= lookAt(loop, Math.abs(asNumber(left) - asNumber(right)), limits);
  else if (loop.mark !== contactMark()) [loop.mark, loop.turns] = [contactMark(), 0];
  else if (++loop.turns > SPINS_TO_STALL) switched.stopped ??= 'stalled';
  if (switched.stopped) throw new Error('testbite stopped a loop that was getting no nearer to its end');
  return false;
}

function lookAt(loop: Loop, gap: number, { stall, patient }: NonNullable<Switching['limits']>): Switched['stopped'] {
  // False for NaN too: with anything but numbers there is no telling.
  if (gap >= loop.gap) {
    loop.idleTurns += TURNS_PER_LOOK;
    loop.diverges &&= gap > loop.gap;
  } else [loop.idleTurns, loop.since, loop.diverges] = [0, now(), true];
  loop.gap = gap;
  if (loop.idleTurns < stall.turns || now() - loop.since < stall.ms) return undefined;
  return loop.diverges ? 'stalled' : patient ? undefined : 'timed-out';
}

function asNumber(value: unknown): number {
  return typeof value === 'number' ? value : NaN;
}

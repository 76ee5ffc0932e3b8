/** One run in a tester: switch the mutant on, run the tests, see what they touched, and clean up after them. */

import type { FromTester, Report, ToTester } from '../protocol.ts';
import { send } from './channel.ts';
import { noteComparisons } from './compared.ts';
import { type Contacts, startContacts, touchUnwatched } from './contact.ts';
import { startDeadlines } from './deadlines.ts';
import type { Driver, Outcome } from './driver.ts';
import { type FileUse, startFileUse } from './files.ts';
import { collectGarbageIfDue, compilerMb, hasGrownLarge } from './heap.ts';
import { AFTERLIFE_MS, heldResources } from './idle.ts';
import { lastingChange } from './lasting.ts';
import { now, sleep } from './originals.ts';
import { beforeEffect, setReadOnly } from './read-only.ts';
import type { Realm } from './realm.ts';
import { takeSetUpSites } from './set-up-sites.ts';
import { startSwitching, type Switched } from './switchboard.ts';
import { cancelTimers, noteSetters, settersOfPending } from './timers.ts';

const LONGEST_PATH = 4096;

const builtinsLoaded = (process as unknown as { moduleLoadList: string[] }).moduleLoadList;

export interface Bench {
  driver: Driver<never>;
  realm: Realm;
}

interface Watched {
  contacts: Contacts;
  files: FileUse;
  switched: Switched;
}

let onExit: ((code: number) => void) | undefined;

/** The tests are ending the process, so this is the last chance to report. */
export function reportExit(code: number): void {
  onExit?.(code);
}

export async function runOnce(
  bench: Bench,
  { context, order, stale }: Extract<ToTester, { kind: 'run' }>,
): Promise<FromTester> {
  const { driver, realm } = bench;
  realm.enterFolder();
  setReadOnly(order.readOnly);
  const contacts = startContacts();
  const watched: Watched = {
    contacts,
    files: startFileUse(order.record !== undefined, driver.isRunner),
    switched: startSwitching({
      site: order.site,
      limits: order.mutated ? order.limits : undefined,
      currentTest: order.record && driver.currentTest,
    }),
  };
  noteComparisons(order.explains === true);
  noteSetters(order.explains === true && order.record !== undefined);
  startDeadlines(order.limits.patient && driver.failsOverrunningTests);

  const done = (report: Report, spent: string | undefined): FromTester => {
    const alive = contacts.children.filter(
      (child) => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
    );
    const leftProcess = alive.some(({ killed }) => !killed);
    return { kind: 'done', report: { ...report, leftProcess }, leftProcesses: alive.length > 0, spent };
  };
  onExit = (code) => {
    if (driver.exited) {
      const report = { ...reportOf(driver.exited(code), watched, driver), exitedEarly: true };
      send(done(report, 'the tests ended it'));
    }
  };
  const outcome = await driver.run({ context: context as never, order, stale, contacts });
  onExit = undefined;
  const leftTimers = settersOfPending();
  const spent = outcome.stuck
    ? 'a run never ended'
    : (outcome.spent ?? lastingChange() ?? (await cleanUp(bench, contacts)));
  const report = { ...reportOf(outcome, watched, driver), leftTimers };
  return done(order.record === 'tests' ? report : { ...report, byTest: undefined }, spent);
}

function reportOf(outcome: Outcome, { contacts, files, switched }: Watched, driver: Bench['driver']): Report {
  const { failures, testCount, stuck, doubt, read = [], compiledBy = [] } = outcome;
  if (builtinsLoaded.includes('NativeModule sqlite')) {
    beforeEffect();
    touchUnwatched('outside');
  }
  const end = switched.stopped ?? (failures.length > 0 ? 'failed' : stuck ? 'timed-out' : 'passed');
  const loaded = outcome.loaded.filter((file) => !file.includes('/node_modules/'));
  return {
    end,
    failures,
    testCount,
    contact: contacts.level,
    written: contacts.unwatched ? 'unknown' : possible(files.written),
    loaded,
    read: [...possible(files.read), ...read],
    seen: files.searched || contacts.unwatched ? 'unknown' : possible(files.seen),
    setupInputs: [
      ...compiledBy,
      ...[...files.byCompiler].filter((file) => !loaded.includes(file) && !files.seen.has(file)),
    ],
    leftovers: outcome.leftovers,
    compilerMb: compilerMb(),
    printed: [...switched.printed],
    printedBy: [...switched.printedBy],
    inSetup: takeSetUpSites(),
    doubt: end === 'passed' ? doubt : undefined,
    ...readSites(switched.ran, driver),
  };
}

/** Tests of error handling ask for names that no file can have. */
function possible(paths: Set<string>): string[] {
  return [...paths].filter((path) => path.length <= LONGEST_PATH && !path.includes('\0'));
}

function readSites(ran: Switched['ran'], driver: Bench['driver']): Pick<Report, 'ran' | 'byTest'> {
  const counts = new Map<number, number>();
  const byTest: NonNullable<Report['byTest']> = [];
  for (const [owner, sites] of ran) {
    const test = owner && driver.locate(owner);
    for (const site of sites) counts.set(site, (counts.get(site) ?? 0) + Number(test !== undefined));
    if (test) byTest.push({ ...test, sites: [...sites] });
  }
  return { ran: [...counts], byTest };
}

/** Returns why the process is not as good as new. */
async function cleanUp({ realm, driver }: Bench, { closers }: Contacts): Promise<string | undefined> {
  startSwitching({});
  startDeadlines(false);
  driver.reset?.();
  for (const close of closers) close();
  cancelTimers();
  collectGarbageIfDue();
  if (hasGrownLarge()) return 'it has grown large';
  const held = (): string | undefined => heldResources()[0];
  const changed = realm.restore();
  if (changed !== undefined || held() === undefined) return changed;
  // Sockets that were closed take a moment to go. What ran in that moment is cleaned up after, too.
  for (const end = now() + AFTERLIFE_MS; held() !== undefined && now() < end; cancelTimers()) await sleep(1);
  return held() === undefined ? realm.restore() : `a ${held()} is still open`;
}

/** One run in a tester: switch the mutant on, run the tests, see what they touched, and clean up after them. */

import { forgetViteModules } from '../warm/compile-cache.ts';
import { type Contacts, startContacts, touchUnwatched } from '../warm/contact.ts';
import { startFileUse } from '../warm/files.ts';
import { collectGarbageIfDue } from '../warm/heap.ts';
import { lastingChange } from '../warm/lasting.ts';
import type { NativeModules } from '../warm/native-modules.ts';
import { nextTurn, now, sleep } from '../warm/originals.ts';
import { beforeEffect, setReadOnly } from '../warm/read-only.ts';
import type { Realm } from '../warm/realm.ts';
import { startSwitching } from '../warm/switchboard.ts';
import { cancelTimers, pendingDelays } from '../warm/timers.ts';
import { holdOpen, isAsking } from './channel.ts';
import { ringNextDeadline, startDeadlines } from './deadlines.ts';
import type { Driver } from './drivers.ts';
import type { FromTester, Hooks, Report, ToTester } from './protocol.ts';
import { readResults, readSites, unhandled } from './results.ts';
import { type Heard, startHearing } from './rpc.ts';
import { currentTask, forgetModuleTexts, resetVitestState } from './vitest-state.ts';

/** A real worker lives on for about this long after its last test, and an error in that time may fail the run. */
const AFTERLIFE_MS = 25;
const RETIRE_AT_BYTES = 550 * 1024 * 1024;

/** What an idle tester holds: its channel and its standard streams. */
const IDLE_RESOURCE = /^(?:PipeWrap|TTYWrap)$/;

const residentBytes = process.memoryUsage.rss;
const activeResources = process.getActiveResourcesInfo.bind(process);
const builtinsLoaded = (process as unknown as { moduleLoadList: string[] }).moduleLoadList;

export interface Bench {
  driver: Driver;
  hooks: Hooks;
  realm: Realm;
  modules: NativeModules;
  isRunner: (file: string) => boolean;
  /** Whether this Vitest fails a test that passes after its timeout has gone by. */
  failsOverrunningTests: boolean;
}

let idle: (() => void) | undefined;

/** The event loop has run dry in the middle of a run. */
export function onIdle(): void {
  idle?.();
}

export async function runOnce(
  bench: Bench,
  { context, order, stale }: Extract<ToTester, { kind: 'run' }>,
): Promise<FromTester> {
  const { driver, realm, modules } = bench;
  realm.enterFolder();
  modules.begin();
  driver.config.bail = order.bail ? 1 : undefined;
  if (order.record === 'tests') driver.config.includeTaskLocation = true;
  if (stale) {
    forgetViteModules();
    forgetModuleTexts();
  }
  setReadOnly(order.readOnly);
  const heard = startHearing(stale);
  const contacts = startContacts();
  const files = startFileUse(order.record && bench.isRunner);
  const switched = startSwitching({
    site: order.site,
    limits: order.mutated ? order.limits : undefined,
    currentTest: order.record && currentTask,
  });
  startDeadlines(order.limits.patient && bench.failsOverrunningTests);

  let certainErrors = 0;
  const afterTests = async (): Promise<void> => {
    await nextTurn();
    certainErrors = heard.errors.length;
    if (certainErrors === 0 && readResults(heard.files).failures.length === 0) await outliveTests();
  };
  const workerErrors = await untilStuck(contacts, () => driver.run(context, afterTests));

  const results = readResults(heard.files);
  const errors = [...(workerErrors ?? []), ...(bench.hooks.filtersErrors ? [] : heard.errors.slice(0, certainErrors))];
  const failures = [...results.failures, ...errors.map(unhandled)];
  if (builtinsLoaded.includes('NativeModule sqlite')) {
    beforeEffect();
    touchUnwatched('outside');
  }
  const { level: contact, unwatched } = contacts;

  for (const file of heard.imported) modules.noteImport(file);
  const native = modules.forget();
  const spent =
    workerErrors === undefined
      ? 'a run never ended'
      : (native.kept ?? lastingChange() ?? (await cleanUp(bench, contacts)));
  driver.config.includeTaskLocation &&= order.record !== 'tests';

  const report: Report = {
    end: switched.stopped ?? (failures.length > 0 ? 'failed' : workerErrors ? 'passed' : 'timed-out'),
    failures,
    testCount: results.testCount,
    contact,
    written: unwatched ? 'unknown' : [...files.written],
    loaded: [...heard.loaded, ...native.files].filter((file) => !file.includes('/node_modules/')),
    read: [...files.read, ...heard.read],
    printed: [...switched.printed],
    ...readSites(switched.ran, order.record === 'tests'),
  };
  if (report.end === 'passed') report.doubt = doubtAbout(heard, context.files.length);
  const leftProcesses = contacts.children.some(
    (child) => child.pid !== undefined && child.exitCode === null && child.signalCode === null,
  );
  return { kind: 'done', report, leftProcesses, spent };
}

/**
 * A test that awaits what nothing can ever settle will time out, so there is no need to wait for that.
 * Resolves to `undefined` when not even a timeout is coming.
 */
function untilStuck<T>(contacts: Contacts, run: () => Promise<T>): Promise<T | undefined> {
  return new Promise<T | undefined>((resolve, reject) => {
    idle = () => {
      const mayWake = contacts.unwatched || contacts.level === 'shared' || pendingDelays().length > 0;
      if (mayWake) holdOpen(true);
      else if (!ringNextDeadline()) resolve(undefined);
    };
    holdOpen(false);
    run().then(resolve, reject);
  }).finally(() => {
    idle = undefined;
    holdOpen(true);
  });
}

async function outliveTests(): Promise<void> {
  const end = now() + AFTERLIFE_MS;
  const isBusy = (): boolean =>
    isAsking() ||
    pendingDelays().some((delay) => now() + delay < end) ||
    activeResources().some((name) => /Req|Immediate/.test(name));
  while (isBusy() && now() < end) await sleep(1);
}

function doubtAbout(heard: Heard, fileCount: number): string | undefined {
  if (heard.errors.length > 0) return 'an error outside the tests may or may not fail the command';
  if (heard.logRefused) return "the config's onConsoleLog threw";
  if (heard.files.length !== fileCount) return 'Vitest reported no result for a test file';
  return undefined;
}

/** Returns why the process is not as good as new. */
async function cleanUp({ realm, driver }: Bench, { closers }: Contacts): Promise<string | undefined> {
  startSwitching({});
  startDeadlines(false);
  resetVitestState(driver);
  for (const close of closers) close();
  cancelTimers();
  collectGarbageIfDue();
  if (residentBytes() > RETIRE_AT_BYTES) return 'it has grown large';
  const held = (): string | undefined =>
    isAsking() ? 'question' : activeResources().find((name) => !IDLE_RESOURCE.test(name));
  const changed = realm.restore();
  if (changed !== undefined || held() === undefined) return changed;
  // Sockets that were closed take a moment to go. What ran in that moment is cleaned up after, too.
  for (const end = now() + AFTERLIFE_MS; held() !== undefined && now() < end; cancelTimers()) await sleep(1);
  return held() === undefined ? realm.restore() : `a ${held()} is still open`;
}

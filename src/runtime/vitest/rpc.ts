/**
 * Plays Vitest's main process for the worker code in a tester. Results are kept here, and modules are served from
 * memory, so that a run usually needs nothing from the host.
 */

import { noteLasting } from '../warm/lasting.ts';
import { nextTurn } from '../warm/originals.ts';
import { type Selection, skipsAny } from '../warm/skipping.ts';
import { pendingDelays } from '../warm/timers.ts';
import { type Answer, ask } from '../warm/channel.ts';
import type { Hooks } from './task.ts';
import { passOver, type TestError, type TestTask } from './results.ts';
import { forgetUnloadedTexts } from './vitest-state.ts';

/** What Vitest told its main process during one run. */
export interface Heard {
  files: TestTask[];
  errors: TestError[];
  /** Absolute paths. */
  loaded: Set<string>;
  imported: Set<string>;
  read: Set<string>;
  /** Whether the config's `onConsoleLog` threw. */
  logRefused: boolean;
}

export type Rpc = Record<string, (...args: never[]) => unknown>;

const AS_TEXT = /\?.*\braw\b/;
const WORKER_FIXTURE = /\bscope: *['"]worker['"]/;

const answers = new Map<string, Answer>();
let heard = listenAfresh();
let atOnce = true;
let selection: Selection = { skip: [] };

/** What it returns fills up as the run goes. */
export function startHearing(stale: boolean, selected: Selection): Heard {
  selection = selected;
  if (stale) answers.clear();
  atOnce = true;
  return (heard = listenAfresh());
}

/** Tests and timers can tell an answer from memory by its coming at once, so that ends when the first one starts. */
export function stopAnsweringAtOnce(): void {
  if (atOnce) forgetUnloadedTexts();
  atOnce = false;
}

/** A module whose text is kept from an earlier run is not fetched again. */
export function noteEvaluated(id: string): void {
  if (!id.startsWith('/')) return;
  const file = id.split('?')[0]!;
  heard.loaded.add(file);
  if (AS_TEXT.test(id)) heard.read.add(file);
}

function listenAfresh(): Heard {
  return { files: [], errors: [], loaded: new Set(), imported: new Set(), read: new Set(), logRefused: false };
}

export function createRpc(hooks: Hooks, keepsWorkerFixtures: boolean): Rpc {
  const methods: Rpc = {
    async fetch(...args: unknown[]) {
      const { loaded, imported, read } = heard;
      const { result, file } = await remembered('fetch', args);
      const module = result as { externalize?: string; invalidate?: boolean; code?: string };
      if (keepsWorkerFixtures && WORKER_FIXTURE.test(module.code ?? ''))
        noteLasting('a fixture lasts as long as its worker');
      if (file?.startsWith('/')) {
        loaded.add(file);
        if (module.externalize) imported.add(file);
        // Vitest 2 and 3 evaluate a module under its bare path, so only this request shows the query.
        if (AS_TEXT.test(String(args[0]))) read.add(file);
      }
      // True only of a first transform. Said again, it would evaluate the module twice in one run.
      return module.invalidate ? { ...module, invalidate: false } : module;
    },
    resolve: (...args: unknown[]) => resultOf('resolve', args),
    resolveId: (...args: unknown[]) => resultOf('resolveId', args),
    async resolveSnapshotPath(...args: unknown[]) {
      await nextTurn(); // As in a real worker, the event loop turns before the first test.
      const path = await resultOf('resolveSnapshotPath', args);
      stopAnsweringAtOnce();
      return path;
    },
    onCollected(files: TestTask[]) {
      heard.files.push(...files);
      if (skipsAny(selection)) for (const file of files) passOver(file, selection);
    },
    onQueued() {
      atOnce = pendingDelays().length === 0;
    },
    onUnhandledError(error: TestError) {
      if (!hooks.ignoresErrors) heard.errors.push(error);
    },
    async onUserConsoleLog({ content, type }: { content: string; type: string }) {
      const run = heard;
      if (hooks.seesLogs) await ask('onConsoleLog', [content, type]).catch(() => (run.logRefused = true));
    },
    getCountOfFailedTests: () => Promise.resolve(0),
    onTaskArtifactRecord: (_test: string, artifact: unknown) => Promise.resolve(artifact),
    onTaskAnnotate: (_test: string, annotation: unknown) => Promise.resolve(annotation),
    $rejectPendingCalls: () => [],
  };
  const acknowledge = (): Promise<undefined> => Promise.resolve(undefined);
  return new Proxy(methods, {
    get: (_methods, name: string) => methods[name] ?? (name === 'then' ? undefined : acknowledge),
  });
}

async function resultOf(method: string, args: unknown[]): Promise<unknown> {
  return (await remembered(method, args)).result;
}

async function remembered(method: string, args: unknown[]): Promise<Answer> {
  const key = [method, ...args.slice(0, 3)].join('\0');
  const known = answers.get(key);
  if (known && atOnce) return known;
  const answer = await ask(method, args);
  if (answer.result) answers.set(key, answer);
  return answer;
}

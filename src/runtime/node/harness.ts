/** Gives each run a new instance of `node:test`, and follows what it reports. */

import { fileURLToPath } from 'node:url';
import { wrap } from '../guard/wrap.cts';
import { builtins, internal } from '../native/internals.ts';
import type { Life } from '../native/lifetime.ts';
import type { TestFailure } from '../protocol.ts';
import { tellTimeout } from '../warm/deadlines.ts';
import type { Located } from '../warm/driver.ts';
import { failureOf } from '../warm/failures.ts';
import { isSkipped, type Selection, skipsAny } from '../warm/skipping.ts';

/** The modules that keep state: the root test, the mocks, the snapshots, added assertions and the parsed flags. */
const STATEFUL = /^(?:test|internal\/test_runner\/(?:harness|utils|test|assert|snapshot|mock\/mock))$/;

export interface Test {
  name: string;
  parent?: Test | null;
  fn: () => unknown;
  skip(): void;
  reportedType?: string;
  loc?: { file?: string; line: number };
}

interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  todo?: unknown;
  skip?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

export class Progress {
  /** Those that fail the command in every version. */
  readonly failures: TestFailure[] = [];
  testCount: number | undefined;
  current: Test | undefined;
  readonly life: Life;
  readonly #file: string;
  readonly #selection: Selection;
  readonly #onFailure: () => void;
  readonly #titles: string[] = [];

  constructor(file: string, life: Life, selection: Selection, onFailure: () => void) {
    this.#selection = selection;
    this.#file = file;
    this.life = life;
    this.#onFailure = onFailure;
  }

  locate(test: Test): Located {
    return { file: this.#file, name: titlesOf(test).join(' > '), line: this.#lineOf(test.loc) };
  }

  start(test: Test): void {
    this.current = test;
    if (!skipsAny(this.#selection) || !test.parent || !isSkipped(this.#selection, this.#file, titlesOf(test))) return;
    test.fn = () => {};
    test.skip();
  }

  hear(type: unknown, event: TestEvent): void {
    const { name, nesting, todo, skip, details } = event;
    if (type === 'test:start') this.#titles.splice(nesting, Infinity, name);
    if (this.life.isOver || (type !== 'test:pass' && type !== 'test:fail')) return;
    this.testCount = (this.testCount ?? 0) + Number(skip === undefined && details?.type !== 'suite');
    if (type === 'test:pass' || todo !== undefined || skip !== undefined) return;
    const { failureType, cause } = details?.error ?? {};
    if (failureType === 'subtestsFailed') return;
    const test = {
      file: this.#file,
      name: [...this.#titles.slice(0, nesting), name].join(' > '),
      line: this.#lineOf(event),
    };
    this.failures.push(failureOf(failureType === 'hookFailed' ? 'hook' : 'throw', cause ?? details?.error, test));
    this.#onFailure();
  }

  /** 0 for a test that another file declares. */
  #lineOf({ file, line = 0 }: { file?: string; line?: number } = {}): number {
    return (file?.startsWith('file:') ? fileURLToPath(file) : file) === this.#file ? line : 0;
  }
}

function titlesOf({ name, parent }: Test): string[] {
  return parent ? [...titlesOf(parent), name] : [];
}

/** What it returns starts a run. */
export function followHarness(): (progress: Progress) => void {
  const stateful = [...builtins()].filter(([id]) => STATEFUL.test(id)).map(([, builtin]) => builtin);
  const { TestsStream } = internal('test_runner/tests_stream') as { TestsStream: { prototype: object } };
  const owners = new WeakMap<object, Progress>();
  let present: Progress;
  const ownerOf = (stream: object): Progress => owners.get(stream) ?? owners.set(stream, present).get(stream)!;

  wrap(TestsStream.prototype, 'emit', ([type, event], call, stream) => {
    if (String(type).startsWith('test:')) ownerOf(stream as object).hear(type, event as TestEvent);
    return call();
  });
  // Nobody reads the report, and streaming it costs more than most tests do.
  wrap(TestsStream.prototype, 'push', ([message], call) => message !== null || call());
  const onRun = (_args: unknown[], call: () => unknown, self: unknown): unknown => {
    const test = self as Test & { reporter?: object };
    const progress = test.reporter ? ownerOf(test.reporter) : present;
    if (progress.life.isOver) return new Promise(() => {});
    if (test.constructor.name === 'Test') progress.start(test);
    tellTimeout(undefined);
    return call();
  };

  return (progress) => {
    present = progress;
    for (const builtin of stateful) Object.assign(builtin, { loaded: false, exports: {}, module: undefined });
    wrap((internal('test_runner/test') as { Test: { prototype: object } }).Test.prototype, 'run', onRun);
  };
}

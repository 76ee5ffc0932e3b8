/** What a tester needs from a runner. */

import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { Order, Report, TestFailure } from '../protocol.ts';
import { comparedIn } from './compared.ts';
import type { Contacts } from './contact.ts';

const START_FOLDER = process.cwd();
const DEEPEST_CAUSE = 4;
/** Mocha makes its paths relative. */
const FIRST_FRAME = /^ +at (?:async )?(?:[^(\n]*\()?(file:\/\/)?([^:?(\n]+\.\w+)(?:\?\S*)?:\d+:\d+/m;

export interface Located {
  file: string;
  name: string;
  line: number;
}

export interface Driver<Context> {
  /** The runner's own calls say nothing about the tests. */
  isRunner: (file: string) => boolean;
  /** Objects of the runner's that tests can add to. They are put back after each run. */
  shared?: object[];
  /** Whether the runner fails a test that passes after its timeout has gone by. */
  failsOverrunningTests: boolean;
  currentTest: () => object | undefined;
  /** `undefined` for what is no single test, such as a suite. The line is 0 unless the order records tests. */
  locate(test: object): Located | undefined;
  run(job: Job<Context>): Promise<Outcome>;
  /** The outcome of the present run, when its tests really end the process. */
  exited?(code: number): Outcome;
  /** Drops what the runner kept of the last run. */
  reset?(): void;
}

export interface Job<Context> {
  context: Context;
  order: Order;
  /** Files have changed since the last run. */
  stale: boolean;
  contacts: Contacts;
}

export interface Outcome extends Pick<Report, 'failures' | 'testCount' | 'loaded' | 'doubt' | 'leftovers'> {
  /** Set when the run could never have ended. */
  stuck?: boolean;
  /** Files that the tests read as text through the runner. */
  read?: string[];
  /** Files that the tester loaded once for itself. */
  compiledBy?: string[];
  /** Why the process cannot be used again. */
  spent?: string;
}

export function failureOf(kind: TestFailure['kind'], error: unknown, test?: TestFailure['test']): TestFailure {
  const { name, message = error, matcherResult, stack } = Object(error) as Record<string, unknown>;
  const isAssertion = kind === 'throw' && test && (name === 'AssertionError' || matcherResult !== undefined);
  const text = typeof message === 'string' ? message : 'It failed with no message.';
  const thrown = { error: typeof name === 'string' ? name : undefined, origin: originOf(stack), trace: traceOf(error) };
  return { kind: isAssertion ? 'assertion' : kind, test, message: text.slice(0, 500), ...thrown, ...comparedIn(error) };
}

function traceOf(error: unknown, depth = 0): string {
  const { name, message, stack, cause, errors } = Object(error) as Record<string, unknown>;
  const frames = typeof stack === 'string' ? (stack.match(/^ +at .*/gm) ?? []) : [];
  const said = typeof message === 'string' ? message : typeof error === 'string' ? error : '';
  // Jest passes on only the message and the stack.
  const kind = name ?? /^\w*Error(?=:)/.exec(typeof stack === 'string' ? stack : '')?.[0];
  const own = [typeof kind === 'string' ? `${kind}: ${said}` : said, ...new Set(frames)].join('\n');
  const inner: unknown = cause ?? (Array.isArray(errors) ? errors[0] : undefined);
  // An assertion on an error is still an assertion.
  return inner && typeof inner === 'object' && name !== 'AssertionError' && depth < DEEPEST_CAUSE
    ? `${own}\nCaused by: ${traceOf(inner, depth + 1)}`
    : own;
}

function originOf(stack: unknown): string | undefined {
  const [, url, path] = (typeof stack === 'string' && FIRST_FRAME.exec(stack)) || [];
  return path && resolve(START_FOLDER, url ? unescape(path) : path);
}

export function unhandled(error: unknown): TestFailure {
  const { message, trace } = failureOf('throw', error);
  return { kind: 'throw', message: `Unhandled error: ${message}`, trace };
}

export function exitFailure(code: number): TestFailure {
  return { kind: 'exit', message: `The test process ended with exit code ${code}.` };
}

/** Turns what a test threw into the failure that a tester reports. */

import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { TestFailure } from '../protocol.ts';
import { comparedIn } from './compared.ts';

const START_FOLDER = process.cwd();
const DEEPEST_CAUSE = 4;
/** Mocha makes its paths relative. */
const FIRST_FRAME = /^ +at (?:async )?(?:[^(\n]*\()?(file:\/\/)?([^:?(\n]+\.\w+)(?:\?\S*)?:\d+:\d+/m;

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

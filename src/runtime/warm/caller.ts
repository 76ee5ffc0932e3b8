/** Tells who called a watched built-in, since the test runner's own calls say nothing about the tests. */

import { fileURLToPath } from 'node:url';

const OWN_CODE = new URL('..', import.meta.url);
const OWN_PATH = decodeURIComponent(OWN_CODE.pathname);
const PASSES_ON = /^node:fs$|\/node_modules\/graceful-fs\//;
/** Each wrapper around a call adds up to three. */
const FRAMES = 40;
const RealError = Error;

/** Stands for the caller while a stack is being formatted, as by a reader of source maps: V8 then gives no frames. */
export const STACK_FORMATTER = 'node:internal/errors';

type Callee = (...args: never[]) => unknown;

/** The file of the nearest caller outside this runtime, and outside what only passes calls on to the file system. */
export function callerFile(): string {
  return filesAbove(callerFile, FRAMES).find((file) => !isOwn(file) && !PASSES_ON.test(file)) ?? '';
}

/** The same as a path, past built-ins such as `String` too. */
export function callingScript(): string {
  const file = filesAbove(callingScript, FRAMES).find((one) => one !== '' && !isOwn(one)) ?? '';
  return file.startsWith('file:') ? fileURLToPath(file) : file;
}

/** Whether code of the project is among the callers. */
export function isCalledByProject(): boolean {
  return filesAbove(isCalledByProject, FRAMES).some(
    (file) => !isOwn(file) && !/^(?:node:|$)|\/node_modules\//.test(file),
  );
}

/** The file that called this running function. One frame costs far less than a stack. */
export function directCallerOf(callee: Callee): string {
  return filesAbove(callee, 1)[0] ?? '';
}

/** The line of the nearest frame in this file, or 0. */
export function lineIn(stack: string | undefined, file: string): number {
  const frames = (stack ?? '').split('\n').map((frame) => frame.replace(/file:\S+/, decodeURI));
  const frame = frames.find((text) => text.includes(`${file}:`));
  return Number(/:(\d+):\d+\)?$/.exec(frame ?? '')?.[1] ?? 0);
}

function isOwn(file: string): boolean {
  return file.startsWith(OWN_CODE.href) || file.startsWith(OWN_PATH);
}

function filesAbove(callee: Callee, depth: number): string[] {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = RealError;
  const holder: { stack?: string[] | string } = {};
  try {
    RealError.prepareStackTrace = filesOf;
    RealError.stackTraceLimit = depth;
    RealError.captureStackTrace(holder, callee);
    return typeof holder.stack === 'string' ? [STACK_FORMATTER] : (holder.stack ?? []);
  } finally {
    RealError.prepareStackTrace = prepareStackTrace;
    RealError.stackTraceLimit = stackTraceLimit;
  }
}

function filesOf(_error: Error, frames: NodeJS.CallSite[]): string[] {
  return frames.map((frame) => frame.getFileName() ?? '');
}

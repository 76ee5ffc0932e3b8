/** Reads what a run says about one proposed test. */

import { posix } from 'node:path';
import { type Failure, isUnsure, type Run, testOf, type Unsure } from '../core/run.ts';
import { isTitled } from './drafts/titles.ts';

export type Evidence =
  | { kind: 'passed' }
  /** In an assertion, or by an exception from the code under test. Nothing else is a kill or a finding. */
  | { kind: 'failed'; message: string }
  /** It cannot load, or throws in its own code. */
  | { kind: 'faulty'; message: string }
  /** It hung or was stopped, which says nothing of the code. */
  | { kind: 'void'; message: string };

export interface Subject {
  name: string;
  file: string;
  /** The test's own source, where that is known. */
  text?: string;
}

const RUNNER_TIMEOUT =
  /\b(?:Test|Hook) timed out in \d|Timeout of \d+ms exceeded|Exceeded timeout of \d|test timed out after \d|Failed: Timeout\b/;
const CANNOT_LOAD = /\b_FailedTest\b|Failed to import test module/;
/** Each captures the name that is to blame. */
const SLIPS = [
  /(?:^|[ .])([\w$]+)\)? is not (?:defined|a function|a constructor|iterable)/,
  /Cannot read properties of \w+ \(reading '([\w$]+)'\)/,
  /name '(\w+)' is not defined/,
  /has no attribute '(\w+)'/,
  /Invalid Chai property: (\w+)/,
];
const MISSING_MODULE = /Cannot find (?:module|package)|ModuleNotFoundError|ImportError/;

/** With `isAlone`, no other test ran. `mentions` tells whether the code under test has a word. */
export function evidenceOf(
  run: Run | Unsure,
  subject: Subject,
  isAlone: boolean,
  mentions: (word: string) => boolean,
): Evidence {
  if (isUnsure(run)) return { kind: 'void', message: `it could not be judged: ${run.unsure}` };
  if (run.blocked.length > 0) return { kind: 'void', message: `the sandbox stopped it: ${run.blocked[0]}` };
  if (run.end !== 'passed' && run.end !== 'failed') return { kind: 'void', message: 'it does not finish' };
  if (isAlone && run.altered.length > 0) return { kind: 'void', message: `it changes ${run.altered[0]}` };

  const own = run.failures.filter((failure) => !isOthers(failure, subject, isAlone));
  const [failure] = own;
  if (!failure) return run.testCount === 0 ? { kind: 'faulty', message: 'it runs no test' } : { kind: 'passed' };
  const message = firstLines(failure);
  if (own.some((one) => RUNNER_TIMEOUT.test(one.message))) return { kind: 'void', message: 'it does not finish' };
  // Where the runner's output cannot be read, this is all that tells an assertion.
  if (failure.kind === 'exit' && /\bAssertionError\b/.test(failure.message)) return { kind: 'failed', message };
  if (isOfFile(failure)) return { kind: 'faulty', message: `it fails outside the test: ${message}` };
  if (failure.kind === 'hook') return { kind: 'faulty', message: `its set-up fails: ${message}` };
  if (failure.kind === 'throw' && isSlip(failure.message, subject, mentions))
    return { kind: 'faulty', message: `it throws in its own code: ${message}` };
  return { kind: 'failed', message };
}

/** Whether it is the failure of the test with this title, or of one of its cases. */
export function isOfTest(failure: Failure, name: string): boolean {
  return isTitled(testOf(failure)?.name ?? '', name);
}

/** Whether no single test is to blame. */
function isOfFile(failure: Failure): boolean {
  const name = testOf(failure)?.name ?? '';
  const isPath = failure.title !== undefined && /^\S+\.[cm]?[jt]sx?$/.test(name);
  return name === '' || isPath || CANNOT_LOAD.test(`${name} ${failure.message}`);
}

function isOthers(failure: Failure, { name, file }: Subject, isAlone: boolean): boolean {
  // A build may have moved the file, and changed its ending.
  const isElsewhere = failure.test?.file !== undefined && stemOf(failure.test.file) !== stemOf(file);
  if (isElsewhere) return !CANNOT_LOAD.test(`${failure.test?.name} ${failure.message}`);
  return !isAlone && !isOfFile(failure) && failure.kind !== 'hook' && !isOfTest(failure, name);
}

function stemOf(path: string): string {
  return posix.parse(path).name;
}

/** Runners report no stack, so a throw is the test's own only when it blames a name that the code does not have. */
function isSlip(message: string, { text = '' }: Subject, mentions: (word: string) => boolean): boolean {
  const blamed = SLIPS.map((slip) => slip.exec(message)?.[1]).find(Boolean);
  const words = text.replaceAll(/^\s*(?:\/\/|#).*/gm, '').split(/[^\w$]+/);
  return MISSING_MODULE.test(message) || (blamed !== undefined && words.includes(blamed) && !mentions(blamed));
}

function firstLines({ message, title }: Failure): string {
  const own = title !== undefined && message.startsWith(`${title}: `) ? message.slice(title.length + 2) : message;
  return own
    .trim()
    .split(/\s*\n\s*/, 4)
    .join(' ')
    .slice(0, 300);
}

/** Reads what a run says about one proposed test. */

import { type Failure, isUnsure, type Run, testOf, type Unsure } from '../core/run.ts';
import { isIn, isOfCode, isTestsFault, type TestFile } from './blame.ts';
import { isTitled } from './drafts/titles.ts';
import { describe, inOneLine } from './wording.ts';

export type Evidence =
  | { kind: 'passed' }
  /** In an assertion, or by an exception from the code under test. Nothing else is a kill or a finding. */
  | { kind: 'failed'; message: string; isCrash: boolean; failure: Failure }
  /** It cannot load, or throws in its own code. */
  | { kind: 'faulty'; message: string }
  /** A property tester has seen its result or its speed vary. */
  | { kind: 'varies'; message: string }
  /** It hung or was stopped, which says nothing of the code. */
  | { kind: 'void'; message: string };

export interface Subject extends TestFile {
  name: string;
}

const RUNNER_TIMEOUT =
  /\b(?:Test|Hook) timed out in \d|Timeout of \d+ms exceeded|Exceeded timeout of \d|test timed out after \d|Failed: Timeout\b|Promise resolution is still pending/;
const CANNOT_LOAD = /\b_FailedTest\b|Failed to import test module/;
const UNSTEADY = /^(?:Flaky\w*|DeadlineExceeded)$/;

/** With `isAlone`, no other test ran. */
export function evidenceOf(run: Run | Unsure, subject: Subject, isAlone: boolean): Evidence {
  if (isUnsure(run)) return { kind: 'void', message: `it could not be judged: ${inOneLine(run.unsure)}` };
  const stop = whatStopped(run, isAlone);
  if (stop !== undefined) return { kind: 'void', message: stop };

  const own = run.failures.filter((failure) => !isOthers(failure, subject, isAlone));
  if (own.some((one) => RUNNER_TIMEOUT.test(one.message))) return { kind: 'void', message: 'it does not finish' };
  if (own.some(({ thrown }) => UNSTEADY.test(thrown?.error ?? '')))
    return { kind: 'varies', message: 'its result or its speed varies' };
  const failure = own.find((one) => !isTestsFault(one, subject, isInTest(one)));
  const isCrash = failure?.thrown?.frames.some((frame) => isOfCode(frame, subject.file)) === true;
  if (failure) return { kind: 'failed', message: describe(failure, subject), isCrash, failure };
  const [fault] = own;
  if (fault) return { kind: 'faulty', message: `${whereOf(fault)}: ${describe(fault, subject)}` };
  return run.testCount === 0 ? { kind: 'faulty', message: 'it is skipped, or runs no test' } : { kind: 'passed' };
}

/** Whether it is the failure of the test with this title, or of one of its cases. */
export function isOfTest(failure: Failure, name: string): boolean {
  return isTitled(testOf(failure)?.name ?? '', name);
}

function whatStopped({ blocked, end, altered, exitedEarly }: Run, isAlone: boolean): string | undefined {
  // Its port is part of the remedy.
  if (blocked.length > 0) return `the sandbox stopped it: ${blocked[0]}`;
  if (end === 'out-of-memory') return 'it runs out of memory';
  if (end !== 'passed' && end !== 'failed') return 'it does not finish';
  if (exitedEarly) return 'it ends the test process';
  return isAlone && altered.length > 0 ? `it changes ${altered.toSorted()[0]}` : undefined;
}

function whereOf(failure: Failure): string {
  if (failure.kind === 'build') return 'the build rejects it';
  if (failure.kind === 'exit') return 'it fails in its own code, or ends the command';
  if (isOfFile(failure)) return 'it fails outside the test';
  return failure.kind === 'hook' ? 'its set-up fails' : 'it throws in its own code';
}

function isInTest(failure: Failure): boolean {
  return !isOfFile(failure) && failure.kind !== 'hook';
}

/** Whether no single test is to blame. */
function isOfFile(failure: Failure): boolean {
  const name = testOf(failure)?.name ?? '';
  const isPath = failure.title !== undefined && /^\S+\.[cm]?[jt]sx?$/.test(name);
  return name === '' || isPath || CANNOT_LOAD.test(`${name} ${failure.message}`);
}

function isOthers(failure: Failure, { name, file }: Subject, isAlone: boolean): boolean {
  const isElsewhere = failure.test !== undefined && !isIn(failure.test, file);
  if (isElsewhere) return !CANNOT_LOAD.test(`${failure.test?.name} ${failure.message}`);
  if (isAlone) return false;
  if (isInTest(failure)) return !isOfTest(failure, name);
  // Where the output names no test, its stack still may.
  const inTests = failure.thrown?.frames.filter((frame) => !frame.isInstalled && !isOfCode(frame, file)) ?? [];
  return failure.kind === 'exit' && inTests.length > 0 && !inTests.some((frame) => isIn(frame, file));
}

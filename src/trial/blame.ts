/** Tells from a failure's stack whether the code is to blame, or the test itself. When in doubt it is the code. */

import { posix } from 'node:path';
import type { Failure, Frame, Thrown } from '../core/run.ts';
import { languageOf } from '../languages/index.ts';

export interface TestFile {
  file: string;
  /** As it was run. */
  text: string;
}

export const ASSERTIONS = /^(?:\w*Assert(?:ion)?Error|Failed|TestingLibraryElementError)$/;
/** Their errors are verdicts on a value, whatever their class. A renderer throws for what a component gave it. */
export const JUDGES =
  /^node:(?:internal\/)?assert|\/(?:chai[\w-]*|expect|should|supertest|sinon|uvu|ava|tape?|vitest|jest-(?:snapshot|matcher-utils)|@(?:vitest|jest)\/(?:expect|snapshot)[\w-]*|@testing-library\/[\w-]+|@vue\/test-utils)\//;
/** What the language throws at a slip. An assertion that hides its own frames throws none of these. */
const ACCIDENTS = /^(?:Type|Reference|Syntax|Range|URI)Error$/;
/** The ways in which test tools say that they were misused, some of them by an assertion. */
const MISUSE =
  /Invalid Chai property|process\.exit unexpectedly called|Database (?:queries to .* are|access) not allowed|async def functions are not natively supported|^(?:[\w.]+\.)?(?:FailedHealthCheck|FixtureLookupError)\b|^fixture '.*' not found/;
export const PROPERTY_IS_FALSE = /Property failed by returning false/;
const IMPORTS = /\b(?:import|require)\b|\bfrom\s*['"]/;

/** `isInTest` says that it came in a test's own body, and not as its file loaded or in a hook. */
export function isTestsFault({ kind, thrown, message }: Failure, test: TestFile, isInTest: boolean): boolean {
  if (!thrown) return !isInTest && !(kind === 'exit' && /\bAssertionError\b/.test(message));
  const { error = '', text, frames } = thrown;
  const [innermost] = frames.filter(({ isInstalled }) => !isInstalled);
  const own = frames.find((frame) => isIn(frame, test.file));
  const isThroughCode = frames.some((frame) => isOfCode(frame, test.file));
  if (MISUSE.test(text) || MISUSE.test(message)) return !(isThroughCode && /process\.exit/.test(text));
  // A module that throws as it is imported fails any test at all, and so proves nothing of this one.
  if (!isInTest && kind !== 'hook' && !(own && !IMPORTS.test(lineOf(own, test) ?? '')))
    return kind !== 'exit' || (error !== '' && !ASSERTIONS.test(error)) || isThroughCode;
  if (kind === 'assertion' || ASSERTIONS.test(error) || PROPERTY_IS_FALSE.test(text)) return false;
  if (!innermost) return !isInTest;
  return !isOfCode(innermost, test.file) && isSlip(thrown, innermost, test, isThroughCode);
}

/** The frame of the test's own file that is nearest to the throw. */
export function placeIn({ thrown }: Failure, test: TestFile): { line: number; code: string } | undefined {
  const frame = thrown?.frames.find(({ file, isInstalled }) => !isInstalled && file === test.file);
  const code = frame && lineOf(frame, test)?.trim();
  return code ? { line: frame.line, code } : undefined;
}

/** Whether it lies in the project, outside its tests and their helpers. */
export function isOfCode(frame: Pick<Frame, 'file' | 'isInstalled'>, testFile: string): boolean {
  return !frame.isInstalled && !isIn(frame, testFile) && languageOf(frame.file)?.role(frame.file) !== 'test';
}

/** A build may have moved the file, and changed its ending. */
export function isIn({ file, isInstalled }: Pick<Frame, 'file' | 'isInstalled'>, testFile: string): boolean {
  return !isInstalled && posix.parse(file).name === posix.parse(testFile).name;
}

/** Given that test code threw it, or called what did. */
function isSlip({ error = '', frames }: Thrown, at: Frame, test: TestFile, isThroughCode: boolean): boolean {
  const called = frames.slice(0, frames.indexOf(at));
  const isMissing = called.some(({ file }) => /^node:internal\/modules|module-(?:runner|evaluator)/.test(file));
  if (!isMissing && called.some(({ file }) => JUDGES.test(file))) return false;
  if (called.length > 0) return true;
  const line = at.file === test.file ? lineOf(at, test) : undefined;
  if (line !== undefined && /\b(?:throw|raise)\b/.test(line)) {
    // Under a condition it is an assertion by hand, and in a callback it may be what the code was meant to catch.
    const before = lineOf({ ...at, line: at.line - 1 }, test) ?? '';
    return !isThroughCode && !/\b(?:if|else|elif)\b/.test(`${before} ${line}`);
  }
  return at.file.endsWith('.py') || ACCIDENTS.test(error);
}

function lineOf({ file, line }: Frame, test: TestFile): string | undefined {
  return file === test.file ? test.text.split(/\r?\n/)[line - 1] : undefined;
}

/** Words what a Python test process has reported as the facts that the engine takes. */

import { isAbsolute, join, relative } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { type Coverage, EVERY_FILE, type Failure, reachesOutside, type Run, type Unsure } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { blockedIn, straysAmong, withheldFrom, withoutCopyPaths } from '../output.ts';
import { thrownIn } from '../thrown.ts';
import { within } from '../warm/facts.ts';
import type { Atlas, Recording } from './atlas.ts';
import type { Finished } from './forks.ts';

export interface Place {
  copy: Copy;
  /** Where the tests run, from the project's root. */
  dir: string;
}

export function runOf(finished: Finished, place: Place): Run | Unsure {
  const { end, code, reason, altered, blocked, contact } = finished;
  if (end === 'unsure' || end === 'lost' || end === 'paused') return { unsure: reason ?? 'a test process was lost' };
  const failures = finished.failures.map((failure) => tidy(failure, place));
  const ending = end !== 'exited' ? end : code === 0 ? 'passed' : 'failed';
  if (ending === 'failed' && failures.length === 0) {
    const how = code! < 0 ? `signal ${-code!}` : `exit code ${code}`;
    failures.push({ kind: 'exit', message: `The test process ended with ${how}.` });
  }
  const messages = failures.map(({ message }) => message);
  return {
    end: ending,
    failures: ending === 'failed' ? failures : [],
    durationMs: 0,
    contact,
    inputs: 'unknown',
    altered,
    created: straysAmong(finished.left, place.copy),
    wroteOutside: finished.wroteOutside,
    exitedEarly: end === 'exited' && finished.at !== undefined && !finished.tearsDown && finished.failures.length === 0,
    blocked: [...blocked, ...withheldFrom(finished, ending, messages), ...messages.flatMap((one) => blockedIn(one))],
  };
}

export function coverageOf({ tests, looks, filesRun }: Recording, atlas: Atlas, place: Place): Required<Coverage> {
  const { root } = place.copy;
  const unseen = new Set(tests.filter(({ contacts }) => contacts.some(reachesOutside)).map(({ file }) => file));
  return {
    switchable: atlas.sites(),
    onDisk: [],
    inSetup: [],
    read: atlas.filesRead(),
    printedBy: looks.flatMap(([by, at]) => (by !== at && isWithin(at, root) ? fromRoot(by, place) : [])),
    bypassed: [],
    byTest: tests.map(({ file, name, line, sites }) => ({ file: fromRoot(file, place), name, line, sites })),
    filesRun: Object.fromEntries(
      Object.entries(filesRun).map(([test, files]) => [
        fromRoot(test, place),
        [...within(root, files), ...(unseen.has(test) ? [EVERY_FILE] : [])],
      ]),
    ),
  };
}

export function fromRoot(path: string, { copy, dir }: Place): string {
  return isAbsolute(path) ? relative(copy.root, path) : join(dir, path);
}

function tidy({ kind, test, message, origin, trace, compared }: Finished['failures'][number], place: Place): Failure {
  const { copy, dir } = place;
  const where = test && { ...test, file: fromRoot(test.file, place) };
  const raisedIn = origin && isAbsolute(origin) ? within(copy.root, [origin])[0] : undefined;
  const thrown = trace === undefined ? undefined : thrownIn(trace, copy, dir, compared);
  return { kind, test: where, message: withoutCopyPaths(message, copy), origin: raisedIn, thrown };
}

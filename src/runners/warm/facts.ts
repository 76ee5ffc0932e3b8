/** Turns a tester's report into the facts of a run, with paths as the project knows them. */

import { dirname, relative } from 'node:path';
import type { Site } from '../../core/language.ts';
import { isWithin } from '../../core/paths.ts';
import { reachesOutside, type Run } from '../../core/run.ts';
import type { Copy, Journal } from '../../core/runner.ts';
import type { Report } from '../../runtime/protocol.ts';
import { blockedIn, withheldFrom, withoutCopyPaths } from '../output.ts';
import { thrownIn } from '../thrown.ts';

const SYSTEM = /^\/(?:proc|sys|dev)\//;

export interface Observed {
  report: Report;
  journal: Journal;
  /** Present when the run was to record coverage. */
  inSetup?: Site[];
  /** Present when it was to explain its failures: where the runner runs, from the project's root. */
  explainsFrom?: string;
}

export function within(dir: string, files: Iterable<string>): string[] {
  return [...files].filter((file) => isWithin(file, dir)).map((file) => relative(dir, file));
}

/** `original` is the user's own root. */
export function factsOf(
  { report, journal, inSetup, explainsFrom }: Observed,
  copy: Copy,
  original: string,
): Omit<Run, 'durationMs' | 'altered'> {
  const { root } = copy;
  const { loaded, read, seen, contact } = report;
  const failures = report.failures.map(({ kind, test, message, error, origin, trace, compared }) => ({
    kind,
    error,
    origin: origin && within(root, [origin])[0],
    test: test && { file: relative(root, test.file), name: test.name },
    ...(report.byTest && { line: test?.line }),
    message: withoutCopyPaths(message, copy),
    ...(explainsFrom !== undefined && trace !== undefined && { thrown: thrownIn(trace, copy, explainsFrom, compared) }),
  }));
  const opened = seen === 'unknown' ? [] : seen;
  const readOutside = read.filter((file) => !isWithin(file, dirname(copy.cache)) && !SYSTEM.test(file));
  return {
    end: report.end,
    failures,
    wroteOutside: journal.wroteOutside,
    leftProcess: report.leftProcess,
    exitedEarly: report.exitedEarly,
    leftTimers: report.leftTimers && within(root, report.leftTimers),
    testCount: report.end === 'timed-out' ? undefined : report.testCount,
    // A tester knows its own connections, so the journal adds only those of its children.
    contact: journal.wroteOutside || (journal.connected && contact === 'outside') ? 'shared' : contact,
    inputs: seen === 'unknown' ? seen : [...within(root, new Set([...loaded, ...read, ...seen])), ...readOutside],
    blocked: [
      ...journal.blocked,
      ...withheldFrom(
        journal,
        report.end,
        failures.map(({ message }) => message),
      ),
      ...(reachesOutside(contact) ? failures.flatMap(({ message }) => blockedIn(message)) : []),
    ],
    coverage: inSetup && {
      switchable: new Map(report.ran),
      onDisk: [...journal.sites, ...report.printed],
      inSetup,
      read: within(root, read),
      printedBy: within(root, report.printedBy ?? []),
      bypassed: within(original, [...loaded, ...opened.filter((file) => !read.includes(file))]),
      byTest: report.byTest?.map((test) => ({ ...test, file: relative(root, test.file) })),
    },
  };
}

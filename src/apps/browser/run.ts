/** Runs one Playwright test on the warm browser, and gathers the facts. */

import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { attempt, realOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Thrown } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { lastWords, withheldFrom, withoutCopyPaths } from '../../runners/output.ts';
import { thrownIn } from '../../runners/thrown.ts';
import type { Watched } from '../../runtime/browser/protocol.ts';
import type { Subject } from '../../trial/evidence.ts';
import { filesOfRun, type RunTerms } from './files.ts';
import type { Station } from './station.ts';

/** For a whole test. No wait of one step comes near it, so it is reached only by a test that hangs. */
const LIMIT_MS = 90_000;

export interface Played {
  /** Why the run says nothing, if that is so. */
  stopped?: string;
  hasPassed: boolean;
  /** The first. Its text is whole, with Playwright's log of the call. */
  error?: Thrown;
  watched?: Watched;
  /** As Playwright wrote it, with credentials. */
  trace?: Uint8Array;
}

interface ReportedError {
  message?: string;
  stack?: string;
  value?: string;
}

interface Result {
  status: string;
  errors: ReportedError[];
  error?: ReportedError;
  attachments: { name: string; path?: string }[];
}

interface Suite {
  suites?: Suite[];
  specs?: { tests: { expectedStatus: string; results: Result[] }[] }[];
}

export type Pace = Pick<RunTerms, 'waitMs'> & Pick<RunTerms['watching'], 'settles'>;

/** `secrets` are the variables whose values a screenshot must not show. */
export async function play(
  station: Station,
  test: Subject,
  { waitMs, settles }: Pace,
  secrets: string[],
): Promise<Played> {
  const { copy } = station;
  await station.start();
  const [report, file, outputDir] = ['report.json', 'watched.json', 'results'].map((name) => join(copy.tmp, name));
  const terms = {
    waitMs,
    limitMs: LIMIT_MS,
    report: report!,
    outputDir: outputDir!,
    watching: { file: file!, secrets, settles },
  };
  const { config, files } = filesOfRun(test.file, terms);
  copy.lay(new Map([...files, [test.file, test.text]]));
  const reply = await station.ask('run', { config: join(copy.root, config), limitMs: 2 * LIMIT_MS });
  if ('error' in reply || reply.isStopped) await station.close();

  const reported = jsonIn(report!, copy) as (Suite & { errors: ReportedError[] }) | undefined;
  const results = reported ? resultsIn(reported) : [];
  const failed = results.find(({ status }) => status !== 'passed' && status !== 'skipped');
  const first = failed?.error ?? failed?.errors[0] ?? reported?.errors[0];
  const error = first && thrownOf(first, copy);
  const trace = failed?.attachments.find(({ name }) => name === 'trace')?.path;
  const played: Played = {
    hasPassed: !failed && !error && results.some(({ status }) => status === 'passed'),
    error,
    watched: jsonIn(file!, copy) as Watched | undefined,
    trace: trace === undefined ? undefined : bytesIn(trace, copy),
  };
  const journal = copy.readJournal();
  const [altered] = copy.restore('unknown').altered.toSorted();
  const [blocked] = [
    ...journal.blocked,
    ...withheldFrom(journal, played.hasPassed ? 'passed' : 'failed', [error?.text ?? '']),
  ];

  if ('error' in reply) played.stopped = reply.error;
  else if (blocked !== undefined) played.stopped = `the sandbox stopped it: ${blocked}`;
  else if (reply.isStopped || failed?.status === 'timedOut') played.stopped = 'it does not finish';
  else if (!reported) played.stopped = `Playwright has ended early: ${lastWords(withoutCopyPaths(reply.output, copy))}`;
  else if (altered !== undefined) played.stopped = `it changes ${altered}`;
  return played;
}

/** A test that is meant to fail counts as skipped. */
function resultsIn({ suites = [], specs = [] }: Suite): Result[] {
  const tests = specs.flatMap((spec) => spec.tests).filter(({ expectedStatus }) => expectedStatus === 'passed');
  return [...tests.flatMap(({ results }) => results), ...suites.flatMap(resultsIn)];
}

function thrownOf({ message, stack, value }: ReportedError, copy: Copy): Thrown {
  const text = stripVTControlCharacters(message ?? value ?? '');
  // The message may quote a page, and a page may show a stack.
  const below = stripVTControlCharacters(stack ?? '').replace(text, 'Error');
  // Playwright writes paths as they are, and one with a space or a bracket would not be read as a frame.
  const frames = below.replaceAll(`${pathToFileURL(copy.root).href}/`, '/copy/').replaceAll(`${copy.root}/`, '/copy/');
  return {
    ...thrownIn(frames, { root: '/copy', tmp: copy.tmp }, ''),
    error: /^\w*Error\b/.exec(text)?.[0],
    text: withoutCopyPaths(text, copy),
  };
}

/** The test may have put a link or a pipe there, and testbite reads it from outside the sandbox. */
function bytesIn(path: string, { tmp }: Copy): Buffer | undefined {
  const real = realOf(path);
  const isPlain =
    real !== undefined && isWithin(real, join(realOf(join(tmp, '..'))!, 'tmp')) && lstatSync(real).isFile();
  return isPlain ? readFileSync(real) : undefined;
}

function jsonIn(path: string, copy: Copy): unknown {
  return attempt(() => JSON.parse(String(bytesIn(path, copy))) as unknown);
}

/**
 * Runs tests against the program. A run that is judged has nothing between the two. A test that fails is run once
 * more with its streams recorded, only to show them.
 */

import type { Program } from '../../../apps/program/program.ts';
import type { RunnableDialect } from '../../../apps/tests/dialect.ts';
import { once } from '../../../core/once.ts';
import type { Call } from '../../../runtime/apps/call.ts';
import { placeIn } from '../../../trial/blame.ts';
import type { Evidence, Subject } from '../../../trial/evidence.ts';
import type { Attempt } from '../front.ts';
import { CANNOT_LOAD } from './help.ts';
import { restsOnPermissions } from './permissions.ts';
import { causeOf, sceneOf } from './scene.ts';

interface Stage {
  program: Program;
  dialect: RunnableDialect;
  subcommands: Set<string>;
  cleaner: () => (text: string) => string;
  signal: AbortSignal;
}

const AS_ROOT: Evidence = { kind: 'void', message: 'it rests on file permissions, which do not hold for root' };
/** Every test has these, so they tell nothing of one call. */
const COMMON = /^(?:TESTBITE_BIN|HOME|PATH|PWD|TMPDIR)$/;
const STACK =
  /(?:Traceback \(most recent call last\)|(?:file:\/\/)?[^\s'"]+\.[cm]?[jt]s:\d+(?: |\\n))[^]*?(?=(?:(?<=\\n)|(?<!\\)\b)\w*(?:Error|Exception)(?: \[\w+\])?: |; at `|$)/g;

export function attempter({
  program,
  dialect,
  subcommands,
  cleaner,
  signal,
}: Stage): (test: Subject) => Promise<Attempt> {
  const recordings = new Map<string, Promise<Call[] | undefined>>();
  const run = (test: Subject, variables?: string[]): Promise<[Evidence, Call[]]> =>
    program.watch((env) => dialect.run(test, program.copy, env, signal), variables);

  async function record(test: Subject, judged: Evidence, count: number): Promise<Call[] | undefined> {
    const named = [...new Set(test.text.match(/\b[A-Z][A-Z\d_]+\b/g))].filter((name) => !COMMON.test(name));
    const [evidence, calls] = await run(test, named);
    return calls.length === count && lineOf(evidence, test) === lineOf(judged, test) ? calls : undefined;
  }

  return async (test) => {
    const [evidence, noted] = await run(test);
    const hasReached = noted.length > 0;
    const isSuspect = hasReached && evidence.kind === 'failed';
    if (isSuspect && process.getuid?.() === 0 && restsOnPermissions(test.text))
      return { evidence: AS_ROOT, hasReached, scene: () => Promise.resolve({}) };
    const recorded = isSuspect
      ? await once(recordings, test.text, () => record(test, evidence, noted.length))
      : undefined;
    const calls = recorded ?? noted;
    return {
      evidence: unloadable(calls, cleaner()) ?? brief(evidence, cleaner()),
      hasReached,
      cause: isSuspect ? cleaner()(causeOf(calls.at(-1)!, subcommands)) : undefined,
      scene: () => Promise.resolve(sceneOf(program.invocation.line, calls, cleaner())),
    };
  };
}

function lineOf(evidence: Evidence, test: Subject): number | undefined {
  return evidence.kind === 'failed' ? placeIn(evidence.failure, test)?.line : undefined;
}

/** A subcommand may load a package that is not installed here. A module that the test names is its own input. */
function unloadable(calls: Call[], clean: (text: string) => string): Evidence | undefined {
  for (const { args, stdin = '', stderr = '', exitCode } of calls) {
    const said = exitCode ? stderr.split('\n').find((line) => CANNOT_LOAD.test(line)) : undefined;
    const missing = /'(?:.*\/)?([^']+)'/.exec(said ?? '')?.[1];
    if (said && !(missing && [...args, stdin].some((given) => given.includes(missing))))
      return { kind: 'void', message: `the program cannot be started: ${clean(said)}` };
  }
  return undefined;
}

/** The reason for a repair goes into a prompt, and a stack that the test has quoted shows the program's source. */
function brief(evidence: Evidence, clean: (text: string) => string): Evidence {
  if (!('message' in evidence)) return evidence;
  const message = clean(evidence.message);
  if (evidence.kind !== 'failed') return { ...evidence, message: message.replaceAll(STACK, '… ') };
  const { failure } = evidence;
  const { thrown } = failure;
  if (!thrown?.compared) return { ...evidence, message };
  const compared = {
    ...thrown.compared,
    actual: clean(thrown.compared.actual),
    expected: clean(thrown.compared.expected),
  };
  return { ...evidence, message, failure: { ...failure, thrown: { ...thrown, compared } } };
}

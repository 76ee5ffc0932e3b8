/** Judges one test of a running program, each run on the program's first state. */

import type { App, Traffic } from '../../../apps/app.ts';
import { quotedLog } from '../../../apps/log.ts';
import { cannotJudge } from '../../../core/errors.ts';
import { FLAWS } from '../../../core/placebo.ts';
import type { Attempt, Front } from '../../../hunt/outside/front.ts';
import { faultInText, flawOf } from '../../../trial/conduct.ts';
import { VARIES } from '../../../trial/hearing.ts';
import { FAILS_NOW, type Outcome, type Proposal, type Ruling } from '../../../trial/proposal.ts';
import { commonTo } from '../../../trial/wording.ts';

/** After its first run. A finding can block a build, and a passing test is only offered for review. */
const RERUNS = { failing: 3, other: 1 };
/** An app that dies by the clock may have done so just after each run. */
const SPARE_MS = 500;
const UNPROVEN = 'it passes, and a running program has no mutants to prove it with';

export interface Observed extends Attempt {
  /** Set when the app died under it. */
  crash?: { death: string; log: string; requests: Traffic[]; ms: number };
}

export interface Heard {
  ruling: Ruling;
  runs: Observed[];
}

export interface Room {
  front: Front;
  /** Absent for a command-line program. */
  app: App | undefined;
  root: string;
  mask: (text: string) => string;
}

export async function hear(proposal: Proposal, room: Room): Promise<Heard> {
  const runs: Observed[] = [];
  const rule = (outcome: Outcome, reason: string, isRepairable?: boolean): Heard => ({
    ruling: { proposal, outcome, reason: room.mask(reason), kills: [], isRepairable },
    runs,
  });
  const fault = faultInText(proposal, { isOutside: true });
  if (fault) return rule('broken', fault, true);

  const first = await observe(proposal, room);
  runs.push(first);
  if (first.crash) await confirmCrash(proposal, room, runs);
  else if (first.evidence.kind === 'void') return rule('broken', first.evidence.message);
  const { kind } = first.evidence;
  while (runs.length <= (kind === 'failed' ? RERUNS.failing : RERUNS.other)) {
    const again = await observe(proposal, room);
    if (again.crash) throw diedMidRun(again.crash, room);
    if (again.evidence.kind !== kind) return rule('flaky', VARIES);
    runs.push(again);
  }

  if (first.crash) return rule('finding', FAILS_NOW + crashWords(first.crash));
  if (kind === 'varies') return rule('flaky', VARIES);
  if (kind === 'passed') {
    if (!first.hasReached) return rule('trivial', 'it passes without reaching the program');
    const isEmpty = (await flawOf(proposal, room.root)) === FLAWS.none;
    return isEmpty ? rule('trivial', FLAWS.none) : rule('unproven', UNPROVEN);
  }
  const message = runs.flatMap(({ evidence }) => ('message' in evidence ? evidence.message : [])).reduce(commonTo);
  // The runner calls a passing test faulty when its assertions cannot fail.
  if (kind === 'faulty' && !first.hasReached && message === (await flawOf(proposal, room.root)))
    return rule('trivial', message);
  if (kind === 'faulty') return rule('broken', message, true);
  if (!first.hasReached) return rule('broken', `it fails without reaching the program: ${message}`, true);
  return rule('finding', FAILS_NOW + message);
}

async function observe(proposal: Proposal, { front, app }: Room): Promise<Observed> {
  await app?.reset();
  app?.takeTraffic();
  const requests: Traffic[] = [];
  const traffic = (): Traffic[] => {
    requests.push(...(app?.takeTraffic() ?? []));
    return [...requests];
  };
  const started = performance.now();
  const attempt = await front.attempt(proposal, traffic);
  const ms = performance.now() - started;
  const death = await app?.death();
  return death === undefined ? attempt : { ...attempt, crash: { death, log: app!.log(), requests: traffic(), ms } };
}

/** A death is the test's doing only if it comes every time, and does not come under harmless requests. */
async function confirmCrash(proposal: Proposal, room: Room, runs: Observed[]): Promise<void> {
  const crash = runs[0]!.crash!;
  if (crash.requests.length === 0 || !room.app!.canRestart) throw diedMidRun(crash, room);
  while (runs.length <= RERUNS.failing) {
    const again = await observe(proposal, room);
    if (!again.crash) throw diedMidRun(crash, room);
    runs.push(again);
  }
  const longest = Math.max(...runs.map((run) => run.crash!.ms));
  const [{ path, response }] = crash.requests as [Traffic];
  if (!(await room.app!.survives(crash.requests.length, longest + SPARE_MS, response && path)))
    throw diedMidRun(crash, room);
}

/** The first that got no answer, or else the last. */
function fatalOf(requests: Traffic[]): Traffic {
  return requests.find(({ response }) => !response) ?? requests.at(-1)!;
}

function crashWords({ death, requests }: NonNullable<Observed['crash']>): string {
  const { method, path } = fatalOf(requests);
  return `the app crashes on ${method} ${path}: ${death}`;
}

function diedMidRun({ death, log, requests }: NonNullable<Observed['crash']>, { app, mask }: Room): Error {
  const last = requests.length > 0 && fatalOf(requests);
  const during = last ? mask(` It went down at ${last.method} ${last.path}.`) : '';
  const advice = app!.canRestart ? '' : ' Give --start, so that testbite can restart it and repeat a crash.';
  return cannotJudge(
    `The app died during the hunt (${death}), and no one request could be shown to cause that.${during}${quotedLog(log)}`,
    `See that it stays up, and run the hunt again.${advice}`,
  );
}

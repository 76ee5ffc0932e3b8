/** Takes a program through the life of a process, to its exit code, without ending this one. */

import { contactMark, type Contacts } from '../warm/contact.ts';
import { holdDeadlines, ringNextDeadline } from '../warm/deadlines.ts';
import { catchCrashes, heldResources, mayWake, whileIdle } from '../warm/idle.ts';
import { nextTurn, realSetImmediate } from '../warm/originals.ts';
import { commonPeriod, hurryTimers } from '../warm/timers.ts';

export interface Life {
  /** As `process.exit` does. */
  exit(code?: number): void;
  /** Ends it at once, because it is known to fail. */
  abandon(): void;
  readonly isOver: boolean;
}

export interface Death {
  code: number;
  /** What nothing caught. */
  crash?: { error: unknown };
  /** Whether one of the runner's timeouts was rung early. */
  rang: boolean;
}

/** A tester is no child process to its tests. */
export function hideChannel(): void {
  process.send = undefined;
}

function exitCode(): number {
  return Number(process.exitCode ?? 0);
}

export function live(contacts: Contacts, main: (life: Life) => Promise<void>): Promise<Death> {
  const listenersAtBirth = new Set(process.listeners('exit'));
  let rang = false;
  let mayGoOn = true;
  let settle: (death: Death) => void;
  const death = new Promise<Death>((resolve) => (settle = resolve));

  const end = (code: number, crash?: Death['crash']): void => {
    life.isOver = true;
    settle({ code: code & 0xff, crash, rang });
  };
  const crash = (error: unknown): void => end(1, { error });
  const life = {
    isOver: false,
    abandon: (): void => end(1),
    exit(code = exitCode()): void {
      if (life.isOver) return;
      if (code !== 0 || process.exitCode !== undefined) process.exitCode = code;
      try {
        for (const listener of process.listeners('exit')) if (!listenersAtBirth.has(listener)) listener(code);
        end(exitCode());
      } catch (error) {
        crash(error);
      }
    },
  };

  function onIdle(): void {
    if (mayWake(contacts) ? holdDeadlines() : ringNextDeadline() && (rang = true)) return;
    if (!mayGoOn) return life.exit();
    // Node.js asks again only if a listener has found more to do.
    realSetImmediate(() => (mayGoOn = heldResources().length > 0));
    for (const listener of process.rawListeners('beforeExit')) listener.call(process, process.exitCode ?? 0);
  }

  catchCrashes(crash);
  main(life).catch(crash);
  return whileIdle(onIdle, death);
}

/**
 * Whether intervals alone keep the process alive, and would for this long. It runs them ahead of time, which is the
 * same as waiting for as long as they touch nothing, not even the clock.
 */
export async function ticksOn(ms: number, life: Life): Promise<boolean> {
  const [period, mark] = [commonPeriod(), contactMark()];
  if (period === undefined) return false;
  for (let passed = 0; !life.isOver; passed += period) {
    const held = heldResources();
    const onlyTicks = held.length > 0 && held.every((name) => name === 'Timeout') && commonPeriod() === period;
    if (!onlyTicks || contactMark() !== mark) break;
    if (passed > ms) return true;
    hurryTimers();
    await nextTurn();
  }
  return false;
}

/** Makes this process a tester: one that runs tests many times, each time as if it had just started. */

import { observe } from '../guard/wrap.cts';
import type { FromTester, ToTester } from '../protocol.ts';
import { listen, send } from './channel.ts';
import { watchClockAndChance, watchOutside } from './contact.ts';
import type { Driver } from './driver.ts';
import { watchFiles } from './files.ts';
import { HEAP_FLAGS } from './heap.ts';
import { watchIdle } from './idle.ts';
import { watchLastingChanges } from './lasting.ts';
import { Realm } from './realm.ts';
import { type Bench, reportExit, runOnce } from './run-once.ts';
import { recordSetUpSites } from './set-up-sites.ts';
import { installSwitchboard } from './switchboard.ts';

/**
 * `open` loads the runner. What the process looks like after that is what every run finds.
 * A runner whose tests run in `contexts` gives each of them a switchboard.
 */
export function serve(
  open: (start: never) => Promise<Driver<never>>,
  testsRunIn: 'process' | 'contexts' = 'process',
): void {
  let bench: Bench;

  async function answer(message: Exclude<ToTester, { kind: 'answer' }>): Promise<FromTester> {
    if (message.kind === 'run') return runOnce(bench, message);
    // A thread that is handed these refuses to start.
    process.execArgv = process.execArgv.filter((flag) => ![...HEAP_FLAGS, '--expose-internals'].includes(flag));
    if (testsRunIn === 'process') installSwitchboard();
    else recordSetUpSites();
    watchFiles();
    const driver = await open(message.start as never);
    watchClockAndChance(driver.isRunner);
    watchOutside(() => send({ kind: 'spawned' }), driver.isRunner);
    watchLastingChanges();
    watchIdle();
    observe(process, 'reallyExit', ([code]) => reportExit(Number(code)));
    bench = { driver, realm: new Realm(driver.shared ?? []) };
    return { kind: 'started' };
  }

  listen((message) => {
    void answer(message).then(send, (error: unknown) =>
      send({ kind: 'unsure', reason: error instanceof Error ? error.message : String(error) }),
    );
  });
}

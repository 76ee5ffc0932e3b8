/** The words for each way in which an app's life goes wrong. */

import { baseOf, portOf } from './address.ts';
import type { Plan } from './plan.ts';

type Words = [cause: string, remedy: string];

const READ_ONLY = /\bEROFS\b|read-only file system|readonly database/i;
const IN_USE = /EADDRINUSE|address already in use|port .{0,12}in use/i;
const ANNOUNCED = /(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):|\bport:? |\bon :?)(\d{4,5})\b/gi;
const IN_COPY =
  'It runs in a private copy, with an empty home folder, and may write only there and to "sandbox.allow".';
const MORE_TIME = 'If it needs more time, set "app.readyTimeout" in the config.';

export function notRunning({ url }: Plan): Words {
  return [`Nothing is running at ${baseOf(url)}.`, 'Start the app first, or have testbite start it with --start CMD.'];
}

export function gone({ url }: Plan): Words {
  return [
    `The app at ${baseOf(url)} has stopped listening in the middle of the run.`,
    'See its own log, and start it again. With --start CMD, testbite restarts it, and can tell whether a request crashes it.',
  ];
}

export function diedIdle(end: string): Words {
  return [
    `The app died during the hunt (${end}), while no test was running.`,
    'See that it stays up, and run the hunt again.',
  ];
}

export function outOfTime({ url }: Plan): Words {
  return [
    `The run was stopped before the app was ready at ${baseOf(url)}.`,
    'Check that it listens at that address, or give --max-time more seconds.',
  ];
}

export function portTaken({ url }: Plan): Words {
  return [
    `Port ${portOf(url)} is already in use, so what answers at ${baseOf(url)} would not be the app that testbite starts.`,
    'Stop that server, or give --url another port. To test the server that is running, leave out --start.',
  ];
}

export function failedToStart({ url, start }: Plan, end: string, printed: string): Words {
  const cause = `The app failed to start: \`${start!.command}\` ${end} before ${baseOf(url)} answered.`;
  if (IN_USE.test(printed))
    return [cause, 'A port that it needs is in use. Stop what holds it, or have the app listen on $PORT.'];
  if (end.endsWith(' 0')) return [cause, 'Give --start a command that keeps running, and serves that address.'];
  return [cause, `Check that the command starts the app by itself. ${IN_COPY}`];
}

export function neverReady({ url, start, readyMs }: Plan, said: string, printed: string): Words {
  const cause = `The app was not ready after ${readyMs / 1000} s: the last try of ${baseOf(url)} got ${said}.`;
  if (!start) return [cause, `Check that this is the app's address. ${MORE_TIME}`];
  const ports = [...printed.matchAll(ANNOUNCED)].map(([, port]) => Number(port));
  const other = ports.includes(portOf(url)) ? undefined : ports.at(-1);
  if (other) return [cause, `Its log names port ${other}. If it listens there, pass --url http://localhost:${other}.`];
  return [cause, `Check that it listens at that address: it is given the port in $PORT. ${MORE_TIME}`];
}

/** With no `end`, it ran out of time. */
export function resetFailed({ reset, readyMs }: Plan, end: string | undefined): Words {
  return [
    `The reset failed: \`${reset!.command}\` ${end ?? `had not ended after ${readyMs / 1000} s`}.`,
    end ? `Check that the command works by itself. ${IN_COPY}` : `Give --reset a command that ends. ${MORE_TIME}`,
  ];
}

export function resetInVain(file: string, address: string): string {
  return `The reset wrote ${file} in the private copy, which the app at ${address} does not see. If its data is there, use --start.`;
}

export function outlived({ url }: Plan): Words {
  return [
    `Port ${portOf(url)} is still in use, though all the processes of the start command have ended.`,
    'Stop what holds it. For a container or a service, start it yourself, and give --url and --reset.',
  ];
}

/** `path` is a write that a guard refused. Other programs are known only by what they print. */
export function isHindered(printed: string, path: string | undefined): boolean {
  return path !== undefined || READ_ONLY.test(printed);
}

export function hindered(path: string | undefined): Words {
  return [
    `The app failed after it was kept from writing ${path ?? 'outside its private copy'}, so its answers cannot be judged.`,
    'Have it keep its data in the project or in $TMPDIR, or name that folder in "sandbox.allow" in the config.',
  ];
}

/** The operating system's sandbox under the standard policy: read anything, write only where allowed. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runTool } from './tool.ts';

export interface Confinement {
  writable: string[];
  /** Stays read-only even where it lies in the throwaway folder. */
  project: string;
}

export interface Sandbox {
  /** A shared folder where writes succeed, but are seen by no other process and are gone afterwards. */
  throwaway?: string;
  /** Whether all that a process started ends with it. */
  endsStrays: boolean;
  wrap(argv: string[], confinement: Confinement): string[];
}

const SHARED_TMP = '/tmp';

/** The best sandbox that works on this machine. `TESTBITE_SANDBOX=off` asks for none. */
export async function findSandbox(confinement: Confinement): Promise<Sandbox | undefined> {
  if (process.env.TESTBITE_SANDBOX === 'off') return undefined;
  const candidates = process.platform === 'darwin' ? [seatbelt] : [bubblewrap(SHARED_TMP), bubblewrap()];
  for (const sandbox of candidates) {
    const [program, ...args] = sandbox.wrap(['/bin/sh', '-c', ':'], confinement);
    const { code } = await runTool(program!, args, { cwd: '/' });
    if (code === 0) return sandbox;
    if (code === 127) break;
  }
  return undefined;
}

/** Many tests name /tmp outright. An overlay lets them, but needs bubblewrap 0.10 and a kernel that allows it. */
function bubblewrap(throwaway?: string): Sandbox {
  return {
    throwaway,
    endsStrays: true,
    wrap: (argv, { writable, project }) => [
      'bwrap',
      '--unshare-pid',
      '--die-with-parent',
      ...bind('--ro-bind', ['/']),
      '--dev',
      '/dev',
      '--proc',
      '/proc',
      ...(throwaway ? ['--overlay-src', throwaway, '--tmp-overlay', throwaway] : []),
      ...bind('--ro-bind-try', throwaway ? socketsIn(throwaway) : []),
      ...bind('--ro-bind', [project]),
      ...bind('--bind-try', writable),
      '--',
      ...argv,
    ],
  };
}

function bind(option: string, paths: string[]): string[] {
  return paths.flatMap((path) => [option, path, path]);
}

/** A socket, such as a database's, does not answer through an overlay. */
function socketsIn(dir: string): string[] {
  if (!existsSync(dir)) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isSocket() || entry.name === '.X11-unix')
    .map((entry) => join(dir, entry.name));
}

const seatbelt: Sandbox = {
  endsStrays: false,
  wrap(argv, { writable }) {
    const paths = ['/dev', ...writable];
    const allowed = paths.map((_path, index) => `(subpath (param "PATH${index}"))`).join(' ');
    const profile = `(version 1) (allow default) (deny file-write*) (allow file-write* ${allowed})`;
    return ['sandbox-exec', ...paths.flatMap((path, index) => ['-D', `PATH${index}=${path}`]), '-p', profile, ...argv];
  },
};

/** The operating system's sandbox under the strict policy: a view of the files, and no way to any other process. */

import { succeeds } from './tool.ts';
import { type Layer, layersOf } from './view.ts';

export interface StrictSandbox {
  /** A folder where writes succeed, but are seen by no other process and are gone afterwards. */
  throwaway?: string;
  cutsNetwork: boolean;
  wrap(argv: string[], layers: Layer[]): string[];
}

const APART = '--unshare-pid --unshare-ipc --unshare-uts --die-with-parent --dev /dev --proc /proc --tmpfs /tmp'.split(
  ' ',
);

/** The best that works on this machine. In some containers, bubblewrap may do all but make a network. */
export function findStrictSandbox(): StrictSandbox | undefined {
  const layers = layersOf({ shown: [], hidden: [], writable: [], redirected: new Map() });
  const candidates = process.platform === 'darwin' ? [strictSeatbelt] : [true, false].map(strictBubblewrap);
  return candidates.find((sandbox) => succeeds(sandbox.wrap(['/bin/sh', '-c', ':'], layers)));
}

function strictBubblewrap(cutsNetwork: boolean): StrictSandbox {
  return {
    throwaway: '/tmp',
    cutsNetwork,
    wrap: (argv, layers) => [
      'bwrap',
      ...APART,
      ...(cutsNetwork ? ['--unshare-net'] : []),
      // Root could otherwise undo the mounts. It still has to read and write a copy of another user's files.
      ...(process.getuid?.() === 0 ? ['--cap-drop', 'ALL', '--cap-add', 'CAP_DAC_OVERRIDE'] : []),
      ...layers.flatMap(mount),
      ...[...layers.filter(({ kind }) => kind === 'hidden'), { path: '/' }].flatMap(({ path }) => [
        '--remount-ro',
        path,
      ]),
      '--',
      ...argv,
    ],
  };
}

function mount(layer: Layer): string[] {
  const { path } = layer;
  switch (layer.kind) {
    case 'shown':
      return ['--ro-bind-try', path, path];
    case 'writable':
      return ['--bind', path, path];
    case 'hidden':
      return ['--tmpfs', path];
    case 'masked':
      return ['--ro-bind', '/dev/null', path];
    case 'link':
      return ['--symlink', layer.target, path];
  }
}

/** Where macOS keeps what belongs to users. The rest is the system, which every program needs. */
const PERSONAL = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders', '/private/var/root'];

/** macOS has one loopback for all, so a process may listen there but not connect. Of two rules, the later wins. */
export const strictSeatbelt: StrictSandbox = {
  cutsNetwork: true,
  wrap(argv, layers) {
    const rules = layers.flatMap(({ kind }, index) => {
      const below = `(subpath (param "PATH${index}"))`;
      if (kind === 'link') return [];
      if (kind === 'shown') return `(allow file-read-data ${below})`;
      if (kind !== 'writable') return `(deny file-read-data ${below})`;
      return [
        `(allow file-read-data file-write* ${below})`,
        `(allow network-bind network-inbound network-outbound ${below})`,
      ];
    });
    const profile = [
      '(version 1) (allow default)',
      '(deny network*) (allow network-bind network-inbound (local ip "localhost:*"))',
      '(deny appleevent-send lsopen) (deny signal) (allow signal (target same-sandbox))',
      '(deny file-write*) (allow file-write* (subpath "/dev"))',
      ...PERSONAL.map((path) => `(deny file-read-data (subpath "${path}"))`),
      ...rules,
    ];
    const parameters = layers.flatMap(({ path }, index) => ['-D', `PATH${index}=${path}`]);
    return ['sandbox-exec', ...parameters, '-p', profile.join('\n'), ...argv];
  },
};

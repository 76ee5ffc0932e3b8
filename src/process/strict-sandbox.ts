/** The operating system's sandbox under the strict policy: a view of the files, and no way to any other process. */

import { type Endpoint, isLoopback } from '../core/allowance.ts';
import { realOf } from '../core/look.ts';
import { type Bridge, buildBridge } from './bridge.ts';
import { locateTool, succeeds } from './tool.ts';
import { type Layer, layersOf } from './view.ts';

export interface StrictSandbox {
  /** A folder where writes succeed, but are seen by no other process and are gone afterwards. */
  throwaway?: string;
  cutsNetwork: boolean;
  wrap(argv: string[], layers: Layer[], passage?: Passage): string[];
}

/** The servers that a process may reach. */
interface Passage {
  ports: Endpoint[];
  /** A folder to make, if that takes one. */
  dir: string;
}

const APART = '--unshare-pid --unshare-ipc --unshare-uts --die-with-parent --dev /dev --proc /proc --tmpfs /tmp'.split(
  ' ',
);

/** The best that works on this machine. In some containers, bubblewrap may do all but make a network. */
export function findStrictSandbox(): StrictSandbox | undefined {
  const layers = layersOf({ shown: [], hidden: [], writable: [], opened: [], redirected: new Map() });
  const candidates = process.platform === 'darwin' ? [strictSeatbelt] : [true, false].map(strictBubblewrap);
  return candidates.find((sandbox) => succeeds(sandbox.wrap(['/bin/sh', '-c', ':'], layers)));
}

function strictBubblewrap(cutsNetwork: boolean): StrictSandbox {
  const program = locateTool('bwrap');
  const wrap = (argv: string[], layers: Layer[], options: string[] = []): string[] => [
    program,
    ...APART,
    ...(cutsNetwork ? ['--unshare-net'] : []),
    // Root could otherwise undo the mounts. It still has to read and write a copy of another user's files.
    ...(process.getuid?.() === 0 ? ['--cap-drop', 'ALL', '--cap-add', 'CAP_DAC_OVERRIDE'] : []),
    ...layers.flatMap(mount),
    ...options,
    ...[...layers.filter(({ kind }) => kind === 'hidden'), { path: '/' }].flatMap(({ path }) => ['--remount-ro', path]),
    '--',
    ...argv,
  ];
  return {
    throwaway: '/tmp',
    cutsNetwork,
    wrap(argv, layers, passage) {
      if (!cutsNetwork || !passage?.ports.length) return wrap(argv, layers);
      const bridge = buildBridge(passage.ports, passage.dir);
      return [...bridge.outside, ...wrap([...bridge.inside, ...argv], layers, optionsFor(bridge))];
    },
  };
}

function optionsFor({ dir, hosts, isPrivileged }: Bridge): string[] {
  // Another user than root has this right only as the root of a user namespace, which owns no more files than before.
  const asRoot = process.getuid?.() === 0 ? [] : ['--unshare-user', '--uid', '0', '--gid', '0', '--cap-drop', 'ALL'];
  return [
    '--ro-bind',
    dir,
    dir,
    ...(hosts ? ['--ro-bind', hosts, realOf('/etc/hosts') ?? '/etc/hosts'] : []),
    ...(isPrivileged ? [...asRoot, '--cap-add', 'CAP_NET_BIND_SERVICE'] : []),
  ];
}

function mount(layer: Layer): string[] {
  const { path } = layer;
  switch (layer.kind) {
    case 'shown':
      return ['--ro-bind-try', path, path];
    case 'writable':
      return ['--bind-try', path, path];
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

const RESOLVER = '/private/var/run/mDNSResponder';

/** macOS has one loopback for all, so a process may listen there, but connect only to allowed ports. Of two rules, the later wins. */
export const strictSeatbelt: StrictSandbox = {
  cutsNetwork: true,
  wrap(argv, layers, { ports } = { ports: [], dir: '' }) {
    const rules = layers.flatMap((layer, index) => {
      const { kind } = layer;
      const below = `(subpath (param "PATH${index}"))`;
      if (kind === 'link') return [];
      if (kind === 'shown' && layer.isOpened) return `(allow file-read-data network-outbound ${below})`;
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
      // A profile can name no other host than this one, so another machine's port is open on all of them.
      ...ports.map(
        ({ host, port }) => `(allow network-outbound (remote tcp "${isLoopback(host) ? 'localhost' : '*'}:${port}"))`,
      ),
      ...(ports.every(({ host }) => isLoopback(host)) ? [] : [`(allow network-outbound (literal "${RESOLVER}"))`]),
      '(deny appleevent-send lsopen) (deny signal) (allow signal (target same-sandbox))',
      '(deny file-write*) (allow file-write* (subpath "/dev"))',
      ...PERSONAL.map((path) => `(deny file-read-data (subpath "${path}"))`),
      ...rules,
    ];
    const parameters = layers.flatMap(({ path }, index) => ['-D', `PATH${index}=${path}`]);
    return ['/usr/bin/sandbox-exec', ...parameters, '-p', profile.join('\n'), ...argv];
  },
};

/** Whether a server listens on this machine, told from /proc and with no connection to it. */

import { readFileSync } from 'node:fs';
import { attempt } from '../core/look.ts';

/** The kernel's numbers for a TCP socket that listens, and a UDP one that is only bound. */
const WAITING = { tcp: '0A', udp: '07' };

/** Where that cannot be told, as on macOS, it may. */
export function mayListen(protocol: 'tcp' | 'udp', port: number): boolean {
  const tables = [protocol, `${protocol}6`].flatMap((name) => tableOf(name) ?? []);
  const hex = port.toString(16).toUpperCase().padStart(4, '0');
  const row = new RegExp(`^ *\\d+: \\w+:${hex} \\S+ ${WAITING[protocol]} `, 'm');
  return tables.length === 0 || tables.some((table) => row.test(table));
}

/** `name` is without its first, zero byte. Some programs pad a name with more of those. */
export function hasAbstractSocket(name: string): boolean {
  const rows = tableOf('unix')?.split('\n') ?? [];
  return rows.some((row) => row.replace(/@+$/, '').endsWith(` @${name.replaceAll('\0', '@').replace(/@+$/, '')}`));
}

function tableOf(name: string): string | undefined {
  return attempt(() => readFileSync(`/proc/net/${name}`, 'utf8'));
}

/** What a failing test did to a running program, as labelled rows. */

import type { Scene } from '../core/scene.ts';
import { row } from './finding-rows.ts';
import type { TextOptions } from './style.ts';

export function sceneLines(scene: Scene | undefined, options: TextOptions): string[] {
  const {
    before = [],
    request,
    response,
    curl,
    command,
    exitCode,
    stdout,
    stderr,
    screenshot,
    trace,
    log,
  } = scene ?? {};
  const rows: [string, string | undefined][] = [
    ['Before', before.join('\n')],
    ['Request', request],
    ['Response', response],
    ['Command', command],
    ['Exit code', exitCode?.toString()],
    ['Stdout', stdout],
    ['Stderr', stderr],
    ['App log', log],
    ['Screenshot', screenshot],
    ['Trace', trace],
    ['Send again', curl],
  ];
  return rows.flatMap(([label, text]) => row(label, text?.trim() || undefined, options));
}

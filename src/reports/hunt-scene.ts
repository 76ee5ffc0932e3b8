/** What a failing test did to a running program, as labelled rows. */

import type { Scene } from '../core/scene.ts';
import { MOST_LINES, row } from './finding-rows.ts';
import type { TextOptions } from './style.ts';

const FRAME = /^\s+at /;

export function sceneLines(scene: Scene | undefined, options: TextOptions): string[] {
  return sceneRows(scene, options).flatMap(([label, text]) => row(label, text?.trim() || undefined, options));
}

export function sceneRows(scene: Scene | undefined, options: TextOptions): [label: string, text?: string][] {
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
  return [
    ['Before', before.join('\n')],
    ['Request', request],
    ['Response', response],
    ['Command', command],
    ['Exit code', exitCode?.toString()],
    ['Stdout', stdout],
    ['Stderr', stderr],
    ['App log', options.verbose ? log : log && endOf(log)],
    ['Screenshot', screenshot],
    ['Trace', trace],
    ['Send again', curl],
  ];
}

/** A crash stands at the end of a log. Its frames would push the error itself out of sight. */
function endOf(log: string): string {
  const lines = log.trim().split('\n');
  if (lines.length <= MOST_LINES) return log;
  const telling = lines.filter(
    (line, at) => line.trim() !== '' && !(FRAME.test(line) && FRAME.test(lines[at - 1] ?? '')),
  );
  return ['… (--verbose shows more)', ...telling.slice(1 - MOST_LINES)].join('\n');
}

/** Chooses the modes of a hunt, and refuses an option that none of them would heed. */

import { usageError } from '../../core/errors.ts';
import { OUTSIDE_MODES, type OutsideMode } from '../../hunt/outside/front.ts';
import type { CodeMode, HuntMode, HuntOptions } from './options.ts';

/** The modes that heed each. The first is the default where it is given. */
const HEEDED: [keyof HuntOptions, flag: string, ...OutsideMode[]][] = [
  ['openapi', '--openapi', 'http'],
  ['pages', '--page', 'browser'],
  ['bin', '--bin', 'cli'],
  ['url', '--url', 'http', 'browser'],
  ['start', '--start', 'http', 'browser'],
  ['reset', '--reset', 'http', 'browser'],
];

export function isOutside(mode: string): mode is OutsideMode {
  return OUTSIDE_MODES.some((one) => one === mode);
}

export function modesOf(options: HuntOptions): { inCode: CodeMode[]; outside: OutsideMode[] } {
  const given = HEEDED.filter(([key]) => options[key] !== undefined);
  const implied: OutsideMode[] = [];
  for (const [, , ...heeding] of given) if (!heeding.some((mode) => implied.includes(mode))) implied.push(heeding[0]!);
  const usual: HuntMode[] = options.until ? ['assumptions'] : implied.length > 0 ? implied : ['spec', 'property'];
  const modes = options.modes?.length ? options.modes : usual;
  if (options.until && modes.some((mode) => mode !== 'assumptions'))
    throw usageError('--until is for the mode assumptions alone.', 'Leave --mode out, or give --mode assumptions.');
  for (const [, flag, ...heeding] of given) {
    if (heeding.some((mode) => modes.includes(mode))) continue;
    const names = heeding.join(' or ');
    throw usageError(
      `${flag} is for the mode ${names}, which is not in use.`,
      `Add it to --mode, or leave ${flag} out.`,
    );
  }
  const inCode = modes.filter((mode): mode is CodeMode => !isOutside(mode));
  const scope = options.paths?.length ? `the path "${options.paths[0]}"` : options.base && '--base';
  if (inCode.length === 0 && scope) {
    throw usageError(
      `The mode ${modes[0]} tests a whole program from outside, so ${scope} has no meaning there.`,
      'Give a document as --spec FILE, and choose a part of the program with --unit NAME.',
    );
  }
  return { inCode, outside: modes.filter(isOutside) };
}

/**
 * Whether `--unit` names this part of a running program. A subcommand may be named without its program, and without
 * those that share its part, as in `todo add, list`.
 */
export function isPartNamed(name: string, unit: string): boolean {
  const [first, ...others] = name.split(', ') as [string, ...string[]];
  const program = first.slice(0, first.lastIndexOf(' '));
  const names = [name, first, ...others.map((other) => `${program} ${other}`)];
  return names.some((own) => own === unit || own.endsWith(` ${unit}`));
}

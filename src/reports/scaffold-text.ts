/** The text report of `scaffold`. */

import { idOf } from '../core/grid.ts';
import type { ScaffoldResult } from '../core/matrix.ts';
import { visible } from './plain.ts';
import { page, section, type TextOptions } from './style.ts';
import { plural } from './words.ts';
import { wrapped } from './wrapped.ts';

export function scaffoldText(result: ScaffoldResult, options: TextOptions): string {
  const { file, skeletons, companions, twins, emptyBecause = '' } = result;
  if (file === undefined) return page([wrapped(visible(`Nothing was written. ${emptyBecause}`))]);
  const symbols = [...new Set(skeletons.map(({ symbol }) => symbol))];
  const cellsFor = (name: string): string =>
    skeletons
      .filter(({ symbol }) => symbol === name)
      .map(idOf)
      .join(', ');
  return page([
    section(
      `Wrote ${plural(skeletons.length, 'skeleton')} to ${visible(file)}`,
      options.verbose
        ? skeletons.flatMap((one) => wrapped(visible(one.title), idOf(one).padEnd(8), 2))
        : symbols.flatMap((symbol) => wrapped(`${visible(symbol)}: ${cellsFor(symbol)}`, '', 2)),
      options,
    ),
    [
      ...companions.map((one) => `Also wrote ${visible(one)}, so that the runner finds them.`),
      ...(twins > 0 ? [`Left out ${plural(twins, 'skeleton')} that the tests hold already.`] : []),
      'They are skipped. Follow the hint in each, then take off its skip.',
    ],
  ]);
}

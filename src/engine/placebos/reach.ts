/** Tells which mutants a test reaches, from the sites that it has run. */

import type { Site } from '../../core/language.ts';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import { LineIndex } from '../../core/source.ts';
import type { Survey } from '../survey.ts';
import type { Targets } from '../target.ts';

export type Reaches = (mutant: Mutant, hasRun: (site: Site) => boolean) => boolean;

/** An arrow function is replaced as its file loads. A test meets that mutant when it runs one of the function's lines. */
export function reachesIn(targets: Targets, survey: Survey): Reaches {
  const indexes = new Map<string, LineIndex>();
  const sites = new Map<Mutant, Site[]>();
  const sitesOf = (mutant: Mutant): Site[] => {
    const own = [survey.siteOf(mutant)];
    if (mutant.operator !== 'ArrowFunction') return own;
    const { source, instrumented } = targets.get(mutant.file)!;
    const { first, last } = once(indexes, mutant.file, () => new LineIndex(source.text)).lines(mutant.span);
    for (let line = first; line <= last; line++) own.push(...(instrumented.lineSites.get(line) ?? []));
    return own;
  };
  return (mutant, hasRun) => once(sites, mutant, () => sitesOf(mutant)).some(hasRun);
}

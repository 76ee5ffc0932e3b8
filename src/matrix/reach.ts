/** Which of a topic's mutants a test can meet, and in what order to try them. */

import type { Site } from '../core/language.ts';
import type { Mutant } from '../core/mutant.ts';
import type { Coverage } from '../core/run.ts';
import { hasLine, LineIndex, type Lines, overlaps } from '../core/source.ts';
import { reachesIn } from '../engine/placebos/reach.ts';
import type { Survey } from '../engine/survey.ts';
import type { Targets } from '../engine/target.ts';
import type { Topic } from './topic.ts';

/** These change the most, so a test that checks anything soon meets one that it kills. */
const BLUNT = ['ReturnValue', 'BlockStatement', 'ArrowFunction', 'ConditionalExpression'];

export class Reach {
  readonly files: string[] = [];
  readonly #mutants: Mutant[] = [];
  readonly #sites = new Set<Site>();
  readonly #survey: Survey;
  readonly #reaches: ReturnType<typeof reachesIn>;

  constructor(topic: Topic, targets: Targets, survey: Survey) {
    this.#survey = survey;
    this.#reaches = reachesIn(targets, survey);
    for (const [file, { source, mutants, instrumented }] of targets) {
      const lines: Lines | undefined = 'code' in topic ? topic.code.find((one) => one.file === file)?.lines : 'all';
      if (!lines) continue;
      const index = new LineIndex(source.text);
      const own = mutants.filter(({ ignored, span }) => ignored === undefined && overlaps(lines, index.lines(span)));
      this.files.push(file);
      this.#mutants.push(...own);
      for (const mutant of own) this.#sites.add(survey.siteOf(mutant));
      for (const [line, sites] of instrumented.lineSites)
        if (hasLine(lines, line)) for (const site of sites) this.#sites.add(site);
    }
  }

  isAmong(sites: Iterable<Site>): boolean {
    return [...sites].some((site) => this.#sites.has(site));
  }

  /** What few other tests run is what a test is about, so that comes first. */
  of(sites: ReadonlySet<Site>, coverage: Coverage | undefined): Mutant[] {
    const rank = (mutant: Mutant): number =>
      (coverage?.switchable.get(this.#survey.siteOf(mutant)) || 1) * (BLUNT.includes(mutant.operator) ? 1 : 4);
    return this.#mutants
      .filter((mutant) => this.#reaches(mutant, (site) => sites.has(site)))
      .toSorted((a, b) => rank(a) - rank(b));
  }
}

export function sitesIn(coverage: Coverage | undefined): Set<Site> {
  return new Set([...(coverage?.switchable.keys() ?? []), ...(coverage?.onDisk ?? [])]);
}

/** Empties each symbol in turn, and tells its level from what the tests make of that. */

import type { Claim } from '../../core/claims.ts';
import type { Instrumented, InstrumentRequest, Language } from '../../core/language.ts';
import type { Mutant, Verdict } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import type { Source } from '../../core/source.ts';
import type { Subject } from '../../engine/target.ts';
import type { Emptying } from '../../languages/claims/shape.ts';
import { keyOf, type PublicSymbol } from '../../languages/claims/symbols.ts';
import { languageOf } from '../../languages/index.ts';
import type { Findings } from '../file-results.ts';
import type { Share } from './interface.ts';

export type Standing = Pick<Claim, 'level' | 'reason'>;

/** The mutants are made here and not by the operators, so no filter, waiver or comment has a say in them. */
export async function subjectsOf(shares: Share[]): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const { library, symbols } of shares) {
    const byFile = new Map<string, Map<string, Emptying>>();
    for (const { file, body } of symbols) {
      if (body.emptying) once(byFile, file, () => new Map()).set(keyOf(file, body), body.emptying);
    }
    for (const [file, emptyings] of byFile) {
      const own = languageOf(file)!;
      subjects.push({
        source: await library.sourceOf(file),
        language: { ...own, instrument: (source, request) => instrument(own, source, request, emptyings) },
        mutants: [...emptyings].map(([id, { span, replacement }]) => ({
          id,
          file,
          operator: 'BlockStatement',
          span,
          replacement,
        })),
        lines: [],
      });
    }
  }
  return subjects;
}

/** Gives each mutant the site of its function's entry, which is what tells `untested` from `unnoticed`. */
async function instrument(
  language: Language,
  source: Source,
  { mutants, firstSite }: InstrumentRequest,
  emptyings: Map<string, Emptying>,
): Promise<Instrumented> {
  const standIns = mutants.map((mutant): Mutant => ({ ...mutant, ...emptyings.get(mutant.id)!.standIn }));
  const first = await language.instrument(source, { mutants: standIns, lines: [], firstSite });
  const lineOf = (id: string): number | undefined =>
    first.placements.get(id)!.site === first.loadSite ? emptyings.get(id)!.entryLine : undefined;
  const lines = mutants.flatMap(({ id }) => lineOf(id) ?? []).map((line) => ({ first: line, last: line }));
  const done = lines.length === 0 ? first : await language.instrument(source, { mutants: standIns, lines, firstSite });
  const placements = mutants.map(({ id }) => {
    const { site, switchable } = done.placements.get(id)!;
    const entry = done.lineSites.get(lineOf(id) ?? 0)?.[0];
    return [
      id,
      { site: entry ?? site, switchable: switchable && emptyings.get(id)!.standIn?.isSame === true },
    ] as const;
  });
  return { ...done, placements: new Map(placements) };
}

export function standingsIn({ inScope, verdicts, surveys }: Findings): (symbol: PublicSymbol) => Standing {
  const mutants = new Map([...inScope].map((mutant) => [mutant.id, mutant]));
  return ({ file, body }) => {
    const mutant = mutants.get(keyOf(file, body))!;
    const made = surveys.get(file)?.made.map(({ survey }) => survey) ?? [];
    const isSeen = made.some((survey) => survey.ran(survey.siteOf(mutant)));
    return standingOf(
      verdicts.get(mutant),
      isSeen || (made.every(({ knowsCoverage }) => knowsCoverage) ? false : undefined),
    );
  };
}

/** `runs` is `undefined` where coverage could not be measured. */
export function standingOf(verdict: Verdict | undefined, runs: boolean | undefined): Standing {
  switch (verdict?.status) {
    case undefined:
      return { reason: 'the run was stopped first' };
    case 'NoCoverage':
      return { level: 'untested' };
    case 'Survived':
      return { level: 'unnoticed', reason: runs ? undefined : 'it may not run at all: coverage could not be measured' };
    case 'Killed':
    case 'Timeout':
      if (runs === false)
        return { reason: 'no test was seen to run it, yet one fails when it is edited: it may read the source' };
      if (verdict.status !== 'Killed') return { level: 'proven', reason: 'the tests hang without it' };
      if (verdict.failure.kind === 'load') return { level: 'proven', reason: 'a test file fails to load without it' };
      return { level: 'proven' };
    case 'CompileError':
      return runs === false
        ? { level: 'untested' }
        : { reason: `the build rejects it when it is emptied: ${verdict.reason}` };
    case 'Ignored':
    case 'Pending':
    case 'RuntimeError':
      return { reason: verdict.reason };
  }
}

/** Instruments for coverage alone: a Python mutant is always made as a plain edit. */

import type { Instrumented, InstrumentRequest } from '../../core/language.ts';
import type { Source } from '../../core/source.ts';
import { JOURNAL_PLACEHOLDER, SITE_GLOBAL } from '../../runtime/sites.ts';
import { ask } from './helper.ts';

export async function instrument(source: Source, request: InstrumentRequest): Promise<Instrumented> {
  const { mutants, lines, firstSite } = request;
  const { text, nextSite, sites, lineSites } = await ask(source, 'instrument', {
    text: source.text,
    edits: mutants.map(({ span, fitted, replacement }) => ({ span, replacement: fitted ?? replacement })),
    lines,
    firstSite,
    global: SITE_GLOBAL,
    journal: JOURNAL_PLACEHOLDER,
  });
  return {
    text,
    nextSite,
    loadSite: firstSite,
    placements: new Map(mutants.map(({ id }, at) => [id, { site: sites[at]!, switchable: false }])),
    lineSites: new Map(lineSites),
  };
}

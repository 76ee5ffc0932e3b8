/** A file's mutants: its own, or those of a saved report. */

import type { Identity, MutantOptions } from '../../core/language.ts';
import type { Edit, Mutant } from '../../core/mutant.ts';
import { LineIndex, overlaps } from '../../core/source.ts';
import type { Source } from '../../core/source.ts';
import { DISABLED, disabledBy } from '../disable-comments.ts';
import { normalised, numbering, type Spot } from '../ids.ts';
import { calleePattern, IGNORED_CALL, ignoredOperator, LOGGING_ONLY } from '../ignore.ts';
import { NOISE_REASONS } from '../noise.ts';
import { isRedundant } from '../redundancy.ts';
import { ask, type Candidate } from './helper.ts';
import { identitiesOf, spotAt } from './ids.ts';

const REASONS = { pragma: DISABLED, callee: IGNORED_CALL, logging: LOGGING_ONLY, ...NOISE_REASONS };

export async function mutants(source: Source, options: MutantOptions): Promise<Mutant[]> {
  const ignored = ignoredOperator(options.ignoreOperators);
  const callees = options.ignoreCallees.length > 0 ? calleePattern(options.ignoreCallees, 'self') : null;
  const { candidates, comments, nodeStarts } = await ask(source, 'candidates', { text: source.text, callees });
  const lines = new LineIndex(source.text);
  const disabled = disabledBy(comments, () => nodeStarts, lines);
  const identities = await identitiesOf(source);
  const numbered = numbering();
  const reasonOf = ({ home, operator, filter }: Candidate): string | undefined =>
    disabled(home, operator) ?? ignored(operator) ?? (filter ? REASONS[filter] : undefined);
  return candidates.flatMap((candidate) => {
    const { seat, focus, fitted, sameAs } = candidate;
    // Those out of scope are numbered too, so that the scope changes no id.
    const spot = numbered(spotAt(source, candidate, seat));
    if (!overlaps(options.lines, lines.lines(focus))) return [];
    const other = typeof sameAs === 'number' ? candidates[sameAs] : (sameAs ?? undefined);
    if (isRedundant(candidate, other, reasonOf)) return [];
    const mutant = mutantOf(source, candidate, identities.idOf(spot), fitted);
    const reason = reasonOf(candidate);
    return reason === undefined ? mutant : { ...mutant, ignored: reason };
  });
}

export async function adopt(source: Source, edits: Edit[]): Promise<Mutant[]> {
  const identities = await identitiesOf(source);
  const found = await spotsOf(source, edits);
  return found.map(({ spot, fitted }, at) => mutantOf(source, edits[at]!, identities.idOf(spot), fitted));
}

export async function identify(source: Source, edits: Edit[]): Promise<Identity[]> {
  const identities = await identitiesOf(source);
  return (await spotsOf(source, edits)).map(({ spot }) => identities.identityOf(spot));
}

async function spotsOf(source: Source, edits: Edit[]): Promise<{ spot: Spot; fitted: string | null }[]> {
  const { text } = source;
  const { candidates } = await ask(source, 'candidates', { text, callees: null });
  const numbered = numbering();
  const own = new Map<string, (Candidate & { spot: Spot })[]>();
  for (const edit of candidates) {
    const spot = numbered(spotAt(source, edit, edit.seat));
    own.set(keyOf(edit), [...(own.get(keyOf(edit)) ?? []), { ...edit, spot }]);
  }
  const twins = edits.map((edit) => {
    // Two operators can make the same edit, as to a body that is one call.
    const free = own.get(keyOf(edit)) ?? [];
    const named = free.findIndex(({ operator }) => operator === edit.operator);
    return free.splice(Math.max(named, 0), 1)[0];
  });
  const foreign = (await ask(source, 'fit', { text, edits: edits.filter((_, at) => !twins[at]) })).values();
  return edits.map((edit, at) => {
    if (twins[at]) return twins[at];
    const { seat, fitted } = foreign.next().value!;
    const spot = spotAt(source, edit, seat);
    return { spot: numbered({ ...spot, change: `${spot.change} ${normalised(edit.replacement)}` }), fitted };
  });
}

function keyOf({ span, replacement }: Edit): string {
  return `${span.start}-${span.end} ${replacement}`;
}

function mutantOf({ file }: Source, { operator, span, replacement }: Edit, id: string, fitted: string | null): Mutant {
  const mutant = { id, file, operator, span, replacement };
  return fitted === null || fitted === replacement ? mutant : { ...mutant, fitted };
}

/** A file's mutants: its own, or those of a saved report. */

import type { MutantOptions } from '../../core/language.ts';
import type { Edit, Mutant } from '../../core/mutant.ts';
import { LineIndex, overlaps } from '../../core/source.ts';
import type { Source } from '../../core/source.ts';
import { DISABLED, disabledBy } from '../disable-comments.ts';
import { foreignId, identifier, ownId } from '../ids.ts';
import { calleePattern, IGNORED_CALL, ignoredOperator, LOGGING_ONLY } from '../ignore.ts';
import { ask } from './helper.ts';

const REASONS = { pragma: DISABLED, callee: IGNORED_CALL, logging: LOGGING_ONLY };

export async function mutants(source: Source, options: MutantOptions): Promise<Mutant[]> {
  const ignored = ignoredOperator(options.ignoreOperators);
  const callees = options.ignoreCallees.length > 0 ? calleePattern(options.ignoreCallees, 'self') : null;
  const { candidates, comments, nodeStarts } = await ask(source, 'candidates', { text: source.text, callees });
  const lines = new LineIndex(source.text);
  const disabled = disabledBy(comments, () => nodeStarts, lines);
  const identify = identifier(source);
  return candidates.flatMap((candidate) => {
    const { operator, within, focus, home, filter, fitted } = candidate;
    // Those out of scope are numbered too, so that the scope changes no id.
    const identity = identify(candidate, within);
    if (!overlaps(options.lines, lines.lines(focus))) return [];
    const mutant = mutantOf(source, candidate, ownId(identity), fitted);
    const reason = disabled(home, operator) ?? ignored(operator) ?? (filter ? REASONS[filter] : undefined);
    return reason === undefined ? mutant : { ...mutant, ignored: reason };
  });
}

export async function adopt(source: Source, edits: Edit[]): Promise<Mutant[]> {
  const { text } = source;
  const { candidates } = await ask(source, 'candidates', { text, callees: null });
  const identify = identifier(source);
  const own = new Map(candidates.map((edit) => [keyOf(edit), { ...edit, id: ownId(identify(edit, edit.within)) }]));
  const twins = edits.map((edit) => {
    const twin = own.get(keyOf(edit));
    own.delete(keyOf(edit));
    return twin;
  });
  const fitted = (await ask(source, 'fit', { text, edits: edits.filter((_, at) => !twins[at]) })).values();
  const identifyForeign = identifier(source);
  return edits.map((edit, at) => {
    const twin = twins[at];
    return twin
      ? mutantOf(source, edit, twin.id, twin.fitted)
      : mutantOf(source, edit, foreignId(identifyForeign(edit, '')), fitted.next().value!);
  });
}

function keyOf({ span, replacement }: Edit): string {
  return `${span.start}-${span.end} ${replacement}`;
}

function mutantOf({ file }: Source, { operator, span, replacement }: Edit, id: string, fitted: string | null): Mutant {
  const mutant = { id, file, operator, span, replacement };
  return fitted === null || fitted === replacement ? mutant : { ...mutant, fitted };
}

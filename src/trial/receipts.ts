/** Makes the receipt of a delivered test, and finds that test again. */

import { abridged } from '../core/one-line.ts';
import type { Source } from '../core/source.ts';
import type { Targets } from '../engine/target.ts';
import type { Kill, Receipt } from '../store/receipt-format.ts';
import { spellsComputed } from './drafts/titles.ts';
import type { Ruling } from './proposal.ts';

export async function receiptOf({ proposal, kills }: Ruling, targets: Targets): Promise<Receipt> {
  const killed = kills.map(async (mutant): Promise<Kill> => {
    const { source, language } = targets.get(mutant.file)!;
    const { id, within, fingerprint } = (await language.identify(source, [mutant]))[0]!;
    const original = abridged(source.text.slice(mutant.span.start, mutant.span.end));
    const replacement = abridged(mutant.replacement);
    return { file: mutant.file, within: within || undefined, original, replacement, id, fingerprint };
  });
  const { file, name, sentence } = proposal;
  return { kind: 'test', file, name, sentence, kills: await Promise.all(killed) };
}

/** By its function's name, or by its title in any quotes, since a formatter may change those. */
export function hasTest({ file, text }: Source, name: string): boolean {
  if (file.endsWith('.py'))
    return text
      .split(/\bdef +/)
      .slice(1)
      .some((rest) => rest.split(/\s*\(/, 1)[0] === name);
  const [code, title] = [text.replaceAll('\\', ''), name.replaceAll('\\', '')];
  return ["'", '"', '`'].some((quote) => code.includes(quote + title + quote)) || spellsComputed(code, title);
}

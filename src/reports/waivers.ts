/** The text and the JSON of `waive`, and lists of waivers. */

import type { StaleWaiver } from '../core/result.ts';
import type { WaiveResult } from '../jobs/waive.ts';
import { editLine } from './diff.ts';
import { messageLines, printJson, visible } from './plain.ts';
import type { WaiveReport } from './shapes/check.ts';
import { capped, hiddenNote, page, paint, section, type TextOptions } from './style.ts';
import { VERSIONS } from './versions.ts';
import { plural } from './words.ts';

const MAX_WAIVERS = 10;

const WAIVED = { verb: 'Waived', noun: 'mutant', nothing: 'Nothing to waive.' };
const WORDS: Record<WaiveResult['kind'], typeof WAIVED> = {
  add: WAIVED,
  all: WAIVED,
  remove: { verb: 'Removed', noun: 'waiver', nothing: 'Nothing to remove.' },
  prune: { verb: 'Removed', noun: 'stale waiver', nothing: 'No waiver is stale.' },
  move: { verb: 'Moved', noun: 'waiver', nothing: 'Nothing to move.' },
};

export function waiveText({ kind, waivers, findings, notes, folder }: WaiveResult, options: TextOptions): string {
  const { verb, noun, nothing } = WORDS[kind];
  const lines = findings.map(({ file, id, unit, requirement, sentence, reason }) => {
    const about = messageLines(`${unit}: "${requirement ?? sentence}"  (${reason})`).join(' ');
    return `${paint('cyan', visible(file), options)}  ${paint('dim', visible(id), options)}  ${about}`;
  });
  const title = noun === 'mutant' ? plural(findings.length, 'finding') : `${plural(findings.length, noun)} of findings`;
  if (waivers.length + findings.length === 0) return page([[nothing], notes.map(visible)]);
  return page([
    waiverSection(`${verb} ${plural(waivers.length, noun)}`, waivers, options),
    section(`${verb} ${title}`, lines, options),
    [...notes.map(visible), `Commit ${visible(folder)}/ to share this.`],
  ]);
}

export function waiverSection(title: string, waivers: StaleWaiver[], options: TextOptions): string[] {
  const shown = capped(waivers, MAX_WAIVERS, options);
  const lines = shown.map((waiver) => {
    const [file, id] = [paint('cyan', visible(waiver.file), options), paint('dim', visible(waiver.id), options)];
    return `${file}  ${id}  ${editLine(waiver)}  (${messageLines(waiver.reason).join(' ')})`;
  });
  return section(title, [...lines, ...hiddenNote(waivers.length - shown.length, options)], options);
}

export function waiveJson({ kind, waivers, findings, notes, warnings }: WaiveResult): string {
  return printJson({
    testbite: VERSIONS,
    kind,
    waivers: waivers.map(({ id, file, original, replacement, reason }) => ({
      id,
      file,
      original,
      replacement,
      reason,
    })),
    findings: findings.map(({ id, file, unit, reason }) => ({ id, file, unit, reason })),
    notes,
    warnings,
  } satisfies WaiveReport);
}

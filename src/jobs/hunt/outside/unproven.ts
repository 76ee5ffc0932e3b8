/** Has the tests that pass on a running program wait for `review`, since no mutant can prove them. */

import { join } from 'node:path';
import { digestOfAll } from '../../../core/digest.ts';
import { textOf } from '../../../project/source.ts';
import { patchBetween } from '../../../store/patch.ts';
import { type Item, PROPOSAL_FILE, readWaiting, type Sheet } from '../../../store/proposals.ts';
import { draftOfFile } from '../../../trial/drafts/index.ts';
import { countsOf } from '../../delivery.ts';
import { fromCwd } from '../../file-results.ts';
import { isPartial } from '../../findings/recording.ts';
import { mergedUnproven } from '../../findings/unproven.ts';
import { idOf } from '../../review/items.ts';
import { updateItems } from '../../review/renewing.ts';
import { originOf, type OutsideEnding, type Passing } from './ending.ts';

/** Returns notes for the report. */
export async function keepPassing(ending: OutsideEnding): Promise<string[]> {
  const { project, options, result, passing } = ending;
  const fresh: Item[] = [];
  const sheets: Sheet[] = [];
  for (const one of passing) {
    const { file, tests } = one;
    const text = ending.secrets.redact(await one.textWith(tests), file);
    const id = digestOfAll(file, text);
    sheets.push({ kind: 'sheet', id, file, patch: patchBetween('', text), names: tests.map(({ name }) => name) });
    fresh.push(...(await unprovenItems(ending, one)).map((item) => ({ ...item, sheet: id })));
  }
  const news = {
    fresh,
    rulings: result.rulings,
    surfaces: isPartial(ending) ? [] : passing.filter(({ tests }) => tests.length > 0),
  };
  await updateItems(project, (items) => mergedUnproven(items, news), sheets);
  result.waiting = countsOf(project, readWaiting(project).items);
  if (!options.write || fresh.length === 0) return [];
  return [
    `--write adds no unproven test. Those that pass wait in ${fromCwd(project, PROPOSAL_FILE)}, and \`testbite review --accept all\` keeps them.`,
  ];
}

/** Less those that were kept at an earlier time, which are known by their names, since the user may have changed them. */
async function unprovenItems(ending: OutsideEnding, passing: Passing): Promise<Item[]> {
  const { project, secrets, fronts } = ending;
  const { mode, unit, file } = passing;
  const text = textOf(join(project.root, file));
  const { interpreter } = fronts.byMode.get(mode)!.dialect;
  const kept = text === '' ? undefined : await draftOfFile(text, { file, interpreter });
  const names = new Set(kept && 'tests' in kept ? kept.tests.map(({ name }) => name) : []);
  return passing.tests
    .filter(({ name }) => !names.has(name))
    .map((test) => ({
      kind: 'unproven',
      id: idOf(test),
      order: 0,
      file,
      ...secrets.redactData({ name: test.name, sentence: test.sentence }),
      text: secrets.redact(test.text, file),
      mutants: [],
      proof: { sources: {} },
      unit: { file: unit.file, name: unit.name },
      ...originOf(ending, mode, test),
    }));
}

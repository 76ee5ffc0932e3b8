/** The Markdown report of `matrix`. The user's text stands in code spans, where it makes no markup, link or mention. */

import { DIRECTIONS, idOf, LAYERS } from '../core/grid.ts';
import type { MatrixResult, MatrixTest } from '../core/matrix.ts';
import {
  DIRECTION_IDS,
  figureOf,
  gridOf,
  KIND_WORDS,
  legendOf,
  listsOf,
  sizeOf,
  type Tally,
  titleOf,
  totalsOf,
} from './matrix-grid.ts';
import { code, prose } from './markdown/text.ts';
import { messageLines } from './plain.ts';
import { capped, hiddenNote, page, type TextOptions } from './style.ts';
import { STOPPED, testTitle } from './words.ts';

const MAX_ITEMS = 20;

export function matrixMarkdown(result: MatrixResult, { verbose }: TextOptions): string {
  const { scope, gaps, setAside, notes, stopped } = result;
  const options = { verbose, color: false };
  const totals = totalsOf(result);
  const list = (title: string, items: string[]): string[] => {
    const shown = capped(items, MAX_ITEMS, options);
    const all = [...shown, ...hiddenNote(items.length - shown.length, options)];
    return items.length === 0 ? [] : [`### ${title}`, '', ...all.map((item) => `- ${item}`)];
  };
  return page([
    ['## Test matrix'],
    [`Scope: ${code(scope)} (${sizeOf(result)}). Cells: ${totals.cells}. Tests: ${totals.tests}.`],
    stopped ? [`**${STOPPED[stopped]}**`] : [],
    [
      row(['Layer', ...DIRECTION_IDS.map((id) => `${id} ${DIRECTIONS[id].name}`)]),
      row(['---', ...DIRECTION_IDS.map(() => ':-:')]),
      ...gridOf(result).map((cells) =>
        row([`${cells[0]!.layer} ${LAYERS[cells[0]!.layer].name}`, ...cells.map(figure)]),
      ),
    ],
    [legendOf(result).replace('~', String.raw`\~`)],
    ...listsOf(result).map(({ title, tests, isQuiet }) => list(title, verbose || !isQuiet ? tests.map(testItem) : [])),
    list(
      'Empty cells that matter',
      gaps.map(
        (gap) =>
          `**${titleOf(gap)}** (${KIND_WORDS[gap.kind]} code, such as ${code(gap.example.name)}). ${gap.why} ${gap.what}`,
      ),
    ),
    list(
      'Set aside',
      setAside.map(({ file, name, kind }) => `${code(testTitle({ file, name }))}: ${kind}`),
    ),
    list(
      'Notes',
      notes.map((note) => code(messageLines(note).join(' '))),
    ),
  ]);
}

function row(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function figure(cell: Tally): string {
  const text = figureOf(cell).replace('~', String.raw`\~`);
  return cell.state === 'empty' ? '' : cell.state === 'earned' ? `**${text}**` : text;
}

function testItem({ file, line, name, place, standing }: MatrixTest): string {
  const why =
    standing?.status === 'earned'
      ? `kills a mutant at ${code(`${standing.kill.file}:${standing.kill.line}`)}`
      : standing && prose(standing.reason);
  return `${place ? `${idOf(place)} ` : ''}${code(name)} at ${code(`${file}:${line}`)}${why ? `: ${why}` : ''}`;
}

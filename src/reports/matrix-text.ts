/** The text report of `matrix`. It fits 80 columns, and colour only repeats what the figures say. */

import { DIRECTIONS, idOf, LAYERS } from '../core/grid.ts';
import type { MatrixResult, MatrixTest } from '../core/matrix.ts';
import { quote } from '../project/script/shell.ts';
import {
  DIRECTION_IDS,
  figureOf,
  gridOf,
  KIND_WORDS,
  legendOf,
  listsOf,
  sizeOf,
  titleOf,
  totalsOf,
} from './matrix-grid.ts';
import { messageLines, visible } from './plain.ts';
import { capped, hiddenNote, page, paint, section, type TextOptions } from './style.ts';
import { duration, STOPPED, testTitle } from './words.ts';
import { WIDTH, wrapped } from './wrapped.ts';

const MAX_TESTS = 8;
const TINTS = { empty: 'dim', tagged: 'cyan', earned: 'green', unearned: 'red', unknown: 'yellow' } as const;

export function matrixText(result: MatrixResult, isRed: boolean, options: TextOptions): string {
  const { scope, isStatic, durationMs = 0, setAside, notes, stopped } = result;
  const totals = totalsOf(result);
  const lists = listsOf(result).filter(({ isQuiet }) => options.verbose || !isQuiet);
  const aside = setAside.map(({ file, name, kind }) => `${testTitle({ file, name })} (${kind})`);
  return page([
    wrapped(`Scope: ${visible(scope)} (${sizeOf(result)}, ${isStatic ? 'tags only, ' : ''}${duration(durationMs)})`),
    gridLines(result, options),
    [
      ...wrapped(DIRECTION_IDS.map((id) => `${id} ${DIRECTIONS[id].name}`.replaceAll(' ', '\0')).join(', ')).map(
        (line) => line.replaceAll('\0', ' '),
      ),
      legendOf(result),
    ],
    [
      ...(stopped ? [paint('yellow', STOPPED[stopped], options)] : []),
      `Cells  ${totals.cells}`,
      ...wrapped(totals.tests, 'Tests  '),
    ],
    ...lists.map(({ title, tests }) => {
      const shown = capped(tests, MAX_TESTS, options);
      const body = shown.flatMap((test) => testLines(test, !title.startsWith('Only')));
      return section(title, [...body, ...hiddenNote(tests.length - shown.length, options)], options);
    }),
    gapSection(result, options),
    section(
      'Set aside',
      capped(aside, MAX_TESTS, options)
        .flatMap((line) => wrapped(visible(line), '', 2))
        .concat(hiddenNote(options.verbose ? 0 : Math.max(0, aside.length - MAX_TESTS), options)),
      options,
    ),
    section(
      'Notes',
      notes.flatMap(messageLines).flatMap((note) => wrapped(note, '', 2)),
      options,
    ),
    isRed ? [paint('red', 'Some tests fail with no mutant. Fix or skip them, or pass --allow-failing.', options)] : [],
    section('Next', stepsFor(result), options),
  ]);
}

function gridLines(result: MatrixResult, options: TextOptions): string[] {
  const grid = gridOf(result);
  const labels = grid.map(([first]) => `${first!.layer.padEnd(3)} ${LAYERS[first!.layer].name}`.padEnd(18));
  const widths = DIRECTION_IDS.map((_, at) => Math.max(4, ...grid.map((row) => figureOf(row[at]!).length)) + 1);
  // Large figures take the room of the layers' names.
  const room = 18 + widths.reduce((a, b) => a + b) <= WIDTH ? 18 : 3;
  return [
    paint('bold', ' '.repeat(room) + DIRECTION_IDS.map((id, at) => id.padStart(widths[at]!)).join(''), options),
    ...grid.map(
      (row, nth) =>
        labels[nth]!.slice(0, room) +
        row.map((cell, at) => paint(TINTS[cell.state], figureOf(cell).padStart(widths[at]!), options)).join(''),
    ),
  ];
}

function testLines({ file, line, name, place, standing }: MatrixTest, tellsWhy: boolean): string[] {
  const why =
    standing?.status === 'earned' ? `kills a mutant at ${standing.kill.file}:${standing.kill.line}` : standing?.reason;
  const lead = place ? idOf(place).padEnd(8) : '';
  return [
    ...wrapped(visible(name), lead, 2),
    ...wrapped(visible(`${file}:${line}${tellsWhy && why ? `: ${why}` : ''}`), ' '.repeat(lead.length || 2), 2),
  ];
}

function gapSection({ gaps, kinds }: MatrixResult, options: TextOptions): string[] {
  const body = gaps.flatMap((gap) => [
    ...wrapped(visible(`${titleOf(gap)} (${KIND_WORDS[gap.kind]} code, such as ${gap.example.name})`), '', 2),
    ...wrapped(`${gap.why} ${gap.what}`, '  ', 2),
  ]);
  if (gaps.length === 0 && kinds.length > 0) return ['No cell that matters for this kind of code is empty.'];
  return section('Empty cells that matter', body, options);
}

function stepsFor({ gaps, tests }: MatrixResult): string[] {
  const [first] = gaps;
  return [
    ...(first ? wrapped(visible(`For skeletons: testbite scaffold ${quote(first.example.file)}`), '', 2) : []),
    ...(tests.some(({ place }) => !place)
      ? ['To place a test, put a comment above it: testbite: layer L2, direction D1']
      : []),
  ];
}

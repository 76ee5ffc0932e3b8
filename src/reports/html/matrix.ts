/** The sections of `matrix`: the heat map, the empty cells that matter, and each cell's tests. */

import { type Cell, idOf } from '../../core/grid.ts';
import type { MatrixResult, MatrixTest } from '../../core/matrix.ts';
import { excerpt } from '../diff.ts';
import { figureOf, gridOf, KIND_WORDS, legendOf, type Tally, titleOf } from '../matrix-grid.ts';
import { plural } from '../words.ts';
import { type Heat, heatMap } from './heat-map.ts';
import { code, type Content, markup } from './markup.ts';
import { badge, card, few, placeText, type Section, type Tone } from './parts.ts';

const MOST_TESTS = 8;
const TONES: Record<Tally['state'], Tone> = {
  empty: 'quiet',
  tagged: 'info',
  earned: 'good',
  unearned: 'bad',
  unknown: 'warn',
};
const SIGNS = { earned: '✓', unearned: '✗', unknown: '?' };

export function matrixSections(result: MatrixResult): Section[] {
  const { gaps, tests } = result;
  const filled = gridOf(result).flatMap((row) => row.filter(({ state }) => state !== 'empty'));
  const heatOf = (cell: Cell): Heat | undefined => {
    const own = filled.find((one) => idOf(one) === idOf(cell));
    const target = anchorOf(cell);
    if (own)
      return {
        figure: figureOf(own),
        says: saying(own),
        tone: TONES[own.state],
        weight: own.earned || own.tests.length,
        target,
      };
    const matters = gaps.some((gap) => idOf(gap) === idOf(cell));
    return matters
      ? { figure: 'gap', says: 'empty, and it matters', tone: 'warn', weight: 1, target: 'gaps' }
      : undefined;
  };
  const gapCards = gaps.map(({ kind, why, what, example, ...cell }) =>
    card(
      'warn',
      markup`<h3>${titleOf(cell)}</h3> <span>${KIND_WORDS[kind]} code, such as <code>${example.name}</code></span> ${placeText(example.file, example.line)}`,
      markup`<p>${why} ${what}</p>`,
    ),
  );
  const cells = filled
    .toSorted((a, b) => Number(a.state === 'earned') - Number(b.state === 'earned'))
    .map((cell) => {
      const unearnedFirst = cell.tests.toSorted((a, b) => Number(isEarned(a)) - Number(isEarned(b)));
      const head = markup`<h3 id="${anchorOf(cell)}">${titleOf(cell)}</h3> <span>${saying(cell)}</span>`;
      return card(TONES[cell.state], head, few(unearnedFirst.map(testRow), MOST_TESTS));
    });
  const unplaced = tests.filter(({ place }) => !place).map(testRow);
  return [
    { id: 'matrix', title: 'Matrix', lead: legendOf(result), body: [heatMap(heatOf)] },
    { id: 'gaps', title: 'Empty cells that matter', count: gaps.length, body: gapCards },
    { id: 'cells', title: 'Tests by cell', body: cells },
    {
      id: 'unplaced',
      title: 'With no place',
      count: unplaced.length,
      lead: markup`To place a test, put a comment above it: <code>testbite: layer L2, direction D1</code>`,
      body: few(unplaced, MOST_TESTS),
    },
  ];
}

function anchorOf({ layer, direction }: Cell): string {
  return `cell-${layer}-${direction}`;
}

function isEarned({ standing }: MatrixTest): boolean {
  return standing?.status === 'earned';
}

function saying({ tests, earned, state }: Tally): string {
  const standing = state === 'tagged' ? '' : state === 'unknown' ? ', not known to be earned' : `, ${earned} earned`;
  return plural(tests.length, 'test') + standing;
}

function testRow({ file, line, name, place, standing }: MatrixTest): Content {
  const why =
    standing?.status === 'earned'
      ? markup`kills the edit to <code>${code(excerpt(standing.kill.replacement))}</code> at ${standing.kill.file}:${standing.kill.line}`
      : standing?.reason;
  const mark = standing && badge(TONES[standing.status], `${SIGNS[standing.status]} ${standing.status}`);
  return markup`<p class="row">${mark} <span>${name}</span> ${placeText(file, line)} ${place?.inferred && badge('quiet', 'inferred')} <small>${why}</small></p>`;
}

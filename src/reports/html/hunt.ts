/** The sections of `hunt`: its findings, its tests, and where those stand on the grid. */

import { idOf, tagIn } from '../../core/grid.ts';
import { groupBy } from '../../core/group.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import { excerpt } from '../diff.ts';
import { pathIn } from '../hunt-paths.ts';
import { titleOf } from '../matrix-grid.ts';
import { plural } from '../words.ts';
import { findingCard } from './finding.ts';
import { heatMap } from './heat-map.ts';
import { code, type Content, markup } from './markup.ts';
import { badge, few, placeText, type Section } from './parts.ts';
import { deliveredSection, funnelSection } from './trial.ts';

const MOST = { findings: 10, rows: 12 };

export function huntSections(result: HuntResult, root: string): Section[] {
  const near = (file: string): string => pathIn(result, file);
  const rulings = result.rulings.map((one) => ({
    ...one,
    proposal: { ...one.proposal, file: near(one.proposal.file) },
  }));
  const kill = ({ file, operator, replacement }: Mutant): Content =>
    markup`${placeText(near(file))} <span>${operator}</span> <code>→ ${code(excerpt(replacement))}</code>`;
  const cards = (isWaived: boolean): Content[] =>
    result.findings
      .filter(({ waived }) => (waived !== undefined) === isWaived)
      .map((one) => findingCard(one, result, root));
  const [open, waived] = [cards(false), cards(true)];
  return [
    {
      id: 'findings',
      title: 'Findings',
      count: open.length,
      lead: 'These tests fail on the present code. Either the code or the requirement is wrong, or the test misreads it.',
      body: few(open, MOST.findings),
    },
    { id: 'waived', title: 'Waived findings', count: waived.length, body: few(waived, 0) },
    assumptionSection(result),
    deliveredSection(rulings, result, kill),
    funnelSection(rulings),
    gridSection(result),
  ];
}

function assumptionSection(result: HuntResult): Section {
  const rows = result.units.flatMap(({ name, assumptions = [] }) =>
    assumptions.map(
      (
        one,
      ) => markup`<p class="row">${placeText(pathIn(result, one.file), one.line)} <span><code>${name}</code>: ${one.text}</span>
        <small> ${one.severity} severity; ${titleOf(one)}</small> ${one.isBlindSpot && badge('warn', 'a blind spot')}</p>`,
    ),
  );
  return { id: 'assumptions', title: 'Taken for granted', count: rows.length, body: few(rows, MOST.rows) };
}

function gridSection({ rulings }: HuntResult): Section {
  const placed = rulings.flatMap(({ proposal, outcome }) => {
    const { layer, direction } = tagIn(proposal.text);
    return layer && direction && outcome !== 'broken' ? { cell: idOf({ layer, direction }), outcome } : [];
  });
  const cells = groupBy(placed, ({ cell }) => cell);
  const map = heatMap((cell) => {
    const tests = cells.get(idOf(cell));
    if (!tests) return undefined;
    const failing = tests.filter(({ outcome }) => outcome === 'finding').length;
    const figure = `${tests.length}${failing > 0 ? ` ✗${failing}` : ''}`;
    const says = `${plural(tests.length, 'test')}, ${failing} failing`;
    return { figure, says, tone: failing > 0 ? 'bad' : 'info', weight: tests.length };
  });
  return {
    id: 'matrix',
    title: 'Matrix',
    lead: 'Where the tests that ran are placed by their tags. 3 ✗1: three tests, of which one fails on the present code.',
    body: placed.length > 0 ? [map] : [],
  };
}

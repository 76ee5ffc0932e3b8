/** The digests of `matrix` and `scaffold`. */

import { idOf } from '../../core/grid.ts';
import type { MatrixResult, MatrixTest, ScaffoldResult } from '../../core/matrix.ts';
import type { Digest, Remark } from '../digest.ts';
import { KIND_WORDS, sizeOf, titleOf, totalsOf } from '../matrix-grid.ts';
import { plural } from '../words.ts';
import { detail, fingerprint, redGate, setAsideRemarks, stoppedNote } from './parts.ts';

export function matrixDigest(result: MatrixResult, isRed: boolean): Digest {
  const { scope, tests, gaps, setAside, notes, stopped } = result;
  const totals = totalsOf(result);
  const empty = gaps.map((gap): Remark => {
    const { file, line, name } = gap.example;
    return {
      rule: 'empty-cell',
      level: 'note',
      fingerprint: fingerprint(idOf(gap), gap.kind),
      title: `No test stands in ${titleOf(gap)}, which matters for ${KIND_WORDS[gap.kind]} code such as ${name}`,
      place: { file, line },
      details: [...detail('Why', gap.why), ...detail('What to test', gap.what)],
    };
  });
  const having = (status: string): Remark[] =>
    tests.filter(({ standing }) => standing?.status === status).flatMap(testRemark);
  return {
    job: 'matrix',
    headline: `Cells: ${totals.cells}.`,
    figures: [
      { label: 'Scope', text: `${scope} (${sizeOf(result)})` },
      { label: 'Tests', text: totals.tests },
    ],
    gates: redGate(isRed),
    remarks: [...having('unearned'), ...setAsideRemarks(setAside), ...empty, ...having('unknown')],
    notes: [...stoppedNote(stopped), ...notes],
    isPartial: isRed || stopped !== undefined,
  };
}

function testRemark({ file, line, name, place, standing }: MatrixTest): Remark[] {
  if (!place || !standing || standing.status === 'earned') return [];
  const isUnearned = standing.status === 'unearned';
  return [
    {
      rule: isUnearned ? 'unearned-cell' : 'unjudged',
      level: isUnearned ? 'warning' : 'note',
      fingerprint: fingerprint(name),
      title: `${name} is tagged ${idOf(place)}, but ${standing.reason}`,
      place: { file, line },
      details: [],
    },
  ];
}

export function scaffoldDigest(result: ScaffoldResult): Digest {
  const { source, file, text = '', skeletons, companions, twins, isWritten, emptyBecause = '' } = result;
  const lines = text.split('\n');
  const done = `${isWritten ? 'Wrote' : 'Would write'} ${plural(skeletons.length, 'skeleton')} to ${file}.`;
  return {
    job: 'scaffold',
    headline: file === undefined ? `Nothing was written. ${emptyBecause}` : done,
    figures: [{ label: 'Source', text: source }],
    gates: [],
    remarks: skeletons.map((one) => ({
      rule: 'skeleton',
      level: 'note',
      fingerprint: fingerprint(one.symbol, idOf(one)),
      title: `${idOf(one)} ${one.title}`,
      place:
        isWritten && file !== undefined
          ? { file, line: lines.findIndex((line) => line.includes(one.title)) + 1 || 1 }
          : { file: source, line: 1 },
      details: [],
    })),
    notes: [
      ...companions.map((one) => `The runner needs ${one} in order to find them.`),
      ...(twins > 0 ? [`Left out ${plural(twins, 'skeleton')} that the tests hold already.`] : []),
    ],
    next: isWritten && file !== undefined ? ['They are skipped. Follow the hint in each, then take off its skip.'] : [],
  };
}

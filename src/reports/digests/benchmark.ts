/** The digests of `benchmark`. Their remarks have no place, since a corpus is no part of the project. */

import type { ProbeResult } from '../../jobs/benchmark/probes.ts';
import type { BenchmarkResult } from '../../jobs/benchmark/result.ts';
import { isOtherBug, rowsOf, unrealBlocks } from '../../jobs/benchmark/rows.ts';
import { boardsOf } from '../benchmark-board.ts';
import { footOf } from '../benchmark-text.ts';
import type { Digest, Remark } from '../digest.ts';
import { plural } from '../words.ts';
import { detail, fingerprint, stoppedNote } from './parts.ts';
import { waitingDigest } from './requests.ts';

export function benchmarkDigest(result: BenchmarkResult): Digest {
  const { requests, problems, stopped } = result;
  if (requests.length > 0) return { ...waitingDigest('benchmark', requests), notes: problems };
  const boards = boardsOf(result);
  const figures = boards.flatMap(({ table: [headings = [], ...rows] }, at) =>
    rows.map(([model, mode, ...cells]) => ({
      label: `${result.corpora[at]!.name}, ${model}, ${mode}`,
      text: cells.map((cell, column) => `${headings[column + 2]} ${cell}`).join('; '),
    })),
  );
  const blocks = unrealBlocks(result)
    .filter((block) => !isOtherBug(block))
    .map(({ corpus, unit, mode, model, name, requirement, failure }): Remark => ({
      rule: 'false-block',
      level: 'warning',
      fingerprint: fingerprint(corpus, unit, mode, model, requirement),
      title: `${corpus}/${unit}, ${mode}, ${model}: ${name}`,
      details: [...detail('Requirement', requirement), ...detail('Failure', failure, 'text')],
    }));
  const misses = rowsOf(result)
    .filter(({ baseline, missed }) => !baseline && missed.length > 0)
    .map(({ corpus, model, mode, missed }): Remark => ({
      rule: 'missed-bug',
      level: 'note',
      fingerprint: fingerprint(corpus, model, mode),
      title: `${corpus}, ${model}, ${mode}: ${missed.join(', ')}`,
      details: [],
    }));
  return {
    job: 'benchmark',
    headline: `${boards.map(({ title }) => title).join('. ') || 'Nothing was scored'}.`,
    figures,
    gates: [],
    remarks: [...blocks, ...misses],
    notes: [...problems, ...boards.flatMap(({ caveat }) => caveat), ...footOf(result)],
    isPartial: stopped !== undefined || problems.length > 0,
  };
}

export function probesDigest({ probes, stopped }: ProbeResult): Digest {
  const remarks = probes
    .filter(({ isSound }) => !isSound)
    .map((probe): Remark => ({
      rule: 'unsound-probe',
      level: 'error',
      fingerprint: fingerprint(probe.corpus, probe.unit),
      title: `${probe.corpus}/${probe.unit}`,
      details: (['buggy', 'correct'] as const).flatMap((version) =>
        detail(
          `On the ${version} version`,
          [probe[version].showing, probe[version].message].filter(Boolean).join(': '),
        ),
      ),
    }));
  const count = `${probes.length - remarks.length} of ${plural(probes.length, 'probe')}`;
  return {
    job: 'benchmark',
    headline: `Fail on the buggy version and pass on the correct one: ${count}.`,
    figures: [],
    gates: [],
    remarks,
    notes: stoppedNote(stopped),
    isPartial: stopped !== undefined,
  };
}

/** Checks a corpus: the probe of each unit has to fail on its buggy version, and pass on its correct one. */

import { posix } from 'node:path';
import { UserError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { stopperFor } from '../testing.ts';
import { Arena } from './arena.ts';
import { chooseCorpora, type Unit } from './corpus.ts';
import type { BenchmarkOptions } from './options.ts';
import { retryOnProgram } from './programs.ts';
import { type Version, withProject } from './projects.ts';
import type { BenchmarkResult } from './result.ts';
import { type Retried, retry, type TestFile } from './retrial.ts';
import { sideBySide } from './side-by-side.ts';

type Shown = Retried['showings'][number];

export interface Probed extends Record<Version, Shown> {
  corpus: string;
  unit: string;
  isSound: boolean;
}

export interface ProbeResult extends Pick<BenchmarkResult, 'stopped'> {
  probes: Probed[];
}

export async function checkProbes(project: Project, options: BenchmarkOptions): Promise<ProbeResult> {
  const units = chooseCorpora(project.cwd, options.corpora, options.units).flatMap((corpus) => corpus.units);
  const stopper = stopperFor(options);
  const { installs } = new Arena({ ...options, cache: false }, stopper.signal);
  const terms = { sandbox: options.sandbox, signal: stopper.signal };

  async function probe(unit: Unit, version: Version): Promise<Shown> {
    try {
      const { showings } = await withProject(unit, version, installs, (site) =>
        unit.mode
          ? retryOnProgram(site, unit, (file) => [{ name: 'probe', file, text: unit.probe, onBuggy: 'passes' }], terms)
          : retry(site, (stand) => [probeAt(stand.fileFor('spec').file, unit)], terms),
      );
      return showings[0]!;
    } catch (error) {
      if (!(error instanceof UserError) || stopper.signal.aborted) throw error;
      return { showing: 'broken', message: error.message };
    }
  }

  const probes: Probed[] = [];
  const stopped = await stopper.guard(() =>
    sideBySide(units, options, async (unit, index) => {
      const [buggy, correct] = [await probe(unit, 'buggy'), await probe(unit, 'correct')];
      const isSound = buggy.showing === 'fails' && correct.showing === 'passes';
      probes[index] = { corpus: unit.corpus, unit: unit.id, buggy, correct, isSound };
    }),
  );
  return { probes: probes.filter(Boolean), stopped };
}

function probeAt(file: string, { isPython, probe, entry, file: own }: Unit): TestFile {
  const path = entry ?? own;
  if (isPython) {
    const module = path.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.');
    const text = `import ${module} as m\n\n\ndef test_probe() -> None:\n    assert (${probe})\n`;
    return { name: 'test_probe', file, text, onBuggy: 'passes' };
  }
  const text = `import { expect, test } from 'vitest';
import * as m from ${JSON.stringify(`./${posix.relative(posix.dirname(file), path)}`)};

test('probe', async () => {
  expect(${probe}).toBe(true);
});
`;
  return { name: 'probe', file, text, onBuggy: 'passes' };
}

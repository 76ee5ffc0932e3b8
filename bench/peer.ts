/** A peer is another mutation tool. It chooses the mutants, and its time on them is the one to beat. */

import { createHash } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { readJson, toJson } from './files.ts';
import type { Packages } from './npm.ts';
import type { Options } from './options.ts';
import { inWork } from './paths.ts';
import { progress } from './progress.ts';
import type { Subject } from './subjects.ts';

export interface Peer {
  /** Names its files. */
  id: string;
  title: string;
  /** What a user would add to the subject to run it. */
  packages(subject: Subject): Packages;
  version(dir: string): string;
  /** Leaves a report in mutation-testing-report-schema at `report`, and gives the seconds that the whole command took. */
  run(subject: Subject, job: { dir: string; cores: number; report: string }): Promise<number>;
}

export interface PeerRun {
  /** The path of its report. */
  report: string;
  seconds: number[];
  measuredAt: string;
  reused: boolean;
}

interface Saved {
  setup: string;
  seconds: number[];
  measuredAt: string;
}

/** With `reuse`, a saved run stands in for a new one if it was made with the same set-up. */
export async function runPeer(
  subject: Subject,
  dir: string,
  { cores, rounds, reusePeer }: Pick<Options, 'cores' | 'rounds' | 'reusePeer'>,
): Promise<PeerRun> {
  const { peer } = subject;
  const report = inWork(`${subject.name}.${peer.id}.json`);
  const record = inWork(`${subject.name}.${peer.id}.time.json`);
  const setup = createHash('sha256')
    .update(
      toJson([subject.source, subject.files, subject.mutate, readJson(`${dir}/package.json`), cores, process.version]),
    )
    .digest('hex');

  if (reusePeer && existsSync(report) && existsSync(record)) {
    const saved = readJson(record) as Saved;
    if (saved.setup === setup) return { report, seconds: saved.seconds, measuredAt: saved.measuredAt, reused: true };
    progress(`${subject.name}: the saved run of ${peer.title} had another set-up`);
  }

  // An interrupted run must not leave the old time beside a new report.
  rmSync(record, { force: true });
  const seconds: number[] = [];
  for (let round = 1; round <= rounds; round++) {
    progress(`${subject.name}: ${peer.title}, round ${round} of ${rounds}`);
    seconds.push(await peer.run(subject, { dir, cores, report }));
  }
  const measuredAt = new Date().toISOString();
  writeFileSync(record, toJson({ setup, seconds, measuredAt } satisfies Saved));
  return { report, seconds, measuredAt, reused: false };
}

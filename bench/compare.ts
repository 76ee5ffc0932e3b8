/** Runs a subject's peer, then testbite on the peer's mutants, and gathers the figures of both. */

import { writeFileSync } from 'node:fs';
import { toJson } from './files.ts';
import type { Peak } from './memory.ts';
import { installedVersion } from './npm.ts';
import type { Options } from './options.ts';
import { inWork } from './paths.ts';
import { runPeer } from './peer.ts';
import { prepare } from './prepare.ts';
import { progress } from './progress.ts';
import { differences, isJudged, mutantsOf, readReport, type Difference, type Report } from './report.ts';
import { median } from './statistics.ts';
import type { Group, Subject } from './subjects.ts';
import { check, checkMemory, likePeer } from './testbite.ts';

export interface Comparison {
  subject: string;
  group: Group;
  /** Of the subject, its runner and its peer. */
  versions: string[];
  mutants: number;
  peer: { title: string; seconds: number[]; measuredAt: string; reused: boolean };
  seconds: number[];
  /** The peer's median time over testbite's. */
  ratio: number;
  peak: Peak | undefined;
  /** From 0 to 1, in the run where it was lowest. */
  fastShare: number;
  /** Those of any timed run, so that a verdict which varies shows too. */
  differences: Difference[];
  /** How many mutants the peer judged and testbite did not. */
  unjudged: number;
}

export async function compare(subject: Subject, options: Options): Promise<Comparison> {
  const { name, source, runner, peer } = subject;
  const dir = await prepare(subject);
  const { report: peerReport, ...peerRun } = await runPeer(subject, dir, options);
  const theirs = readReport(peerReport);
  const args = likePeer(peerReport, options.cores);

  const reports: Report[] = [];
  const seconds: number[] = [];
  for (let round = 1; round <= options.runs; round++) {
    progress(`${name}: testbite, run ${round} of ${options.runs}`);
    const checked = await check(dir, args);
    reports.push(checked.report);
    seconds.push(checked.seconds);
  }
  writeFileSync(inWork(`${name}.testbite.json`), toJson(reports.at(-1)));
  progress(`${name}: testbite, for memory`);
  const peak = await checkMemory(dir, args);

  const mutants = mutantsOf(theirs).length;
  const fast = reports.map((ours) => mutantsOf(ours).filter(({ judgedBy }) => judgedBy === runner.name).length);
  const differing = distinct(reports.flatMap((ours) => differences(theirs, ours)));
  return {
    subject: name,
    group: subject.group,
    versions: [
      `${source.name} ${source.version}`,
      ...(runner.name in runner.packages ? [`${runner.name} ${installedVersion(dir, runner.name)}`] : []),
      `${peer.title} ${peer.version(dir)}`,
    ],
    mutants,
    peer: { title: peer.title, ...peerRun },
    seconds,
    ratio: median(peerRun.seconds) / median(seconds),
    peak,
    fastShare: Math.min(...fast) / mutants,
    differences: differing,
    unjudged: differing.filter(({ ours }) => !isJudged(ours)).length,
  };
}

function distinct(all: Difference[]): Difference[] {
  return [...new Map(all.map((difference) => [JSON.stringify(difference), difference])).values()];
}

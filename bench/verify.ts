/** The part that replays testbite's verdicts the slow way: every undetected mutant, and a sample of the detected. */

import { writeFileSync } from 'node:fs';
import { toJson } from './files.ts';
import { code, list, table } from './markdown.ts';
import type { Options } from './options.ts';
import { target, type Outcome, type Part, type Target } from './part.ts';
import { inWork } from './paths.ts';
import { runPeer } from './peer.ts';
import { prepare } from './prepare.ts';
import { progress } from './progress.ts';
import { isDetected, isUndetected, keepOnly, mutantsOf } from './report.ts';
import { evenSample } from './statistics.ts';
import type { Subject } from './subjects.ts';
import { check, likePeer, replay, type Replay } from './testbite.ts';

/** A plain run of the other runners' subjects takes several times as long. */
const KILLS = { vitest: 100, others: 30 };

interface Verified {
  subject: string;
  undetected: number;
  detected: number;
  agreed: number;
  disagreements: Replay[];
}

export const verify: Part = {
  name: 'verify',
  title: 'Verdicts replayed with the edit on disk',

  async run(options): Promise<Outcome> {
    const all: Verified[] = [];
    for (const subject of options.subjects) all.push(await verifySubject(subject, options));
    const rows = all.map((one) => [one.subject, ...[one.undetected, one.detected, one.agreed].map(String)]);
    const items = all.flatMap(({ subject, disagreements }) =>
      disagreements.map((one) => `${subject}, ${describeReplay(one)}`),
    );
    return {
      blocks: [
        table(['subject', 'undetected (all)', 'detected (a sample)', 'replays that agree'], rows),
        ...list('Replays that do not agree:', items),
      ],
      targets: all.map(agreement),
      data: all,
    };
  },
};

async function verifySubject(subject: Subject, { cores }: Options): Promise<Verified> {
  const dir = await prepare(subject);
  // Only the peer's mutants are needed here, not its time.
  const peerRun = await runPeer(subject, dir, { cores, rounds: 1, reusePeer: true });
  progress(`${subject.name}: testbite, for verdicts`);
  const { report } = await check(dir, likePeer(peerRun.report, cores));

  // `--sample` sets one limit for both classes, so the choice is made here, in a copy of the report.
  const kills = subject.runner.name === 'vitest' ? KILLS.vitest : KILLS.others;
  const mutants = mutantsOf(report);
  const undetected = mutants.filter(({ status }) => isUndetected(status));
  const detected = evenSample(
    mutants.filter(({ status }) => isDetected(status)),
    kills,
  );
  const chosen = new Set([...undetected, ...detected]);
  const copy = inWork(`${subject.name}.verify.json`);
  writeFileSync(copy, toJson(keepOnly(report, chosen)));

  progress(`${subject.name}: replaying ${chosen.size} verdicts`);
  const replays = await replay(dir, copy, Math.max(undetected.length, kills));
  return {
    subject: subject.name,
    undetected: undetected.length,
    detected: detected.length,
    agreed: replays.filter(({ agrees }) => agrees).length,
    disagreements: replays.filter(({ agrees }) => !agrees),
  };
}

export function describeReplay({ file, position, replacement, reported, observed }: Replay): string {
  const place = [file, position?.line, position?.column].filter((part) => part !== undefined).join(':');
  return `${place} → ${code(replacement ?? '')}: reported ${reported}, observed ${observed}`;
}

function agreement({ subject, undetected, detected, agreed }: Verified): Target {
  const chosen = undetected + detected;
  const claim = `${subject}: \`verify\` agrees with every survivor and a sample of kills`;
  return target(claim, `${agreed} of ${chosen}`, chosen > 0 && agreed === chosen);
}

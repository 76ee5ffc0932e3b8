/** Holds a trial in a small real project, of tests that are given by their bodies. */

import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { TestChoice } from '../../src/core/result.ts';
import type { Venue } from '../../src/jobs/courts.ts';
import type { Court } from '../../src/trial/court.ts';
import type { Outcome, Proposal } from '../../src/trial/proposal.ts';
import type { Trial as Held } from '../../src/trial/trial.ts';
import { folder } from '../project/folder.ts';
import { linkPackages, packagesOf, ROOT } from './project.ts';

/** The runners load their built files from beside their own. */
const built = <Module>(path: string): Promise<Module> => import(/* @vite-ignore */ join(ROOT, 'dist', path));
const { examine } = await built<typeof import('../../src/jobs/check.ts')>('jobs/check.js');
const { openVenue } = await built<typeof import('../../src/jobs/courts.ts')>('jobs/courts.js');
const { Workshop } = await built<typeof import('../../src/jobs/workshop.ts')>('jobs/workshop.js');
const { openProject } = await built<typeof import('../../src/project/project.ts')>('project/project.js');
const { Trial } = await built<typeof import('../../src/trial/trial.ts')>('trial/trial.js');

/** By name: the body, how it is to end, and a piece of the reason. `repair` is `broken`, and repairable. */
export type Cases = Record<string, [body: string, Outcome | 'repair', reason: string]>;

export interface Style {
  file: string;
  head: string;
  test: (name: string, body: string) => string;
}

export async function venueFor(
  files: Record<string, string | object>,
  toolchain: string,
  choice: TestChoice = {},
): Promise<Venue> {
  const root = folder(files);
  if (toolchain.startsWith('python')) choice = { ...choice, python: join(packagesOf(toolchain), 'bin/python') };
  else linkPackages(packagesOf(toolchain), join(root.path, 'node_modules'));
  const project = await openProject(root.path);
  const workshop = new Workshop(project, choice);
  onTestFinished(() => workshop.close());
  const source = Object.keys(files).find((file) => file.startsWith('lib.'))!;
  const options = { ...choice, paths: [source], witness: false, placebos: false, workers: 1 };
  const { findings } = await examine(project, options, workshop);
  const setting = { project, findings, workshop, choice, signal: new AbortController().signal };
  return openVenue(setting, findings.surveys.get(source)!.made[0]!, source);
}

export function strictCourt(venue: Venue, { file }: Style, earlier = new Map<string, string>()): Court {
  return venue.court([file], new Set(), earlier, { isStrict: true });
}

/** Every test aims at every mutant, as a model's do. */
export async function expectRulings(court: Court, { file, head, test }: Style, cases: Cases): Promise<Held> {
  const proposals = Object.entries(cases).map(([name, [body]]): Proposal => {
    return { name, sentence: name, file, text: head + test(name, body), aims: court.missed };
  });
  const assemble = (kept: Proposal[]): Map<string, string> =>
    new Map(kept.length > 0 ? [[file, head + kept.map(({ text }) => text.slice(head.length)).join('')]] : []);
  const trial = new Trial(court, proposals, assemble);
  await trial.hold();
  await court.close();
  const told = trial.rulings.map(({ proposal, outcome, reason, isRepairable }) => [
    proposal.name,
    `${isRepairable ? 'repair' : outcome}: ${reason}`,
  ]);
  const escaped = (text: string): string => text.replaceAll(/\W/g, '\\$&').replaceAll('\\*', '.*');
  const wanted = Object.entries(cases).map(([name, [, outcome, reason]]) => [
    name,
    expect.stringMatching(`^${outcome}: .*${escaped(reason)}`),
  ]);
  expect(Object.fromEntries(told)).toEqual(Object.fromEntries(wanted));
  return trial;
}

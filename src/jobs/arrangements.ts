/** Settles how the mutants of some files are put to a suite, when steps come before its tests. */

import { digestOfAll } from '../core/digest.ts';
import { EVERY_FILE, isUnsure, type Overlay } from '../core/run.ts';
import type { Copies, Suites } from '../core/runner.ts';
import type { Remembering } from '../engine/memory.ts';
import type { Survey } from '../engine/survey.ts';
import type { DetectedSuites } from '../runners/index.ts';
import type { StagedStep, Study } from '../runners/preparation/facts.ts';
import { type Schedule, schedule } from '../runners/preparation/schedule.ts';
import { study } from '../runners/preparation/study.ts';

export interface Arrangement {
  suites: Suites;
  files: string[];
  /** Whether a build may reject a mutant. */
  builds: boolean;
  /** Tells it from the suite's other arrangements, in the cache. */
  steps: string[][];
  notes: string[];
}

interface Setting {
  copies: Copies;
  signal: AbortSignal;
  remembering?: Remembering;
}

/** `sources` are the files to be mutated, as they are. Each of them is in one arrangement. */
export async function arrange(detected: DetectedSuites, sources: Overlay, setting: Setting): Promise<Arrangement[]> {
  const { staging } = detected;
  const files = [...sources.keys()];
  if (!staging) return [{ suites: detected, files, builds: false, steps: [], notes: [] }];
  if (files.length === 0) return [];

  const { copies, signal, remembering } = setting;
  const key =
    remembering &&
    digestOfAll('study', remembering.suite, remembering.setting, remembering.contents.whole(), [...sources]);
  const recalled = key === undefined ? undefined : (remembering?.cache.open(key) as Study | undefined);
  const { facts, words, copy } = recalled ?? (await study(staging, copies, sources, signal));
  if (key !== undefined && !recalled) remembering?.cache.seal(key, { facts, words });

  const active = facts.filter(({ isNeedless }) => !isNeedless).length;
  remembering?.cache.set(unbuiltName(remembering), active === 0 && staging.steps.every(({ isInferred }) => isInferred));
  const schedules = schedule(staging.steps, facts, files);
  const heir = schedules.find(({ once }) => once.length === active);
  return schedules.map((one) => ({
    suites: active === 0 ? staging.bare : staging.on(one, { facts, words, copy: one === heir ? copy : undefined }),
    steps: active === 0 ? [] : [one.once, one.each].map((steps) => steps.map(({ shown }) => shown)),
    files: one.files,
    builds: one.each.length > 0,
    notes: notesOn(one, schedules.at(-1)!, schedules.length > 1),
  }));
}

/**
 * Tests that needed no package's build last time hardly do now. Seeing that their survey `loadsNoOutput` is far
 * quicker than running them all to find out, since the cache has most of it.
 */
export function likelyArrangement(
  { staging }: DetectedSuites,
  files: string[],
  remembering?: Remembering,
): Arrangement | undefined {
  if (!staging || isUnsure(staging.bare.fast) || !remembering?.cache.get(unbuiltName(remembering))) return undefined;
  return { suites: staging.bare, files, builds: false, steps: [], notes: [] };
}

export function loadsNoOutput(suites: DetectedSuites, { baselines }: Survey): boolean {
  const outputs = new Set([...outputsOf(suites), EVERY_FILE]);
  return baselines.every(
    ({ inputs, setupInputs }) => inputs !== 'unknown' && ![...inputs, ...setupInputs].some((file) => outputs.has(file)),
  );
}

function unbuiltName({ suite }: Remembering): string {
  return digestOfAll('needs no build', suite);
}

/** The files that a private copy has to hold as its own, since builds write them. */
export function outputsOf(suites: DetectedSuites): string[] {
  return suites.staging?.steps.flatMap(({ outputs = [] }) => outputs) ?? [];
}

/** When the files are split, `built` is the schedule of those that reach the tests through a build. */
function notesOn(own: Schedule, built: Schedule, isSplit: boolean): string[] {
  const { once, each, unused, installs } = own;
  const name = ({ shown, isInferred, dir }: StagedStep): string =>
    `\`${shown}\`${isInferred ? ` in ${dir || 'the root'}` : ''}`;
  const say = (opening: string, steps: string[]): string[] =>
    steps.length > 0 ? [`${opening}: ${steps.join(', ')}.`] : [];
  const [perMutant, idle] = [each.map(name), unused.map(name)];
  const saidElsewhere = [...perMutant, ...built.each.map(name), ...idle];
  return [
    ...say(
      'Run once before the tests',
      once.map(name).filter((step) => !saidElsewhere.includes(step)),
    ),
    ...say(`Run for each mutant${isSplit ? ` of ${some(own.files)}` : ''} before the tests`, perMutant),
    ...say('Left out, since it writes among the installed packages', installs.map(name)),
    ...say('Not run for mutants, since the tests use nothing that it builds', idle),
  ];
}

function some([first, ...rest]: string[]): string {
  return rest.length > 1 ? `${first} and ${rest.length} more files` : [first, ...rest].join(' and ');
}

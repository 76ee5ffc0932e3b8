/** The part that replays a coding agent's answers through `harden --write`, and counts what a fresh `check` then kills. */

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HardenReport } from '../src/index.ts';
import { run } from './command.ts';
import { toJson } from './files.ts';
import { list, seconds, table } from './markdown.ts';
import { type Outcome, type Part, type Target, target } from './part.ts';
import { CLI, inWork, ROOT } from './paths.ts';
import { progress } from './progress.ts';
import { keepOnly, mutantsOf, type Report } from './report.ts';
import { keepingAsItIs, type Site, sitesOf } from './sites.ts';

const LEAST_SHARE = 0.7;
const LEAST_SURVIVORS = 40;
/** Every mutant and function of the scope counts, so neither is sampled. */
const WHOLE_SCOPE = ['--max-mutants', '10000', '--max-functions', '1000'];

interface Tally {
  before: number;
  killed: number;
}

interface Replayed extends Pick<HardenReport, 'funnel' | 'notes'> {
  name: string;
  survivors: Tally;
  uncovered: Tally;
  requests: number;
  unanswered: number;
  unproved: number;
  isGreen: boolean;
  seconds: number;
}

export const harden: Part = {
  name: 'harden',
  title: "Tests from a coding agent's recorded answers",

  async run(options): Promise<Outcome> {
    const isRecorded = ({ name }: { name: string }): boolean => existsSync(answersOf(name));
    const subjects = options.subjects.filter(isRecorded);
    const pythonSubjects = options.pythonSubjects.filter(isRecorded);
    const all: Replayed[] = [];
    for await (const site of sitesOf({ ...options, subjects, pythonSubjects }))
      all.push(await keepingAsItIs(site.dir, () => replay(site)));
    const header = ['subject', 'survivors killed', 'uncovered killed', 'requests', 'tests', 'time'];
    const rows = all.map(({ name, survivors, uncovered, requests, funnel, seconds: time }) => [
      name,
      shown(survivors),
      shown(uncovered),
      String(requests),
      Object.entries(funnel)
        .flatMap(([outcome, count]) => (count > 0 ? `${count} ${outcome}` : []))
        .join(', '),
      seconds(time),
    ]);
    const notes = all.flatMap(({ name, notes: own }) => own.map((note) => `${name}: ${note}`));
    return { blocks: [table(header, rows), ...list('Notes:', notes)], targets: all.flatMap(targetsOf), data: all };
  },
};

function answersOf(name: string): string {
  return join(ROOT, 'bench', 'answers', 'harden', name);
}

async function replay({ name, dir, scope, flags, plain }: Site): Promise<Replayed> {
  const testbite = async <T>(...args: string[]): Promise<[T, number]> => {
    progress(`${name}: ${args[0]}`);
    const ended = await run({
      program: process.execPath,
      args: [CLI, ...args, ...flags, '--format', 'json'],
      cwd: dir,
    });
    return [JSON.parse(ended.stdout) as T, ended.seconds];
  };
  const [report] = await testbite<Report>('check', ...scope);
  const replaying = ['--answers', answersOf(name), '--write', ...WHOLE_SCOPE];
  const [{ funnel, notes, answers = [], killed: receipted }, time] = await testbite<HardenReport>(
    'harden',
    ...scope,
    ...replaying,
  );
  const isGreen = await run({ ...plain, cwd: dir }).then(Boolean, () => false);

  const missed = mutantsOf(report).filter(({ status }) => status === 'Survived' || status === 'NoCoverage');
  const again = inWork(`${name}.again.json`);
  writeFileSync(again, toJson(keepOnly(report, new Set(missed))));
  const [fresh] = await testbite<Report>('check', '--mutants', again, '--no-cache', '--no-witness');
  const killed = new Set(mutantsOf(fresh).flatMap(({ id, status }) => (status === 'Killed' ? id : [])));
  const tallyOf = (status: string): Tally => {
    const own = missed.filter((mutant) => mutant.status === status);
    return { before: own.length, killed: own.filter(({ id }) => killed.has(id)).length };
  };
  return {
    name,
    survivors: tallyOf('Survived'),
    uncovered: tallyOf('NoCoverage'),
    requests: answers.length,
    unanswered: answers.filter(({ outcome }) => outcome === 'not-recorded').length,
    unproved: receipted.filter(({ id }) => !killed.has(id)).length,
    funnel,
    notes,
    isGreen,
    seconds: time,
  };
}

function shown({ before, killed }: Tally): string {
  return `${killed} of ${before}${before > 0 ? ` (${Math.floor((100 * killed) / before)}%)` : ''}`;
}

function targetsOf({ name, survivors, unanswered, unproved, isGreen }: Replayed): Target[] {
  const share = `${name}: at least ${100 * LEAST_SHARE}% of the survivors are killed`;
  const holds = survivors.killed >= LEAST_SHARE * survivors.before;
  return [
    ...(survivors.before >= LEAST_SURVIVORS ? [target(share, shown(survivors), holds)] : []),
    target(`${name}: every request has a recorded answer`, `${unanswered} without`, unanswered === 0),
    target(`${name}: every receipt's mutant is killed`, `${unproved} not`, unproved === 0),
    target(`${name}: the plain command passes with the new tests`, isGreen ? 'green' : 'red', isGreen),
  ];
}

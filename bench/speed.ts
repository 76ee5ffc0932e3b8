/** The part that holds testbite's time and memory against a peer's time on the same mutants. */

import { compare, type Comparison } from './compare.ts';
import { code, list, megabytes, seconds, table, times } from './markdown.ts';
import { NO_PROC } from './memory.ts';
import { notAssessed, target, type Outcome, type Part, type Target } from './part.ts';
import { geometricMean, median } from './statistics.ts';
import { SUBJECTS, type Group } from './subjects.ts';

/** Exclusive. */
const WORKER_LIMIT_MB = 1000;

export const speed: Part = {
  name: 'speed',
  title: 'Speed on the same mutants',

  async run(options): Promise<Outcome> {
    const all: Comparison[] = [];
    for (const subject of options.subjects) all.push(await compare(subject, options));
    const means = [...new Set(all.map(({ group }) => group))].flatMap((group) => meanTarget(group, all));
    const peers = [...new Set(all.map(({ peer }) => peer.title))].join(' or ');
    const header = ['subject', 'mutants', peers, 'testbite', 'ratio', 'peak, a worker', 'peak, in all'];
    return {
      blocks: [
        table([...header, 'fast runner', 'verdicts that differ'], all.map(row)),
        ...means
          .filter(({ result }) => result !== 'not assessed')
          .map(({ claim, measured }) => `${claim}: **${measured}**.`),
        `Times are of the whole command, by the wall clock, with ${options.cores} workers; each is the median of its runs.`,
        ...list('Runs and versions:', all.map(provenance)),
        ...list('Mutants that only one tool detects:', all.flatMap(differenceItems)),
      ],
      targets: [...means, ...all.flatMap(subjectTargets)],
      data: all,
    };
  },
};

function row(one: Comparison): string[] {
  return [
    one.subject,
    String(one.mutants),
    seconds(median(one.peer.seconds)) + reuseMark([one]),
    seconds(median(one.seconds)),
    times(one.ratio),
    megabytes(one.peak?.workerMb),
    megabytes(one.peak?.totalMb),
    `${Math.floor(one.fastShare * 100)}%`,
    String(one.differences.length),
  ];
}

function provenance(one: Comparison): string {
  const { title, reused, measuredAt } = one.peer;
  const runs = (all: number[]): string => all.map(seconds).join(', ');
  const saved = reused ? ` (**reused** from ${measuredAt}, not measured in this run)` : '';
  return `${one.subject} (${one.versions.join(', ')}): ${title} ${runs(one.peer.seconds)}${saved}; testbite ${runs(one.seconds)}`;
}

function differenceItems(one: Comparison): string[] {
  return one.differences.map(
    ({ file, line, column, replacement, theirs, ours }) =>
      `${one.subject}, ${file}:${line}:${column} → ${code(replacement)}: ${one.peer.title} ${theirs}, testbite ${ours}`,
  );
}

function meanTarget(group: Group, all: Comparison[]): Target[] {
  if (group.minMeanRatio === undefined) return [];
  const claim = `Geometric mean over the ${group.name} (at least ${group.minMeanRatio}×)`;
  const members = all.filter((one) => one.group === group);
  const size = SUBJECTS.filter((subject) => subject.group === group).length;
  if (members.length < size) return [notAssessed(claim, `only ${members.length} of ${size} subjects ran`)];
  const mean = geometricMean(members.map(({ ratio }) => ratio));
  return [target(claim, times(mean) + reuseMark(members), mean >= group.minMeanRatio)];
}

function subjectTargets(one: Comparison): Target[] {
  const { subject, group, ratio, peak, unjudged } = one;
  const memory = `${subject}: under ${megabytes(WORKER_LIMIT_MB)} a worker`;
  return [
    target(`${subject}: at least ${group.minRatio}× as fast`, times(ratio) + reuseMark([one]), ratio >= group.minRatio),
    peak ? target(memory, megabytes(peak.workerMb), peak.workerMb < WORKER_LIMIT_MB) : notAssessed(memory, NO_PROC),
    target(`${subject}: no mutant left unjudged`, `${unjudged} left`, unjudged === 0),
  ];
}

function reuseMark(all: Comparison[]): string {
  return all.some(({ peer }) => peer.reused) ? ' (reused)' : '';
}

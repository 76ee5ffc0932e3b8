/** The parts for Python: mutants judged each second beside mutmut, and verdicts replayed the slow way. */

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { readJson, toJson } from './files.ts';
import { list, seconds, table, times } from './markdown.ts';
import type { Options } from './options.ts';
import { notAssessed, type Outcome, type Part, target } from './part.ts';
import { inWork } from './paths.ts';
import { progress } from './progress.ts';
import { preparePython, type Prepared, PYTHON_SUBJECTS, type PythonSubject } from './python-subjects.ts';
import { isJudged, mutantsOf } from './report.ts';
import { geometricMean, median } from './statistics.ts';
import { check, type Checked, replay } from './testbite.ts';
import { describeReplay } from './verify.ts';

const LEAST_MEAN_RATIO = 3;
const SAMPLE = 100;
/** mutmut sets no limit of its own, and a mutant that fills a list for ever would take the whole machine. */
const MUTMUT_MEMORY_KB = 4 * 2 ** 20;

interface Work {
  mutants: number;
  seconds: number;
}

interface Race {
  subject: string;
  versions: string;
  theirs: Work;
  ours: Work;
  ratio: number;
}

export const python: Part = {
  name: 'python',
  title: 'Python: mutants judged each second',

  async run(options): Promise<Outcome> {
    const all: Race[] = [];
    for (const subject of options.pythonSubjects) all.push(await race(subject, options));
    const cells = (work: Work): string[] => [String(work.mutants), seconds(work.seconds), rateOf(work).toFixed(1)];
    const header = ['mutmut', 'testbite'].flatMap((tool) => [`${tool}: mutants`, 'time', 'a second']);
    const rows = all.map(({ subject, theirs, ours, ratio }) => [
      subject,
      ...cells(theirs),
      ...cells(ours),
      times(ratio),
    ]);
    const claim = `Geometric mean over the Python subjects (at least ${LEAST_MEAN_RATIO}×)`;
    const mean = geometricMean(all.map(({ ratio }) => ratio));
    return {
      blocks: [
        table(['subject', ...header, 'ratio'], rows),
        ...list(
          'Versions:',
          all.map(({ subject, versions }) => `${subject}: ${versions}`),
        ),
      ],
      targets: [
        all.length < PYTHON_SUBJECTS.length
          ? notAssessed(claim, `only ${all.length} of ${PYTHON_SUBJECTS.length} subjects ran`)
          : target(claim, times(mean), mean >= LEAST_MEAN_RATIO),
        ...all.map(({ subject, ratio }) =>
          target(`${subject}: no fewer a second than mutmut`, times(ratio), ratio >= 1),
        ),
      ],
      data: all,
    };
  },
};

export const pythonVerify: Part = {
  name: 'python-verify',
  title: 'Python: verdicts replayed with the edit on disk',

  async run({ pythonSubjects, cores }): Promise<Outcome> {
    const outcome: Outcome = { blocks: [], targets: [], data: undefined };
    const rows: string[][] = [];
    const disagreements: string[] = [];
    for (const subject of pythonSubjects) {
      const prepared = await preparePython(subject);
      const report = inWork(`${subject.name}.testbite.json`);
      writeFileSync(report, toJson((await checkAll(subject, prepared, cores)).report));
      progress(`${subject.name}: replaying`);
      const replays = await replay(prepared.dir, report, SAMPLE);
      const undetected = replays.filter(({ reported }) => ['Survived', 'NoCoverage'].includes(reported)).length;
      const wrong = replays.filter(({ agrees }) => !agrees);
      const agreed = replays.length - wrong.length;
      rows.push([subject.name, ...[undetected, replays.length - undetected, agreed].map(String)]);
      disagreements.push(...wrong.map((one) => `${subject.name}, ${describeReplay(one)}`));
      const claim = `${subject.name}: \`verify\` agrees with up to ${SAMPLE} survivors and ${SAMPLE} kills`;
      outcome.targets.push(target(claim, `${agreed} of ${replays.length}`, agreed > 0 && wrong.length === 0));
    }
    const agreement = table(['subject', 'undetected', 'detected', 'replays that agree'], rows);
    return { ...outcome, blocks: [agreement, ...list('Replays that do not agree:', disagreements)], data: rows };
  },
};

/** Each run takes about a minute, so both tools get the peer's number of them. */
async function race(subject: PythonSubject, { cores, rounds }: Options): Promise<Race> {
  const prepared = await preparePython(subject);
  const [theirRuns, ourRuns]: [Work[], Work[]] = [[], []];
  for (let round = 1; round <= rounds; round++) {
    theirRuns.push(await runMutmut(subject, prepared, cores));
    const { report, seconds } = await checkAll(subject, prepared, cores);
    ourRuns.push({ mutants: mutantsOf(report).filter(({ status }) => isJudged(status)).length, seconds });
  }
  const [theirs, ours] = [theirRuns, ourRuns].map((runs) => ({
    mutants: median(runs.map(({ mutants }) => mutants)),
    seconds: median(runs.map(({ seconds }) => seconds)),
  })) as [Work, Work];
  return {
    subject: subject.name,
    versions: await versionsIn(prepared),
    theirs,
    ours,
    ratio: rateOf(ours) / rateOf(theirs),
  };
}

function checkAll({ name, mutate }: PythonSubject, { dir, bin }: Prepared, cores: number): Promise<Checked> {
  progress(`${name}: testbite`);
  return check(dir, [...mutate, '--python', join(bin, 'python'), '--workers', String(cores), '--no-witness']);
}

async function runMutmut({ name }: PythonSubject, { dir, bin }: Prepared, cores: number): Promise<Work> {
  progress(`${name}: mutmut`);
  const program = join(bin, 'mutmut');
  const capped = ['-c', `ulimit -v ${MUTMUT_MEMORY_KB} && exec "$@"`, 'sh', program];
  const { seconds } = await run({ program: 'sh', args: [...capped, 'run', '--max-children', String(cores)], cwd: dir });
  await run({ program, args: ['export-cicd-stats'], cwd: dir });
  const { total, skipped } = readJson(join(dir, 'mutants/mutmut-cicd-stats.json')) as {
    total: number;
    skipped: number;
  };
  rmSync(join(dir, 'mutants'), { recursive: true });
  return { mutants: total - skipped, seconds };
}

async function versionsIn({ dir, bin }: Prepared): Promise<string> {
  const script = `import importlib.metadata as m, platform
print(f"Python {platform.python_version()}, pytest {m.version('pytest')}, mutmut {m.version('mutmut')}")`;
  return (await run({ program: join(bin, 'python'), args: ['-c', script], cwd: dir })).stdout.trim();
}

function rateOf({ mutants, seconds }: Work): number {
  return mutants / seconds;
}

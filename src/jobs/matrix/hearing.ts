/** Fills a ledger: from real runs where the runner can tell, and from reading where it cannot. */

import type { Project, Scope } from '../../core/project.ts';
import type { CheckResult } from '../../core/result.ts';
import { isAmong } from '../../core/run.ts';
import type { GridTest } from '../../matrix/tests.ts';
import { type Ledger, names, SET_ASIDE, type Topic } from '../../matrix/topic.ts';
import type { Secrets } from '../../secrets/index.ts';
import { fromCwd } from '../file-results.ts';
import type { CheckOptions } from '../options.ts';
import { subjectOf } from '../subjects.ts';
import type { Shelf } from './shelf.ts';

export interface Heard {
  result: CheckResult;
  secrets: Secrets;
}

/** Throws a `UserError` when no test can run. */
export async function hear(
  project: Project,
  options: CheckOptions,
  { scope, ledger, shelf }: { scope: Scope; ledger: Ledger; shelf: Shelf },
): Promise<Heard> {
  const [{ examine }, { inquire }] = await Promise.all([import('../check.ts'), import('../../matrix/inquiry.ts')]);
  const asked: CheckOptions = {
    ...options,
    maxMutants: undefined,
    witness: false,
    // Every suite that may run the code is asked, and no mutant is judged by a whole one.
    placebos: true,
    failOnPlacebo: true,
    narrow: () => new Set(),
    inquire: (grounds) => inquire(grounds, ledger, shelf),
  };
  return examine(project, asked, undefined, async () => ({
    scope,
    subjects: await Promise.all(scope.sources.map((file) => subjectOf(project, file, options.python))),
    staleWaivers: [],
  }));
}

/** Enters the tests of which no run has told. `heard` is absent when nothing has run. */
export async function complete(project: Project, ledger: Ledger, shelf: Shelf, heard?: CheckResult): Promise<void> {
  const knowsFiles = heard !== undefined && !heard.stopped && !ledger.isBlind;
  const reasonFor = ({ file }: GridTest): string => {
    if (heard?.stopped) return 'the run was stopped first';
    if (ledger.told.has(file)) return 'the runner cannot tell what the tests of its file run';
    return ledger.isBlind ? 'a plain test command cannot run one test alone' : 'no suite was seen to run its file';
  };
  const isOpen = (file: string): boolean => ledger.told.get(file) !== true;
  for (const topic of ledger.topics) {
    const files = (await shelf.testFiles()).filter((file) => isOpen(file) && (!knowsFiles || ledger.told.has(file)));
    const found = await unheardTests(project, topic, shelf, { files, isOpen });
    for (const test of found) {
      const isOthers = 'code' in topic && ledger.topics.some((other) => names(other, test));
      if (!isOthers && (!test.isIndirect || test.place?.by === 'comment')) ledger.enter(topic, test);
    }
    for (const { test, standing } of heard ? ledger.entriesOf(topic) : []) {
      if (standing || !test.place) continue;
      const failure = {
        kind: 'throw',
        test: { file: fromCwd(project, test.file), name: test.name },
        message: '',
      } as const;
      ledger.enter(
        topic,
        test,
        isAmong(failure, heard!.setAside) ? SET_ASIDE : { status: 'unknown', reason: reasonFor(test) },
      );
    }
  }
}

async function unheardTests(
  project: Project,
  topic: Topic,
  shelf: Shelf,
  { files, isOpen }: { files: string[]; isOpen: (file: string) => boolean },
): Promise<GridTest[]> {
  const found: GridTest[] = [];
  if ('code' in topic) {
    for (const code of topic.code) found.push(...(await shelf.testsLikelyOf(code, files)));
    return found;
  }
  const named = topic.tests === 'all' ? await shelf.testFiles(project.packageDir) : topic.tests.map(({ file }) => file);
  for (const file of named.filter(isOpen)) found.push(...(await shelf.testsOf(file)));
  return found.filter((test) => names(topic, test));
}

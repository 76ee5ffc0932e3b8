/** Puts the question of placebo tests to a suite, and reads the test files that its engine asks for. */

import { UserError } from '../core/errors.ts';
import type { Mutant } from '../core/mutant.ts';
import { type DeclaredTest, inOrder, type Placebos } from '../core/placebo.ts';
import type { Project } from '../core/project.ts';
import { isUnsure } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import type { Inquiry } from '../engine/placebos/search.ts';
import { languageOf, languages } from '../languages/index.ts';
import { filesBelow } from '../project/files.ts';
import { isAppTest, roleOf } from '../project/roles.ts';
import { fromCwd, withFileFromCwd } from './file-results.ts';
import type { Job } from './part.ts';
import { isPython } from './parts.ts';
import { sourceOf } from './subjects.ts';

/** With no runner to say which tests reach the scope, more files than this are read only for the gate. */
const MOST_UNSEEN_FILES = 200;

interface Asked {
  suites: Suites;
  /** The absolute path of its package. */
  folder: string;
  /** The sources that it judges. */
  files: string[];
  changedTests: string[];
}

export function inquiryFor({ project, options, findings }: Job, asked: Asked): Inquiry {
  const { suites, folder, files, changedTests } = asked;
  const own = new Set(files);
  const among = (mutants: Iterable<Mutant>): Mutant[] =>
    [...mutants].filter(({ file, ignored }) => own.has(file) && ignored === undefined);
  const setting = { root: project.root, runner: isUnsure(suites.fast) ? undefined : suites.fast.runner };

  async function read(file: string, ran?: string[]): Promise<DeclaredTest[] | undefined> {
    try {
      return (await languageOf(file)?.tests(await sourceOf(project, file, options.python), { ...setting, ran })) ?? [];
    } catch (error) {
      // Its runner has a compiler that knows more syntax.
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  async function doubtUnseen(): Promise<string | undefined> {
    const cause = 'a plain test command cannot run one test alone';
    const testFiles = (await filesBelow(project, folder)).filter(
      (file) =>
        isPython(file) === files.some(isPython) && !isAppTest(file) && roleOf(project, file, languages) === 'test',
    );
    if (testFiles.length > MOST_UNSEEN_FILES && !options.failOnPlacebo) return cause;
    let hasTests = false;
    for (const file of testFiles.toSorted()) {
      const tests = await read(file);
      if (!tests) return `${cause}, and ${fromCwd(project, file)} cannot be parsed`;
      const suspect = tests.find(({ suspicion }) => suspicion);
      if (suspect) return `${cause}, and ${fromCwd(project, file)}:${suspect.lines.first} looks like one`;
      hasTests ||= tests.length > 0;
    }
    return hasTests ? undefined : cause;
  }

  const { inScope, viaTests, verdicts } = findings;
  return { inScope: among(inScope), viaTests: among(viaTests.keys()), changedTests, verdicts, read, doubtUnseen };
}

/** As a result holds them. */
export function placeboResult(project: Project, { tests, gaps }: Placebos): Placebos {
  return {
    tests: inOrder(tests.map((test) => withFileFromCwd(project, test))),
    gaps: [...new Set(gaps)].toSorted(),
  };
}

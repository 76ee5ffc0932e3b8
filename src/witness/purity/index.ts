/** Proves from the source alone that a call can have no effect, for a search with no sandbox around it. */

import { join } from 'node:path';
import type { Mutant } from '../../core/mutant.ts';
import type { Project } from '../../core/project.ts';
import type { Suites } from '../../core/runner.ts';
import type { Span } from '../../core/source.ts';
import type { CallText } from '../../core/witness.ts';
import type { Baseline } from '../../engine/survey.ts';
import { setUpFiles } from './javascript/set-up.ts';
import { Proof } from './proof.ts';

interface Setting {
  project: Project;
  suites: Pick<Suites, 'dir' | 'python'>;
  survey: { baselines: Pick<Baseline, 'inputs'>[] };
  mutants: Pick<Mutant, 'file' | 'span'>[];
}

/** An answer holds with any of the mutants in place. */
export async function provablyPure(
  { project, suites, survey, mutants }: Setting,
  calls: CallText[],
): Promise<boolean[]> {
  const reader = suites.python
    ? await (await import('./python.ts')).pythonReader(project, suites.python, suites.dir)
    : (await import('./javascript/reader.ts')).javaScriptReader(project);
  const mutatedIn = (path: string): Span[] =>
    mutants.filter(({ file }) => join(project.root, file) === path).map(({ span }) => span);
  const proof = new Proof(reader, mutatedIn);
  // Python's calls are made with no test runner around them.
  if (!suites.python) await proof.assumeLoaded(await setUpFiles(project, survey.baselines));
  return proof.ofCalls(project.root, calls);
}

/** Lists the ways in which `check` would run a project's tests, for `init` and `doctor`. It runs none of them. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { TestChoice } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import { languages } from '../languages/index.ts';
import { pathFrom } from '../project/folders.ts';
import { isCatchAll } from '../project/project.ts';
import { isPythonProject } from '../project/python/folders.ts';
import { hasTests } from '../project/python/index.ts';
import { resolveScope } from '../project/scope.ts';
import { type Member, packageAround } from '../project/workspace/workspace.ts';
import type { DetectedSuites } from '../runners/index.ts';
import { REFERENCE } from '../runners/reference/suite.ts';
import { Legs } from './legs.ts';
import { isPython, Parts } from './parts.ts';
import { chooseTests } from './testing.ts';

export interface Detected {
  pkg: Member;
  language: 'javascript' | 'python';
  /** An error says why its tests cannot run. */
  suites: DetectedSuites | UserError;
  /** A source file that they judge, from the project's root. Absent while there is no code. */
  sample?: string;
}

/** Empty where there is neither code nor a manifest. Rejects with a `UserError` when the choice names no runner. */
export async function detect(project: Project, choice: TestChoice = {}): Promise<Detected[]> {
  if (isCatchAll(project.packageDir)) return [];
  const parts = new Parts(project, chooseTests(project, choice));
  const { sources } = await resolveScope(project, { all: true }, languages);
  const samples = new Map(sources.toReversed().map(({ file }) => [`${isPython(file)} ${dirname(file)}`, file]));
  const legs = new Legs();
  const found = new Map<unknown, Detected>();
  for (const file of samples.size > 0 ? [...samples.values()].toReversed() : standIns(project)) {
    const language = isPython(file) ? 'python' : 'javascript';
    const sample = samples.size > 0 ? file : undefined;
    try {
      for (const leg of legs.of(await parts.of(file)))
        if (!found.has(leg)) found.set(leg, { pkg: leg.tests.pkg, language, suites: leg.suites, sample });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const pkg = packageAround(project, dirname(join(project.root, file)), language);
      found.set(`${language} ${pkg.path}`, { pkg, language, suites: error, sample });
    }
  }
  const all = [...found.values()].toSorted((a, b) => a.pkg.dir.localeCompare(b.pkg.dir, 'en'));
  const meant = all.filter((one) => !isStray(one));
  return meant.length > 0 ? meant : all;
}

/** A script or two in the other language, with no manifest and no tests, make no package. */
function isStray({ pkg: { path }, language, suites }: Detected): boolean {
  if (language === 'python') return !isPythonProject(path) && !hasTests(path);
  return !existsSync(join(path, 'package.json')) && suites instanceof UserError && saysNoTests(suites);
}

export function runnerOf(suites: DetectedSuites): string {
  const { fast } = suites.staging?.bare ?? suites;
  return isUnsure(fast) ? REFERENCE : fast.runner;
}

/** Whether an error only says that a package has no tests yet. */
export function saysNoTests({ problem }: UserError): boolean {
  return problem.kind === 'no-runner' || problem.kind === 'no-tests';
}

/** Where the first source file would stand. */
function standIns({ root, packageDir }: Project): string[] {
  return [
    ...(existsSync(join(packageDir, 'package.json')) ? ['index.js'] : []),
    ...(isPythonProject(packageDir) ? ['main.py'] : []),
  ].map((name) => pathFrom(root, join(packageDir, name)));
}

/** Finds the files that a runner may load before any call, and that may hand the project a connection or the like. */

import { join } from 'node:path';
import type { Project } from '../../../core/project.ts';
import type { Baseline } from '../../../engine/survey.ts';
import { owns, role } from '../../../languages/javascript/files.ts';
import { filesBelow } from '../../../project/files.ts';
import { textOf } from '../../../project/source.ts';

const DECLARES_TESTS = /^\s*(?:bench|describe|context|it|specify|suite|test)(?:\.\w+)*\s*[(`]/m;

/** Absolute paths. Where it is not known what the tests load, they may load any file. */
export async function setUpFiles(project: Project, baselines: Pick<Baseline, 'inputs'>[]): Promise<string[]> {
  const known = baselines.flatMap(({ inputs }) => (inputs === 'unknown' ? [] : inputs));
  const isKnown = baselines.every(({ inputs }) => inputs !== 'unknown');
  return [...new Set(isKnown ? known : await filesBelow(project, project.root))]
    .filter((file) => owns(file) && (role(file) === 'test' || /set-?up|bootstrap|preload/i.test(file)))
    .map((file) => join(project.root, file))
    .filter((path) => !DECLARES_TESTS.test(textOf(path)));
}

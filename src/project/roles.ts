/** Tells tests from code, by a file's path within its own package. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../core/language.ts';
import { once } from '../core/once.ts';
import { isWithin } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { pathFrom } from './folders.ts';
import { textOf } from './source.ts';
import { isPythonProject, namedTestsOf, pytestConfigIn } from './python/folders.ts';
import { memberGlobs } from './workspace/members.ts';

interface Place {
  /** The folder of the package, where there is one. */
  top?: string;
  isNamedTest?: (file: string) => boolean;
}

/** The folder for the tests of a running program. */
export const APP_TESTS = 'app-tests';

const placesOf = new WeakMap<Project, Map<string, Place>>();

/** Judged from the package's folder, or every file of `packages/test/` would be a test. */
export function roleOf(
  project: Project,
  file: string,
  languages: Language[],
): ReturnType<Language['role']> | undefined {
  const path = join(project.root, file);
  const { top = project.packageDir, isNamedTest } = placeOf(project, dirname(path), file.endsWith('.py'));
  if (isNamedTest?.(file)) return 'test';
  return languages.find((language) => language.owns(file))?.role(isWithin(path, top) ? pathFrom(top, path) : file);
}

/** They are tests, but the test command does not run them. */
export function isAppTest(file: string): boolean {
  return file.split('/').includes(APP_TESTS);
}

function placeOf(project: Project, folder: string, inPython: boolean): Place {
  const places = placesOf.get(project) ?? new Map<string, Place>();
  placesOf.set(project, places);
  return once(places, `${inPython} ${folder}`, () => {
    const above = folder === project.root ? {} : placeOf(project, dirname(folder), inPython);
    if (!inPython) return isJavaScriptTop(folder, above.top, project) ? { top: folder } : above;
    const config = pytestConfigIn(folder);
    return {
      top: isPythonTop(folder) ? folder : above.top,
      isNamedTest: config ? namedTestsOf(config) : above.isNamedTest,
    };
  });
}

/** A package.json among the tests of a package belongs to a fixture, or only sets the type of modules. */
function isJavaScriptTop(folder: string, outer: string | undefined, { packageDir }: Project): boolean {
  if (!existsSync(join(folder, 'package.json'))) return false;
  if (outer === undefined || folder === packageDir) return true;
  if (!/"name"\s*:/.test(textOf(join(folder, 'package.json')))) return false;
  const path = pathFrom(outer, folder);
  if (/^(?:tests?|e2e|cypress)(?:\/|$)|(?:^|\/)(?:fixtures|__\w+__)(?:\/|$)/.test(path)) return false;
  return memberGlobs(outer, 'javascript') !== undefined || !/\/(?:tests?|e2e)(?:\/|$)/.test(path);
}

/** A `tests` folder with a pytest.ini or manage.py of its own still holds only tests. */
function isPythonTop(folder: string): boolean {
  return isPythonProject(folder) && (!/\/test(?:s|ing)?$/.test(folder) || existsSync(join(folder, 'pyproject.toml')));
}

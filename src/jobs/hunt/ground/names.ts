/** Names the test files of a hunt: after the project's own, or as its runner would have a first one named. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { entriesOf } from '../../../core/look.ts';
import { once } from '../../../core/once.ts';
import { unitFileBeside } from '../../../harden/file-names.ts';
import type { Target } from '../../../hunt/target.ts';
import { isTypeScript } from '../../../languages/javascript/files.ts';
import { entryAt } from '../../../project/files.ts';
import { textOf } from '../../../project/source.ts';
import { scriptsIn } from '../../../project/test-script.ts';
import type { Sitting } from '../../sitting.ts';
import type { Model } from './sample.ts';

/** `cart.spec.test.ts` would read as two endings. */
const MODE_WORDS: Partial<Record<string, string>> = { spec: 'requirements' };
/** What an earlier job added to a name is no part of the project's convention. */
const ADDED = /\.(?:\w+-)?(?:requirements|property|assumptions|baseline|witness)(?:-\d+)?(?=\.[^/]*$)/;
const RUNNER_CONFIG = /^(?:vite(?:st)?|jest)\.(?:config|workspace)\.|^\.mocharc|^(?:pytest|tox)\.ini$/;
const CHOOSES_FILES = /\*|\b(?:(?:in|ex)clude|ignore|spec|roots|rootDir|projects|dir|test(?:Match|Regex|Path\w+))\b/;

export class Names {
  readonly #sitting: Sitting;
  /** By the name of a new file, in lower case, since a disk may not tell cases apart. */
  readonly #owners = new Map<string, Target>();

  constructor(sitting: Sitting) {
    this.#sitting = sitting;
  }

  /** One that is not on disk, and that neither a delivered test nor another target has taken. */
  freeFile(target: Target, mode: string, pattern: { beside: string; sources: string[] }): string {
    const { root } = this.#sitting.setting.project;
    const beside = pattern.beside.replace(ADDED, '');
    for (let number = 1; ; number++) {
      const extras = [MODE_WORDS[mode] ?? mode, ...(number > 1 ? [String(number)] : [])];
      const file = unitFileBeside({ ...pattern, beside, unit: target, extras, isApart: true });
      const isFree = !this.#sitting.delivered.has(file) && entryAt(join(root, file)).kind === 'missing';
      if (isFree && once(this.#owners, file.toLowerCase(), () => target) === target) return file;
    }
  }
}

/** The text of all that may choose the files which the package's command runs. */
export function settingsOf({ root, suites }: Pick<Model, 'root' | 'suites'>): string {
  const dir = join(root, suites.dir);
  const configs = entriesOf(dir).filter(({ name }) => RUNNER_CONFIG.test(name));
  const section = suites.python
    ? /^\[tool[.:]pytest[^]*/m.exec(textOf(join(dir, 'pyproject.toml')) + textOf(join(dir, 'setup.cfg')))
    : /"(?:jest|mocha)"\s*:\s*\{[^]*/.exec(textOf(join(dir, 'package.json')));
  const script = suites.python ? '' : scriptsIn(dir).get('test');
  return [suites.command, script, section?.[0], ...configs.map(({ name }) => textOf(join(dir, name)))].join('\n');
}

/** Whether nothing gives cause to doubt that the fast runner takes a new file. `tests` are those that there are. */
export function isLikelyRun(file: string, model: Model, tests: string[]): boolean {
  const { suites, beside, runner } = model;
  // Python's is handed the file.
  if (suites.python) return runner !== undefined;
  const settings = settingsOf(model);
  if (tests.some((test) => settings.includes(posix.basename(test)))) return false;
  const path = posix.relative(suites.dir || '.', file);
  const isUsual = runner === 'mocha' ? /^test\/[^/]+js$/.test(path) : /\.test\.\w+$/.test(path);
  const isChosen =
    CHOOSES_FILES.test(settings) || !/^(?:vitest run|jest|mocha|node --test)(?: --\S+)*$/.test(suites.command);
  return isChosen ? beside !== undefined && settings.includes(`${posix.dirname(path)}/*`) : isUsual;
}

/** For a package with no test file: the paths that a first one might have, the likeliest first. */
export function firstFiles(model: Model): string[] {
  const { root, runner, source, suites } = model;
  const settings = settingsOf(model);
  const within = (folder: string): string => posix.join(suites.dir, folder);
  const isNamed = (folder: string): boolean =>
    new RegExp(`(?:['"/=]|\\.\\w+ )${folder}['"]|\\b${folder}/`).test(settings);
  const rankOf = (folder: string): number =>
    2 * Number(isNamed(folder)) + Number(existsSync(join(root, within(folder))));
  const ranked = (folders: string[]): string[] => folders.toSorted((a, b) => rankOf(b) - rankOf(a)).map(within);
  const own = posix.dirname(source);
  if (suites.python) {
    const usual = ranked(['tests', 'test']);
    // Discovery by unittest enters only packages.
    const packages = usual.filter((folder) => existsSync(join(root, folder, '__init__.py')));
    const folders = runner === 'pytest' ? [...usual, own] : [...packages, ...(runner === 'django' ? [own] : [])];
    return [...new Set([...folders, within('.'), usual[0]!])].map((folder) => posix.join(folder, 'test_first.py'));
  }
  const usual = ranked(['test', 'tests', '__tests__', 'spec']).slice(0, 2);
  const isColocated = /\b(?:src|lib)\/\*\*\/\*[^'"\s]*(?:test|spec)|roots\W+(?:<rootDir>\/)?src|rootDir\W+src/.test(
    settings,
  );
  const folders = new Set(isColocated ? [own, ...usual] : [usual[0]!, own, ...usual]);
  const marks = /\.spec\b/.test(settings) && !/\.test\b/.test(settings) ? ['spec', 'test'] : ['test', 'spec'];
  const isTyped = isTypeScript(source) && !/\*[.\w]*\.[cm]?js\b/.test(suites.command + settings.split('\n')[1]);
  const ending = isTyped ? 'ts' : source.endsWith('.mjs') && runner !== 'jest' ? 'mjs' : 'js';
  return marks.flatMap((mark) => [...folders].map((folder) => posix.join(folder, `first.${mark}.${ending}`)));
}

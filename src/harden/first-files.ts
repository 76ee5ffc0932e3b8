/** Where the first test file of a package goes, by its test command and its runner's settings. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { entriesOf } from '../core/look.ts';
import { textOf } from '../project/source.ts';
import { scriptsIn } from '../project/test-script.ts';

const RUNNER_CONFIG = /^(?:vite(?:st)?|jest)\.(?:config|workspace)\.|^\.mocharc|^(?:pytest|tox)\.ini$/;
/** A flag or a key whose globs name files that are not run, with its value: a list in JSON or YAML, or one word. */
const LEFT_OUT =
  /(?:exclude|ignore|CoverageFrom)\w*['"]?[:= ]\s*(?:\[(?:'[^']*'|"[^"]*"|[^\]'"])*\]|(?:- .*\s*)+|\S+)/gi;
const COLOCATED = /\b(?:src|lib)\/\*\*\/\*[^'"\s]*(?:test|spec)|roots\W+(?:<rootDir>\/)?src|rootDir\W+src/;

/** `dir` and `source` are paths from `root`. */
export interface TestedPackage {
  root: string;
  dir: string;
  /** The file under test. */
  source: string;
  runner: string | undefined;
  command: string;
}

/** The text of all that may choose the files which the package's command runs. */
export function runnerSettings({ root, dir, source, command }: TestedPackage): string {
  const read = (name: string): string => textOf(join(root, dir, name));
  const configs = entriesOf(join(root, dir)).filter(({ name }) => RUNNER_CONFIG.test(name));
  const own = source.endsWith('.py')
    ? [/^\[tool[.:]pytest[^]*/m.exec(read('pyproject.toml') + read('setup.cfg'))?.[0]]
    : [scriptsIn(join(root, dir)).get('test'), /"(?:jest|mocha)"\s*:\s*\{[^]*/.exec(read('package.json'))?.[0]];
  return [command, ...own, ...configs.map(({ name }) => read(name))].join('\n');
}

/** From the project's root, the likeliest first. `ending` is the extension, with its dot. */
export function firstFiles(pkg: TestedPackage, stem: string, ending: string): string[] {
  const settings = runnerSettings(pkg).replaceAll(LEFT_OUT, '');
  const files = ending === '.py' ? inPython(pkg, settings, stem) : inJavaScript(pkg, settings, stem, ending);
  return [...new Set(files.map((file) => posix.join(pkg.dir, file)))];
}

function inPython(pkg: TestedPackage, settings: string, stem: string): string[] {
  const { root, dir, runner } = pkg;
  const usual = ranked(['tests', 'test'], pkg, settings);
  // Discovery by unittest enters only packages.
  const entered = usual.filter((folder) => runner === 'pytest' || existsSync(join(root, dir, folder, '__init__.py')));
  const own = runner === 'pytest' || runner === 'django' ? [folderOfSource(pkg)] : [];
  return [...entered, ...own, '.', usual[0]!].map((folder) => posix.join(folder, `test_${stem}.py`));
}

function inJavaScript(pkg: TestedPackage, settings: string, stem: string, ending: string): string[] {
  const usual = ranked(['test', 'tests', '__tests__', 'spec'], pkg, settings);
  const own = folderOfSource(pkg);
  const marks = /\.spec\b/.test(settings) && !/\.test\b/.test(settings) ? ['spec', 'test'] : ['test', 'spec'];
  const filesIn = (folders: string[]): string[] =>
    marks.flatMap((mark) => folders.map((folder) => posix.join(folder, `${stem}.${mark}${ending}`)));
  const likely = filesIn(COLOCATED.test(settings) ? [own, usual[0]!, usual[1]!] : [usual[0]!, own, usual[1]!]);
  const globs = testGlobsIn(settings);
  const others = filesIn([...usual, posix.join(own, '__tests__'), ...globs.map((glob) => picomatch.scan(glob).base)]);
  const fitting = [...likely, ...others].find((file) => picomatch.isMatch(file, globs));
  return fitting === undefined ? likely : [fitting, ...likely];
}

/** Less the negated ones, and those that may lead out of the package. */
function testGlobsIn(settings: string): string[] {
  return (settings.match(/[^\s'"`\\=]*\*[^\s'"`\\]*/g) ?? [])
    .map((glob) => glob.replace(/^(?:<rootDir>|\.)\//, ''))
    .filter((glob) => /test|spec/.test(glob) && !/^[!/$]|\.\./.test(glob));
}

/** Those that the settings name come first, and then those that exist. */
function ranked(folders: string[], { root, dir, runner }: TestedPackage, settings: string): string[] {
  const isNamed = (folder: string): boolean =>
    new RegExp(
      String.raw`(?:['"/=]|\.\w+ )${folder}['"]|\b${folder}/|\b(?:mocha|pytest) (?:--\S+ )*${folder}(?!\S)`,
    ).test(settings);
  // Unless it is told of another, Mocha looks only in `test`.
  const isThere = (folder: string): boolean => runner !== 'mocha' && existsSync(join(root, dir, folder));
  const rankOf = (folder: string): number => 2 * Number(isNamed(folder)) + Number(isThere(folder));
  return folders.toSorted((a, b) => rankOf(b) - rankOf(a));
}

function folderOfSource({ dir, source }: TestedPackage): string {
  return posix.relative(`/${dir}`, `/${posix.dirname(source)}`);
}

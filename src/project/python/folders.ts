/** What a folder's files say of it as a Python project. */

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import { isEnvironment } from '../../core/python.ts';
import { textOf } from '../source.ts';

const PYTEST_FILES = ['pytest.toml', '.pytest.toml', 'pytest.ini', '.pytest.ini'];
const PYTEST_SECTIONS = {
  'pyproject.toml': /^\s*\[tool\.pytest[.\]]/m,
  'tox.ini': /^\[pytest\]/m,
  'setup.cfg': /^\[tool:pytest\]/m,
};
const MARKERS = [...PYTEST_FILES, ...Object.keys(PYTEST_SECTIONS), 'setup.py', 'manage.py'];
const TEST_FILE = /^(?:test\w*|\w+_test|conftest)\.py$/;
/** pytest's own `norecursedirs`, and caches. */
const NOT_SEARCHED = /^(?:\..*|.*\.egg|build|dist|node_modules|venv|site-packages|__pycache__)$/;

export function isPythonProject(folder: string): boolean {
  // In an importable package, `setup.py` and `manage.py` are ordinary modules.
  const markers = existsSync(join(folder, '__init__.py')) ? MARKERS.filter((name) => !name.endsWith('.py')) : MARKERS;
  return markers.some((name) => existsSync(join(folder, name)));
}

/** An application often has no more than this. A folder of tests or an importable package may have one too. */
export function listsRequirements(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return (
    !has('__init__.py') && !/^test(?:s|ing)?$/.test(basename(folder)) && (has('requirements.txt') || has('Pipfile'))
  );
}

/** mutmut keeps a rewritten copy of the project in `mutants`, with a `.meta` file beside each source. */
export function isMutmutCopy(folder: string): boolean {
  return basename(folder) === 'mutants' && hasMutmutFiles(folder);
}

function hasMutmutFiles(folder: string): boolean {
  const entries = entriesOf(folder);
  return (
    entries.some(({ name }) => name === 'mutmut-stats.json' || name.endsWith('.py.meta')) ||
    entries.some((entry) => entry.isDirectory() && hasMutmutFiles(join(folder, entry.name)))
  );
}

/** The body of a table in a folder's pyproject.toml. */
export function tableIn(folder: string, name: string): string {
  const tables = textOf(join(folder, 'pyproject.toml')).split(/^[ \t]*(?=\[+[\w.-]+\]+[ \t]*(?:#.*)?\r?$)/m);
  return tables.find((table) => table.startsWith(`[${name}]`)) ?? '';
}

export function pythonNameOf(folder: string): string | undefined {
  return /^\s*name\s*=\s*["']([^"']+)/m.exec(tableIn(folder, 'project') || tableIn(folder, 'tool.poetry'))?.[1];
}

export function isUvWorkspace(folder: string): boolean {
  return /^\s*\[tool\.uv\.workspace\]/m.test(textOf(join(folder, 'pyproject.toml')));
}

/** The path of the file in this folder that configures pytest. */
export function pytestConfigIn(folder: string): string | undefined {
  const name =
    PYTEST_FILES.find((file) => existsSync(join(folder, file))) ??
    Object.entries(PYTEST_SECTIONS).find(([file, section]) => section.test(textOf(join(folder, file))))?.[0];
  return name && join(folder, name);
}

/** The words of a setting that is a list, in TOML or INI. `undefined` when it is not set. */
export function listSetting(configText: string, key: string): string[] | undefined {
  const text = configText.replace(/(?:^|[ \t])[#;].*/gm, '');
  const setting = new RegExp(String.raw`^([ \t]*)${key}[ \t]*=[ \t]*(\[[^\]]*\]|.*(?:\s*\n\1[ \t]+\S.*)*)`, 'm');
  const value = setting.exec(text)?.[2];
  return value === undefined ? undefined : (value.match(/[^\s"',[\]]+/g) ?? []);
}

/** Tells the files that a pytest config's `python_files` takes for tests. `*.py` means that tests stand among the code. */
export function namedTestsOf(config: string): (file: string) => boolean {
  const listed = listSetting(textOf(config), 'python_files') ?? [];
  const globs = listed.filter((glob) => glob !== '*.py' && glob.endsWith('.py'));
  const sources = globs.map((glob) =>
    glob
      .replace(/[^\w*?]/g, '\\$&')
      .replaceAll('*', '[^/]*')
      .replaceAll('?', '[^/]'),
  );
  const patterns = sources.map((source) => new RegExp(`(?:^|/)${source}$`));
  return (file) => patterns.some((pattern) => pattern.test(file));
}

/** The files, from `folder`, that pytest or unittest would take for tests by their names, and each conftest.py. */
export function testFilesIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (!entry.isDirectory()) return TEST_FILE.test(entry.name) ? [entry.name] : [];
    const path = join(folder, entry.name);
    if (NOT_SEARCHED.test(entry.name) || isEnvironment(path) || isMutmutCopy(path)) return [];
    return testFilesIn(path).map((file) => `${entry.name}/${file}`);
  });
}

/** How a suite's tests find the project's modules, and which of those tests are worth reading. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { python } from '../../languages/python/index.ts';
import { filesBelow } from '../../project/files.ts';
import { pathFrom, upwards } from '../../project/folders.ts';
import { listSetting, pytestConfigIn } from '../../project/python/folders.ts';
import { roleOf } from '../../project/roles.ts';
import { textOf } from '../../project/source.ts';
import type { Ground } from '../prober.ts';

/** In characters, for each file that has a survivor. */
const TEXT_TO_READ = 200_000;

/** Its files and folders are given from the project's root. */
export interface Layout {
  /** What the runner puts first on `sys.path`. */
  paths: string[];
  /** Where the code lies, in case something else puts it there: a `conftest.py`, `PYTHONPATH`, an editable install. */
  lastPaths: string[];
  tests: string[];
  /** Those of the tests that seeds come from, the likeliest first. */
  read: string[];
  /** For a call that no test leads to. A project with doctests alone has no such file yet. */
  beside: string;
  /** The module of Django's settings. */
  django?: string;
}

export async function layoutOf({ project, suites, mutants }: Ground): Promise<Layout> {
  const { root } = project;
  const dir = join(root, suites.dir);
  const sources = [...new Set(mutants.map(({ file }) => file))];
  const files = await filesBelow(project, dir);
  const tests = files.filter((file) => python.owns(file) && roleOf(project, file, [python]) === 'test').toSorted();
  const read = likeliest(root, tests, sources);

  const config = upwards(dir, root).map(pytestConfigIn).find(Boolean);
  const settings = config ? textOf(config) : '';
  const configured = (listSetting(settings, 'pythonpath') ?? []).map((path) => resolve(dirname(config!), path));
  const conftests = tests.filter((file) => basename(file) === 'conftest.py');
  const topOf = (file: string): string =>
    upwards(dirname(join(root, file)), root).find((folder) => !existsSync(join(folder, '__init__.py'))) ?? root;
  const above = conftests.filter((file) => read.some((test) => isWithin(join(root, test), join(root, dirname(file)))));
  const within = (folders: string[]): string[] => [
    ...new Set(folders.filter((folder) => isWithin(folder, root)).map((folder) => pathFrom(root, folder))),
  ];
  return {
    paths: within([...configured, ...[...read, ...above].map(topOf), dir]),
    lastPaths: within([...sources.map(topOf), join(dir, 'src')]),
    tests,
    read,
    beside: read[0] ?? join(suites.dir, `test_${basename(sources[0]!)}`),
    django: suites.python?.has.includes('django') ? djangoSettings(dir, settings) : undefined,
  };
}

/** Tests that are named for a module go first, then those that name it, or its package. */
function likeliest(root: string, tests: string[], sources: string[]): string[] {
  const words = new Set(sources.flatMap((file) => file.slice(0, -'.py'.length).split('/').slice(-2)));
  for (const word of ['__init__', 'src']) words.delete(word);
  const scored = tests.flatMap((file) => {
    const text = textOf(join(root, file));
    if (!/^\s*(?:async )?def test|^class \w*Test|^assert /m.test(text)) return [];
    const scores = [...words].map((word) => 2 * Number(basename(file).includes(word)) + Number(text.includes(word)));
    return { file, size: text.length, score: scores.reduce((a, b) => a + b, 0) };
  });
  let room = TEXT_TO_READ * Math.min(sources.length, 5);
  return scored
    .toSorted((a, b) => b.score - a.score)
    .filter(({ size }) => (room -= size) + size > 0)
    .map(({ file }) => file);
}

function djangoSettings(dir: string, config: string): string | undefined {
  const named = /(?:DJANGO_SETTINGS_MODULE|--ds)[\s"'=:,\]]+([\w.]+)/;
  const texts = [config, ...['manage.py', 'conftest.py'].map((file) => textOf(join(dir, file)))];
  return process.env.DJANGO_SETTINGS_MODULE || texts.map((text) => named.exec(text)?.[1]).find(Boolean);
}

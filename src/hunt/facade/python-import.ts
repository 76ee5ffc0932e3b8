/** The dotted path by which a test reaches a Python module. */

import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { pathFrom, upwards } from '../../project/folders.ts';
import { listSetting, pytestConfigIn } from '../../project/python/folders.ts';
import { textOf } from '../../project/source.ts';
import type { Route, Target } from '../target.ts';

const NAME = /^[\p{L}_][\p{L}\d_]*$/u;

export function pythonImport(project: Project, target: Target, route: Route, testFile: string, sample: string): string {
  const path = join(project.root, route.file);
  const top = topOf(project, target.dir, path, join(project.root, testFile), sample);
  const steps = pathFrom(top, path)
    .replace(/(?:\/__init__)?\.py$/, '')
    .split('/');
  const [module, name] = [steps.join('.'), route.path[0]!];
  if (steps.every((step) => NAME.test(step))) {
    return `from ${module} import ${name}${name === target.name ? '' : ` as ${target.name}`}`;
  }
  return `import importlib\n\n${target.name} = importlib.import_module(${JSON.stringify(module)}).${name}`;
}

/** The folder on `sys.path`. A namespace package has no `__init__.py` to show where that is. */
function topOf({ root }: Project, dir: string, path: string, test: string, sample: string): string {
  const home = join(root, dir);
  const above = upwards(dirname(path), root);
  const isPackage = (folder: string): boolean => existsSync(join(folder, '__init__.py'));
  const outermost = above.findLastIndex((folder) => isPackage(folder) && isWithin(folder, home) && folder !== home);
  // The nearest first. Below a folder that holds no module path, such as `my-tools`, nothing further up can serve.
  const candidates = above.slice(outermost + 1).filter((folder, at) => at === 0 || isWithin(folder, home));
  const headOf = (folder: string): string => pathFrom(folder, path).replace(/(?:\/.*|\.py)$/, '');
  const usable = candidates.filter((_, at) => candidates.slice(1, at + 1).every((folder) => NAME.test(headOf(folder))));

  const tests = entriesOf(dirname(test)).filter((entry) => entry.isFile() && entry.name.endsWith('.py'));
  const texts = [sample, ...tests.slice(0, 30).map(({ name }) => textOf(join(dirname(test), name)))].join('\n');
  const heads = new Set([...texts.matchAll(/^(?:from|import) ([\p{L}\d_]+)/gmu)].map(([, head]) => head));
  // An `__init__.py` in `src` is often a stray one.
  const used = [...usable, join(home, 'src')].find((folder) => isWithin(path, folder) && heads.has(headOf(folder)));

  const config = upwards(home, root).map(pytestConfigIn).find(Boolean);
  const configured = (config && listSetting(textOf(config), 'pythonpath')) || [];
  const onPath = new Set(configured.map((folder) => resolve(dirname(config!), folder)));
  const isUsual = (folder: string): boolean =>
    /^(?:src|lib|python)$/.test(pathFrom(home, folder)) || (folder === dirname(test) && !isPackage(folder));
  return used ?? usable.find((folder) => onPath.has(folder)) ?? usable.find(isUsual) ?? usable.at(-1)!;
}

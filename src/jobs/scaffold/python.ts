/** Writes skeletons as skipped pytest functions, or as the skipped methods of a TestCase. */

import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { usageError } from '../../core/errors.ts';
import { DIRECTIONS, LAYERS } from '../../core/grid.ts';
import { stemOf } from '../../harden/file-names.ts';
import { firstFiles } from '../../harden/first-files.ts';
import { inserted, linesFor } from '../../harden/layout.ts';
import { firstFree } from '../../harden/pins.ts';
import { styleOf } from '../../harden/python/writer.ts';
import { commentsOf, HEADER, type Sketch } from '../../matrix/templates.ts';
import { pathFrom, upwards } from '../../project/folders.ts';
import { pythonPackageOf, pythonTestsOf } from '../../project/python/index.ts';
import { textOf } from '../../project/source.ts';
import { fromCwd } from '../file-results.ts';
import { rootOf, type Site, type Writer } from './writer.ts';

const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

export async function pythonWriter(site: Site): Promise<Writer> {
  const { project, choice, source, sample } = site;
  const pkg = await pythonPackageOf(project, source.file, choice.python);
  const named = /\b(?:pytest|unittest)\b/.exec(choice.testCommand ?? '')?.[0];
  const runner = named ?? pythonTestsOf(pkg, choice.runner).runner;
  const style = styleOf((sample ?? source).text, runner);
  const { quote, indent, isCase } = style;
  const module = moduleOf(site, pkg.dir);
  const { root } = project;
  const tested = { root, dir: pathFrom(root, pkg.dir), source: source.file, runner, command: choice.testCommand ?? '' };
  const file = firstFiles(tested, stemOf(source.file).replaceAll(/\W/g, '_'), '.py')[0]!;
  // For a folder of tests that is a package, pytest puts the folder above on the path.
  const marker = posix.join(file, '../__init__.py');
  const needsMarker = runner === 'pytest' && !existsSync(join(root, marker));

  function textFor(_file: string, sketches: Sketch[]): string {
    const tool = isCase ? 'unittest' : 'pytest';
    // The runner would collect a name that starts with "test".
    const localOf = (name: string): string =>
      /^(?:test|(?:py|unit)test$|self$)/i.test(name) ? `subject_${name}` : name;
    const names = [...new Set(sketches.map(rootOf))].toSorted();
    const list = names.map((name) => (localOf(name) === name ? name : `${name} as ${localOf(name)}`)).join(', ');
    const statement = `from ${module} import ${list}`;
    const imports =
      statement.length <= style.width ? [statement] : linesFor(`from ${module} import (${list})`, 0, style);
    const margin = isCase ? indent : '';
    const taken = new Set<string>();
    const tests = sketches.flatMap((sketch, at) => {
      const { tag, hint } = commentsOf(sketch, style.width - 2 - margin.length - indent.length);
      const name = firstFree(
        nameOf(sketch),
        (number) => `${nameOf(sketch)}_${number}`,
        (one) => taken.has(one),
      );
      taken.add(name);
      const lines = [
        `# ${tag}`,
        `@${isCase ? 'unittest.skip(' : 'pytest.mark.skip(reason='}${quote}not written yet${quote})`,
        `def ${name}(${isCase ? 'self' : ''}):`,
        ...hint.map((line) => `${indent}# ${line}`),
        `${indent}${isCase ? 'self' : 'pytest'}.fail(f${quote}Write this test of {${localOf(rootOf(sketch))}}.${quote})`,
      ];
      return [...(isCase ? (at === 0 ? [] : ['']) : ['', '']), ...lines.map((line) => margin + line)];
    });
    const heading = isCase ? ['', '', 'class TestSkeletons(unittest.TestCase):'] : [];
    return inserted('', 0, [`# ${HEADER}`, '', `import ${tool}`, '', ...imports, ...heading, ...tests], style);
  }

  return {
    first: { file, companions: needsMarker ? [marker] : [] },
    isImportedBy: ({ text }) => text.includes(`from ${module} import`),
    nameOf,
    textFor,
  };
}

function nameOf({ symbol, layer, direction }: Sketch): string {
  const words = `${symbol} ${LAYERS[layer].name} ${DIRECTIONS[direction].name}`;
  return [
    'test',
    ...words
      .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)!,
  ].join('_');
}

/** The dotted name that the sample's imports bear out, or else the one that the package's layout gives. */
function moduleOf({ project, source, sample }: Site, top: string): string {
  const path = join(project.root, source.file);
  const stepsFrom = (folder: string): string[] =>
    pathFrom(folder, path)
      .replace(/(?:\/__init__)?\.py$/, '')
      .split('/');
  const roots = upwards(dirname(path), project.root).filter(
    (folder) =>
      (folder === top || !existsSync(join(folder, '__init__.py'))) &&
      stepsFrom(folder).every((step) => IDENTIFIER.test(step)),
  );
  const imported = new Set(
    [...(sample?.text ?? '').matchAll(/^\s*(?:from|import) +([^\s.,]+)/gm)].map(([, name]) => name),
  );
  const settings = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'conftest.py'].map((name) =>
    textOf(join(top, name)),
  );
  const isSrcOnPath = /\[build-system\]|\bsetup\(|\bsrc\b/.test(settings.join('\n'));
  const root =
    roots.find((folder) => imported.has(stepsFrom(folder)[0])) ??
    roots.find((folder) => folder === join(top, 'src') && isSrcOnPath) ??
    roots.find((folder) => folder === top) ??
    roots[0];
  if (root !== undefined) return stepsFrom(root).join('.');
  throw usageError(
    `No import statement can name ${fromCwd(project, source.file)}.`,
    'Give the file a name of letters, digits and underscores.',
  );
}

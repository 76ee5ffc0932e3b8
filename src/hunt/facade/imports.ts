/** The statement by which a test gets a unit. It always leads to the file that is hunted, never to an installed copy. */

import { dirname, join, posix } from 'node:path';
import { entriesOf } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { isReserved } from '../../languages/javascript/reserved.ts';
import { fileMeantBy, isRelative, specifierTo } from '../../languages/javascript/resolve.ts';
import { firstWith, upwards } from '../../project/folders.ts';
import { textOf } from '../../project/source.ts';
import { specifiersIn } from '../../witness/javascript/seeds/specifiers.ts';
import type { Facade, Route, Target } from '../target.ts';
import { isDefault, isPython, type Module, WHOLE } from './declaration.ts';
import { manifestOf, nameAfter } from './entries.ts';
import { pythonImport } from './python-import.ts';

/** A test needs these names for itself. */
const TAKEN = /^(?:undefined|describe|expect|it|test)$/;

type Ending = 'none' | 'built' | 'own';

export function importer(project: Project, target: Target, route: Route, module: Module): Facade['importFrom'] {
  if (isPython(route.file)) return (testFile, { sample }) => pythonImport(project, target, route, testFile, sample);
  return (testFile, { isCommonJs, sample }) => {
    const quote = /(?:from |require\()"/.test(sample) ? '"' : "'";
    const path = specifierOf(route.file, testFile, endingFor(project, target, route.file, testFile, sample));
    const from =
      quote + path.replace(/['"\\]/g, (mark) => (mark === quote || mark === '\\' ? `\\${mark}` : mark)) + quote;
    const name = isReserved(target.name) || TAKEN.test(target.name) ? `${target.name}_` : target.name;
    const [first, ...rest] = route.path as [string, ...string[]];
    const steps = first === WHOLE ? rest : route.path;
    const take = (value: string, keys: string[]): string =>
      keys.at(-1) === name
        ? `const { ${name} } = ${[value, ...keys.slice(0, -1)].join('.')};`
        : `const ${name} = ${[value, ...keys].join('.')};`;
    if (isCommonJs) return take(`require(${from})`, steps);
    if (module.format && first === 'default' && rest.length === 0) {
      // Bundlers unwrap `exports.default`, and Node.js does not.
      return `import ${name}Module from ${from};\nconst ${name} = ${name}Module.default ?? ${name}Module;`;
    }
    const isWhole = isDefault(first) || module.format === 'opaque';
    const keys = isWhole && !isDefault(first) ? route.path : rest;
    const local = keys.length === 0 ? name : `${nameAfter(project, target.dir, route.file)}Module`;
    const clause = isWhole ? local : `{ ${first === local ? first : `${first} as ${local}`} }`;
    return `import ${clause} from ${from};${keys.length === 0 ? '' : `\n${take(local, keys)}`}`;
  };
}

function specifierOf(file: string, testFile: string, ending: Ending): string {
  const path = specifierTo(file, testFile);
  if (ending === 'own') return path;
  // No resolver tries the endings that name a module format.
  if (ending === 'none' && /\.[jt]sx?$/.test(path)) return path.replace(/\.\w+$/, '');
  return path.replace(/\.([cm]?)tsx?$/, '.$1js');
}

/** As the tests beside it import such a file, else as the file imports its like, else as the compiler's config demands. */
function endingFor(project: Project, { dir }: Target, file: string, testFile: string, sample: string): Ending {
  const { root } = project;
  if (!isTypeScript(file)) return 'own';
  const beside = (path: string): string[] =>
    entriesOf(dirname(join(root, path)))
      .filter((entry) => entry.isFile() && /\.[cm]?[jt]sx?$/.test(entry.name))
      .slice(0, 30)
      .map(({ name }) => posix.join(posix.dirname(path), name));
  for (const from of ['', ...beside(testFile), file, ...beside(file)]) {
    for (const specifier of specifiersIn(from === '' ? sample : textOf(join(root, from))).filter(isRelative)) {
      if (!isTypeScript(fileMeantBy(specifier, from || testFile, root) ?? '')) continue;
      return isTypeScript(specifier) ? 'own' : /\.[cm]?jsx?$/.test(specifier) ? 'built' : 'none';
    }
  }
  const folder = firstWith('tsconfig.json', upwards(dirname(join(root, testFile)), root));
  const config = folder === undefined ? '' : textOf(join(folder, 'tsconfig.json'));
  const scripts = JSON.stringify(manifestOf(project, dir).scripts ?? '');
  // Node.js strips types itself, and then guesses no ending.
  const isNative = /\bnode\b[^"]* --test\b/.test(scripts) && !/\b(?:tsx|tsc|ts-node|swc|esbuild)\b/.test(scripts);
  if (isNative || /"(?:allowImportingTs|rewriteRelativeImport)Extensions"\s*:\s*true/.test(config)) return 'own';
  const isStrict = /"module(?:Resolution)?"\s*:\s*"node(?:next|\d\d)"|"@tsconfig\/node/i.test(config);
  return isStrict && manifestOf(project, dir).type === 'module' ? 'built' : 'none';
}

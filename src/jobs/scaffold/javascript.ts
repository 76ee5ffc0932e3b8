/** Writes skeletons as skipped JavaScript or TypeScript tests, in the style of the project's own. */

import { join, posix } from 'node:path';
import type { Source } from '../../core/source.ts';
import type { Import } from '../../core/witness.ts';
import { Bindings } from '../../harden/javascript/bindings.ts';
import { quoted } from '../../harden/javascript/snippets.ts';
import { styleOf, type Tool } from '../../harden/javascript/style.ts';
import { inserted, linesFor } from '../../harden/layout.ts';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { isReserved } from '../../languages/javascript/reserved.ts';
import { fileMeantBy, isRelative, specifierTo } from '../../languages/javascript/resolve.ts';
import { commentsOf, HEADER, type Sketch } from '../../matrix/templates.ts';
import { textOf } from '../../project/source.ts';
import { rebased, specifiersIn } from '../../witness/javascript/seeds/specifiers.ts';
import { firstFileFor, firstSample, isModule, runnerOf } from './first-file.ts';
import { bySymbol, rootOf, type Site, type Writer } from './writer.ts';

export function javaScriptWriter(site: Site): Writer {
  const runner = runnerOf(site);
  return {
    first: { file: firstFileFor(site, runner), companions: [] },
    isImportedBy: ({ file, text }) =>
      specifiersIn(text).some((specifier) => fileMeantBy(specifier, file, site.project.root) === site.source.file),
    nameOf: ({ title }) => title,
    textFor: (file, sketches) => textFor(site, runner, file, sketches),
  };
}

function textFor(site: Site, runner: string, file: string, sketches: Sketch[]): string {
  const sample = site.sample ?? { file, text: firstSample(site, runner, file) };
  const style = styleOf(sample, runner);
  const { quote, semicolon: end, indent } = style;
  const bindings = new Bindings(
    [],
    ['Error', ...[style.test, style.describe].filter((tool) => typeof tool === 'string')],
  );
  const nameOf = (tool: Tool): string =>
    typeof tool === 'string' ? tool : bindings.bind({ ...tool, from: rebased(tool.from, sample.file, file) });
  const [test, describe] = [nameOf(style.test), style.describe && nameOf(style.describe)];
  const isRequired =
    !isModule(sample) && !/\.m[jt]s$/.test(file) && (/\brequire\(/.test(sample.text) || !isModule(site.source));
  const from = specifierFor(site, runner, file);

  const skeleton = (sketch: Sketch, margin: string): string[] => {
    const { tag, hint } = commentsOf(sketch, 77 - margin.length - indent.length);
    // The body names it, or the import would be unused.
    const subject = subjectOf(site, rootOf(sketch), { from, isRequired }, bindings);
    const body = [
      ...hint.map((line) => `// ${line}`),
      `throw new Error(\`No test of this \${typeof ${subject}} is written yet.\`)${end}`,
    ];
    const opening = `${test}.skip(${quoted(sketch.title, quote)}, () => {`;
    return [`// ${tag}`, opening, ...body.map((line) => indent + line), `})${end}`].map((line) => margin + line);
  };
  const tests = bySymbol(sketches).flatMap((own) => {
    const lines = own.flatMap((sketch) => ['', ...skeleton(sketch, describe ? indent : '')]);
    return describe
      ? ['', `${describe}(${quoted(own[0]!.symbol, quote)}, () => {`, ...lines.slice(1), `})${end}`]
      : lines;
  });
  const imports = merged(bindings.statements(quote)).flatMap((statement) => linesFor(statement + end, 0, style));
  return inserted('', 0, [...style.opening, `// ${HEADER}`, '', ...imports, ...tests], style);
}

/** A linter may forbid two imports of one module. */
function merged(statements: string[]): string[] {
  const sourceOf = (statement: string): string => statement.slice(statement.lastIndexOf(' from '));
  const whole = statements.find(
    (one) =>
      /^import [^\s{*]+ from /.test(one) &&
      statements.some((other) => other !== one && sourceOf(other) === sourceOf(one)),
  );
  const opening = `import ${whole?.split(' ')[1]}, {`;
  return statements
    .filter((one) => one !== whole)
    .map((one) => (whole && sourceOf(one) === sourceOf(whole) ? one.replace('import {', () => opening) : one));
}

/** The expression by which the test file gets a thing that the source exports. */
function subjectOf(
  { source, exported }: Site,
  name: string,
  how: Pick<Import, 'from' | 'isRequired'>,
  bindings: Bindings,
): string {
  const local = name === 'default' ? 'subject' : identifierFor(name);
  const isCommonJs = !isModule(source) && !/\.(?:vue|svelte)$/.test(source.file);
  if (!exported.has(name) || name === 'default')
    return bindings.bind({ ...how, name: isCommonJs && how.isRequired ? '*' : 'default', local });
  if (how.isRequired || !isCommonJs) return bindings.bind({ ...how, name, local });
  // Node.js finds only some of the names that CommonJS exports.
  const whole = bindings.bind({ ...how, name: 'default', local: identifierFor(posix.parse(source.file).name) });
  return local === name ? `${whole}.${name}` : `${whole}[${JSON.stringify(name)}]`;
}

function identifierFor(text: string): string {
  const word = text.replaceAll(/[^\p{ID_Continue}$]/gu, '_');
  return /^\d/.test(word) || isReserved(word) ? `_${word}` : word;
}

/** As the sample imports the source, or else by a relative path with the ending that the project's imports have. */
function specifierFor(site: Site, runner: string, file: string): string {
  const { project, source, sample, dir } = site;
  const leadsThere = (specifier: string): boolean => fileMeantBy(specifier, file, project.root) === source.file;
  const known = specifiersIn(sample?.text ?? '').find(leadsThere);
  if (known !== undefined) return known;

  const path = specifierTo(source.file, file);
  const toCode = ({ file: importer, text }: Source): string[] =>
    specifiersIn(text).filter(
      (one) => isRelative(one) && /\.[jt]sx?$/.test(fileMeantBy(one, importer, project.root) ?? ''),
    );
  const [model] = [...(sample ? toCode(sample) : []), ...toCode(source)];
  const bare = path.replace(/\.[jt]sx?$/, '');
  if (model !== undefined && !/\.[jt]sx?$/.test(model)) return bare;
  if (!isTypeScript(source.file)) return path;
  const compiled = path.replace(/\.([cm]?)tsx?$/, '.$1js');
  if (model !== undefined) return isTypeScript(model) ? path : compiled;
  const [config, manifest] = ['tsconfig.json', 'package.json'].map((name) => textOf(join(project.root, dir, name)));
  const stripsTypes = runner === 'node' && !/\b(?:tsx|ts-node|tsc)\b/.test(/"test":.*/.exec(manifest!)?.[0] ?? '');
  if (stripsTypes || /"(?:allowImportingTs|rewriteRelativeImport)Extensions":\s*true/.test(config!)) return path;
  return runner === 'vitest' || /"type":\s*"module"/.test(manifest!) ? compiled : bare;
}

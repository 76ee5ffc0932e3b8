/** For a JavaScript package with no test yet: its runner, where that looks for tests, and how one would be written. */

import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { stemOf } from '../../harden/file-names.ts';
import { upwards } from '../../project/folders.ts';
import { valueAt } from '../../project/json.ts';
import { textOf } from '../../project/source.ts';
import { readTsconfig } from '../../project/tsconfig.ts';
import type { Site } from './writer.ts';

const RUNNERS = ['vitest', 'jest', 'mocha'];
const CONFIG = /^(?:(?:vite|vitest|jest)\.config|\.mocharc)\./;

export function runnerOf({ project, choice, dir }: Site): string {
  if (choice.runner !== undefined && [...RUNNERS, 'node'].includes(choice.runner)) return choice.runner;
  const manifests = upwards(join(project.root, dir), project.root).map((folder) =>
    readTsconfig(join(folder, 'package.json')),
  );
  for (const manifest of manifests) {
    const scripts = [choice.testCommand, valueAt(manifest, 'scripts', 'test'), valueAt(manifest, 'scripts')];
    const named = /\b(vitest|jest|mocha)\b| --test\b/.exec(JSON.stringify(scripts));
    if (named) return named[1] ?? 'node';
    const installed = RUNNERS.find((name) => valueAt(manifest, 'devDependencies', name) !== undefined);
    if (installed) return installed;
  }
  return 'node';
}

export function isModule({ text }: Site['source']): boolean {
  return /^\s*(?:export\b(?! *=)|import[\s{*])/m.test(text);
}

/** The first of the usual places that fits a pattern of the test script or the runner's config. */
export function firstFileFor(site: Site, runner: string): string {
  const { project, source, dir } = site;
  const top = join(project.root, dir);
  const ending = /\.[cm]?[jt]sx?$/.exec(source.file)?.[0] ?? '.js';
  // Vitest cannot be required.
  const ext = runner === 'vitest' ? ending.replace('.c', '.m') : ending;
  const own = posix.relative(dir, posix.dirname(source.file));
  const manifest = readTsconfig(join(top, 'package.json'));
  const settings = [
    JSON.stringify([['scripts', 'test'], ['jest'], ['mocha']].map((keys) => valueAt(manifest, ...keys))),
    ...readdirSync(top).flatMap((name) => (CONFIG.test(name) ? textOf(join(top, name)) : [])),
  ];
  const patterns = (settings.join('\n').match(/[^\s'"`\\]*\*[^\s'"`\\]*/g) ?? [])
    .filter((pattern) => /test|spec/.test(pattern))
    .map((pattern) => pattern.replace(/^(?:<rootDir>|\.)\//, ''));
  const named = /\b(?:mocha|--test) (?:--\S+ )*(tests?|spec)\/?(?=["\s])/.exec(settings[0]!)?.[1];
  const existing =
    runner === 'vitest' || runner === 'jest' ? ['tests', '__tests__'].filter((one) => existsSync(join(top, one))) : [];
  const folders = [
    named ?? existing[0] ?? 'test',
    'test',
    'tests',
    'spec',
    own,
    posix.join(own, '__tests__'),
    ...patterns.map((one) => picomatch.scan(one).base),
  ];
  const files = folders.flatMap((folder) =>
    ['test', 'spec'].map((kind) => posix.join(folder, `${stemOf(source.file)}.${kind}${ext}`)),
  );
  return posix.join(
    dir,
    files.find((file) => patterns.some((pattern) => picomatch.isMatch(file, pattern))) ?? files[0]!,
  );
}

/** A test file as that runner's users write one, with the source's own quotes, semicolons and indentation. */
export function firstSample({ project, source, dir }: Site, runner: string, file: string): string {
  const hasTypes = upwards(join(project.root, dir), project.root).some((folder) =>
    existsSync(join(folder, 'node_modules/@types/jest')),
  );
  const needsImport = isTypeScript(file) && !hasTypes;
  const harness = { vitest: 'vitest', node: 'node:test', jest: needsImport ? '@jest/globals' : undefined }[runner];
  const quote = source.text.split('"').length > source.text.split("'").length ? '"' : "'";
  const end = /;\r?$/m.test(source.text) ? ';' : '';
  const indent = /^(\t| {2,4})[^\s*]/m.exec(source.text)?.[1] ?? '  ';
  const from = `${quote}${harness}${quote}`;
  const imports = runner === 'vitest' || isTypeScript(file) || isModule(source);
  const lines = [
    ...(imports ? [`import ${quote}subject${quote}${end}`] : []),
    ...(harness
      ? [(imports ? `import { describe, it } from ${from}` : `const { describe, it } = require(${from})`) + end]
      : []),
    `describe(${quote}a${quote}, () => {`,
    `${indent}it(${quote}b${quote}, () => {})${end}`,
    `})${end}`,
  ];
  return lines.join(source.text.includes('\r\n') ? '\r\n' : '\n');
}

/** For a JavaScript package with no test yet: its runner, where that looks for tests, and how one would be written. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { testStemOf } from '../../harden/file-names.ts';
import { firstFiles } from '../../harden/first-files.ts';
import { upwards } from '../../project/folders.ts';
import { valueAt } from '../../project/json.ts';
import { readTsconfig } from '../../project/tsconfig.ts';
import type { Site } from './writer.ts';

const RUNNERS = ['vitest', 'jest', 'mocha'];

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

export function firstFileFor({ project: { root }, choice, source, dir }: Site, runner: string): string {
  const own = /\.[cm]?[jt]sx?$/.exec(source.file)?.[0] ?? '.js';
  // Vitest cannot be required.
  const ending = runner === 'vitest' ? own.replace('.c', '.m') : own;
  const pkg = { root, dir, source: source.file, runner, command: choice.testCommand ?? '' };
  return firstFiles(pkg, testStemOf(source.file), ending)[0]!;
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

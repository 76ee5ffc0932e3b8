/** Holds the layers of src/: a folder imports only from the rows below its own, types included. */

import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix, sep } from 'node:path';
import { parseSync, Visitor, type Node } from 'oxc-parser';
import { expect, test } from 'vitest';

const ROWS = [
  ['index.ts'],
  ['library'],
  ['cli'],
  ['mcp', 'hook'],
  ['reports'],
  ['jobs'],
  ['harden', 'hunt', 'setup'],
  ['apps'],
  ['trial', 'witness', 'matrix', 'models'],
  ['engine', 'languages', 'runners'],
  ['project', 'copy', 'store'],
  ['process', 'secrets'],
  ['core'],
  ['runtime'],
];

const SRC = join(import.meta.dirname, '../src');

const files = readdirSync(SRC, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.[cm]?[jt]s$/.test(file))
  .map((file) => file.replaceAll(sep, '/'));

const imports = files.flatMap((file) => importsIn(file, readFileSync(join(SRC, file), 'utf8')));

function importsIn(file: string, text: string): { file: string; specifier: string; onlyTypes: boolean }[] {
  const found: ReturnType<typeof importsIn> = [];
  const add = (node: Node | null | undefined, onlyTypes = false): void => {
    if (node?.type === 'Literal' && typeof node.value === 'string')
      found.push({ file, specifier: node.value, onlyTypes });
  };
  new Visitor({
    ImportDeclaration: ({ source, importKind }) => add(source, importKind === 'type'),
    ExportNamedDeclaration: ({ source }) => add(source),
    ExportAllDeclaration: ({ source }) => add(source),
    ImportExpression: ({ source }) => add(source),
    TSImportType: ({ source }) => add(source, true),
    TSExternalModuleReference: ({ expression }) => add(expression),
    CallExpression: ({ callee, arguments: [first] }) => {
      if (callee.type === 'Identifier' && callee.name === 'require') add(first);
    },
  }).visit(parseSync(file, text).program);
  return found;
}

function folderOf(file: string): string {
  return file.split('/')[0]!;
}

function rowOf(file: string): number {
  return ROWS.findIndex((row) => row.includes(folderOf(file)));
}

test('sees every form of import', () => {
  const text = `import type A from 'a'; export * from 'b'; export { c } from 'c'; await import('d');
    type E = import('e').E; import f = require('f'); require('g'); const quoted = "import 'h'";`;
  expect(importsIn('sample.ts', text).map(({ specifier }) => specifier)).toEqual(['a', 'b', 'c', 'd', 'e', 'f', 'g']);
  expect(imports).toContainEqual({ file: 'cli/main.ts', specifier: '../core/errors.ts', onlyTypes: false });
});

test('every folder has a row', () => {
  expect(files.filter((file) => rowOf(file) === -1)).toEqual([]);
});

test('a folder imports only from itself and the rows below it', () => {
  const strays = imports.filter(({ file, specifier }) => {
    if (!specifier.startsWith('.')) return false;
    const target = posix.join(posix.dirname(file), specifier);
    return folderOf(target) !== folderOf(file) && rowOf(target) <= rowOf(file);
  });
  expect(strays).toEqual([]);
});

test('runtime/ imports no package', () => {
  const packages = imports.filter(({ specifier }) => !specifier.startsWith('.') && !isBuiltin(specifier));
  expect(packages.filter(({ file }) => folderOf(file) === 'runtime')).toEqual([]);
});

test('src/ imports no package that an install lacks', () => {
  const { dependencies } = JSON.parse(readFileSync(join(SRC, '../package.json'), 'utf8')) as { dependencies: object };
  const lacking = imports.filter(({ specifier, onlyTypes }) => {
    const name = /^(?:@[^/]+\/)?[^./][^/]*/.exec(specifier)?.[0];
    return name !== undefined && !onlyTypes && !isBuiltin(specifier) && !Object.hasOwn(dependencies, name);
  });
  expect(lacking).toEqual([]);
});

test('only process/ and runtime/ start processes', () => {
  const starters = imports.filter(
    ({ specifier, onlyTypes }) => !onlyTypes && /^(node:)?child_process$/.test(specifier),
  );
  expect(starters.filter(({ file }) => !['process', 'runtime'].includes(folderOf(file)))).toEqual([]);
});

/** A test file or one of its helpers: what its names stand for, and which files its imports lead to. */

import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { UserError } from '../../../core/errors.ts';
import { once } from '../../../core/once.ts';
import type { Source } from '../../../core/source.ts';
import { role } from '../files.ts';
import { dottedName, FUNCTIONS, isFunction, isString, keyName, unwrapped } from '../syntax/nodes.ts';
import { type Node, type NodeOf, type Parsed, parseSource } from '../syntax/parser.ts';
import { declaredNames } from '../syntax/scopes.ts';
import { compiledNodes } from '../syntax/tree.ts';

/** An import's `name` is `*` for the whole module. A local's `node` is its declarator, function or class. */
export type Binding =
  | { kind: 'import'; from: string; name: string }
  | { kind: 'parameter'; owner: Node }
  | { kind: 'local'; node: Node };

const SCOPES = new Set<string>([
  ...FUNCTIONS,
  'Program',
  'BlockStatement',
  'CatchClause',
  'ForStatement',
  'ForInStatement',
  'ForOfStatement',
]);
const ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '/index.ts', '/index.js'];
const USES_TEST_LIBRARY = /\bexpect\(|['"](?:vitest|chai|node:test|@jest\/globals|@testing-library\/\w+)['"]/;
const NAMES_HELPER = /(?:^|[/@#~_.-])(?:tests?|testing|spec|support|test-?utils?|test-?helpers?)(?:$|[/_.-])/i;

export class Module {
  readonly source: Source;
  readonly parsed: Parsed;
  /** Parents first. */
  readonly nodes: Node[];
  readonly #root: string;
  readonly #helpers: Map<string, Module | 'unknown' | undefined>;
  readonly #scopes = new Map<Node, Map<string, Binding>>();

  constructor(source: Source, root: string, helpers = new Map<string, Module | 'unknown' | undefined>()) {
    this.source = source;
    this.parsed = parseSource(source);
    this.nodes = compiledNodes(this.parsed.program);
    this.#root = root;
    this.#helpers = helpers;
  }

  textOf({ start, end }: Node): string {
    return this.source.text.slice(start, end);
  }

  /** `undefined` for a global. */
  bindingOf(name: string, at: Node): Binding | undefined {
    for (let scope: Node | null | undefined = at; scope; scope = scope.parent) {
      if (!SCOPES.has(scope.type)) continue;
      const holder = scope;
      const binding = once(this.#scopes, holder, () => new Map(bindingsIn(holder))).get(name);
      if (binding) return binding;
    }
    return undefined;
  }

  /** The module behind an import, if it serves the tests. `unknown` for one that seems to, and cannot be read. */
  helperAt(specifier: string): Module | 'unknown' | undefined {
    if (!specifier.startsWith('.')) {
      const isAlias = /^(?:[~#]|@\/|@?(?:tests?|spec)\b(?!ing))/.test(specifier);
      return isAlias && NAMES_HELPER.test(specifier) ? 'unknown' : undefined;
    }
    const path = posix.join(posix.dirname(this.source.file), specifier);
    return once(this.#helpers, path, () => this.#load(path));
  }

  #load(path: string): Module | 'unknown' | undefined {
    const file = [path, path.replace(/\.[cm]?jsx?$/, '')]
      .flatMap((stem) => ENDINGS.map((ending) => posix.normalize(stem + ending)))
      .find((one) => /\.[cm]?[jt]sx?$/.test(one) && isFile(join(this.#root, one)));
    if (file === undefined) return undefined;
    const text = readFileSync(join(this.#root, file), 'utf8').replace(/^\uFEFF/, '');
    const isHelper = role(file) === 'test' || NAMES_HELPER.test(file) || USES_TEST_LIBRARY.test(text);
    if (!isHelper || text.includes('import.meta.vitest')) return undefined;
    try {
      return new Module({ file, text }, this.#root, this.#helpers);
    } catch (error) {
      if (error instanceof UserError) return 'unknown';
      throw error;
    }
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function bindingsIn(scope: Node): [string, Binding][] {
  const parameters = (patterns: (Node | null)[]): [string, Binding][] =>
    patterns.flatMap(declaredNames).map((name) => [name, { kind: 'parameter', owner: scope }]);
  if (isFunction(scope)) return parameters(scope.params);
  switch (scope.type) {
    case 'Program':
    case 'BlockStatement':
      return (scope.body as Node[]).flatMap(bindingsBy);
    case 'CatchClause':
      return parameters([scope.param]);
    case 'ForStatement':
      return parameters([scope.init?.type === 'VariableDeclaration' ? scope.init : null]);
    case 'ForInStatement':
    case 'ForOfStatement':
      return parameters([scope.left.type === 'VariableDeclaration' ? scope.left : null]);
    default:
      return [];
  }
}

function bindingsBy(statement: Node): [string, Binding][] {
  switch (statement.type) {
    case 'ImportDeclaration':
      return statement.specifiers.map((one) => {
        const name = one.type === 'ImportSpecifier' ? keyName(one.imported) : '*';
        return [one.local.name, { kind: 'import', from: statement.source.value, name }];
      });
    case 'ExportNamedDeclaration':
      return statement.declaration ? bindingsBy(statement.declaration) : [];
    case 'VariableDeclaration':
      return statement.declarations.flatMap((node) => {
        const from = node.init && moduleLoadedBy(node.init);
        return declaredNames(node.id).map((local): [string, Binding] => [
          local,
          from ? { kind: 'import', from, name: keyFor(local, node) } : { kind: 'local', node },
        ]);
      });
    default:
      return declaredNames(statement).map((name) => [name, { kind: 'local', node: statement }]);
  }
}

/** For `require('x')`, `require('x').y` and `await import('x')`. */
export function moduleLoadedBy(expression: Node): string | undefined {
  const node = unwrapped(expression);
  if (node.type === 'AwaitExpression') return moduleLoadedBy(node.argument);
  if (node.type === 'MemberExpression') return moduleLoadedBy(node.object);
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && dottedName(node) === 'require';
  const specifier = isRequire ? node.arguments[0] : node.type === 'ImportExpression' ? node.source : undefined;
  return isString(specifier) ? specifier.value : undefined;
}

function keyFor(local: string, { id: pattern, init }: NodeOf<'VariableDeclarator'>): string {
  if (pattern.type !== 'ObjectPattern') return init?.type === 'MemberExpression' ? keyName(init.property) : '*';
  const property = pattern.properties.find((one) => one.type === 'Property' && dottedName(one.value) === local);
  return property?.type === 'Property' ? keyName(property.key) : '*';
}

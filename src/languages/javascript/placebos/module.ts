/** A test file or one of its helpers: what its names stand for, and which files its imports lead to. */

import { join } from 'node:path';
import { UserError } from '../../../core/errors.ts';
import { once } from '../../../core/once.ts';
import type { Source } from '../../../core/source.ts';
import { textOf } from '../../../project/source.ts';
import { role } from '../files.ts';
import { fileMeantBy } from '../resolve.ts';
import { loadedBy } from '../syntax/loads.ts';
import { dottedName, type FunctionNode, FUNCTIONS, isFunction, keyName, unwrapped } from '../syntax/nodes.ts';
import { type Node, type NodeOf, type Parsed, parseSource } from '../syntax/parser.ts';
import { declaredNames } from '../syntax/scopes.ts';
import { compiledNodes } from '../syntax/tree.ts';

/** An import's `name` is `*` for the whole module. `node` is the specifier, declarator, function or class. */
export type Binding =
  | { kind: 'import'; from: string; name: string; node: Node }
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
const ALIAS = /^(?:[~#]|@\/|@?(?:tests?|spec)\b(?!ing))/;
const USES_TEST_LIBRARY = /\bexpect\(|['"](?:vitest|chai|node:test|@jest\/globals|@testing-library\/\w+)['"]/;
const NAMES_HELPER = /(?:^|[/@#~_.-])(?:tests?|testing|spec|support|test-?utils?|test-?helpers?)(?:$|[/_.-])/i;

/** The files that one test file leads to, each read once. */
interface Library {
  root: string;
  modules: Map<string, Module | 'unknown'>;
}

export class Module {
  readonly source: Source;
  readonly parsed: Parsed;
  /** Parents first. */
  readonly nodes: Node[];
  readonly #library: Library;
  #assignedNames?: Set<string>;
  readonly #files = new Map<string, string | undefined>();
  readonly #helpers = new Map<string, Module | 'unknown' | undefined>();
  readonly #scopes = new Map<Node, Map<string, Binding>>();

  constructor(source: Source, library: Library) {
    this.source = source;
    this.parsed = parseSource(source);
    this.nodes = compiledNodes(this.parsed.program);
    this.#library = library;
  }

  /** Those on the left of any assignment, in whatever scope. */
  get assignedNames(): Set<string> {
    return (this.#assignedNames ??= new Set(
      this.nodes.flatMap((node) => (node.type === 'AssignmentExpression' ? declaredNames(node.left) : [])),
    ));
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

  /** The function of this file that an identifier stands for. */
  functionNamedBy(name: Node): FunctionNode | undefined {
    const binding = name.type === 'Identifier' ? this.bindingOf(name.name, name) : undefined;
    const node = binding?.kind === 'local' ? binding.node : undefined;
    const code = node?.type === 'VariableDeclarator' ? node.init : node;
    return isFunction(code) ? code : undefined;
  }

  /** The module behind an import, if it serves the tests. `unknown` for one that seems to, and cannot be read. */
  helperAt(specifier: string): Module | 'unknown' | undefined {
    return once(this.#helpers, specifier, () => {
      const file = this.#fileAt(specifier);
      if (file === undefined) return ALIAS.test(specifier) && NAMES_HELPER.test(specifier) ? 'unknown' : undefined;
      const text = textOf(join(this.#library.root, file));
      const isHelper = role(file) === 'test' || NAMES_HELPER.test(file) || USES_TEST_LIBRARY.test(text);
      return isHelper && !text.includes('import.meta.vitest') ? this.#load(file) : undefined;
    });
  }

  /** The module behind an import, if it is the project's and can be read. */
  moduleAt(specifier: string): Module | undefined {
    const file = this.#fileAt(specifier);
    const module = file === undefined ? undefined : this.#load(file);
    return module === 'unknown' ? undefined : module;
  }

  #fileAt(specifier: string): string | undefined {
    const file = once(this.#files, specifier, () => fileMeantBy(specifier, this.source.file, this.#library.root));
    return /\.[cm]?[jt]sx?$/.test(file ?? '') ? file : undefined;
  }

  #load(file: string): Module | 'unknown' {
    return once(this.#library.modules, file, () => {
      try {
        return new Module({ file, text: textOf(join(this.#library.root, file)) }, this.#library);
      } catch (error) {
        if (error instanceof UserError) return 'unknown';
        throw error;
      }
    });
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
        return [one.local.name, { kind: 'import', from: statement.source.value, name, node: one }];
      });
    case 'ExportNamedDeclaration':
      return statement.declaration ? bindingsBy(statement.declaration) : [];
    case 'VariableDeclaration':
      return statement.declarations.flatMap((node) => {
        const from = node.init && moduleLoadedBy(node.init);
        return declaredNames(node.id).map((local): [string, Binding] => [
          local,
          from ? { kind: 'import', from, name: keyFor(local, node), node } : { kind: 'local', node },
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
  return node.type === 'MemberExpression' ? moduleLoadedBy(node.object) : loadedBy(node);
}

function keyFor(local: string, { id: pattern, init }: NodeOf<'VariableDeclarator'>): string {
  if (pattern.type !== 'ObjectPattern') return init?.type === 'MemberExpression' ? keyName(init.property) : '*';
  const property = pattern.properties.find((one) => one.type === 'Property' && dottedName(one.value) === local);
  return property?.type === 'Property' ? keyName(property.key) : '*';
}

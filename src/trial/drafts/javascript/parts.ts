/** Splits a JavaScript or TypeScript test file into parts, and finds which of them need which. */

import { once } from '../../../core/once.ts';
import type { Span } from '../../../core/source.ts';
import { callbackOf, isHook, isSuite } from '../../../languages/javascript/placebos/declared.ts';
import { moduleLoadedBy } from '../../../languages/javascript/placebos/module.ts';
import { callIn, contains, dottedName, isFunction } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../../languages/javascript/syntax/scopes.ts';
import { type Part, startsLine } from '../reading.ts';
import { declaredAt, testCallsIn } from './declaring.ts';
import { callsIn, changesOwn, hasEffect } from './effects.ts';
import type { Call, Mention, TestFile } from './file.ts';

const JSX_FACTORY = /^(?:React|h|Fragment|jsx)$/;

export class Splitter {
  readonly parts: Part[] = [];
  readonly #file: TestFile;
  readonly #tests: Call[];
  readonly #owners = new Map<Node, number>();
  /** By name, the parts that declare it and the block in which each holds. */
  readonly #declarers = new Map<string, { at: number; scope: Node }[]>();
  /** Functions that declare tests when they are called. */
  readonly #factories = new Set<number>();

  /** The targets of those in hooks that go with their variable. */
  readonly #assignments = new Set<Node>();

  constructor(file: TestFile) {
    this.#file = file;
    this.#tests = testCallsIn(file);
    this.#addAll(file.parsed.program.body, undefined);
    for (const mention of file.mentions) this.#link(mention);
    const factories = [...this.#declarers].flatMap(([name, all]) => (JSX_FACTORY.test(name) ? all : []));
    for (const node of file.all)
      if (/^JSX(?:Element|Fragment)$/.test(node.type)) this.partAt(node)?.needs.push(...factories.map(({ at }) => at));
  }

  /** The innermost part that holds a node. */
  partAt(node: Node): Part | undefined {
    return this.parts[this.#indexAt(node)];
  }

  holdsTest(node: Node): boolean {
    return this.#tests.some((test) => contains(node, test));
  }

  #indexAt(inner: Node): number {
    let node: Node | null | undefined = inner;
    while (node && !this.#owners.has(node)) node = node.parent;
    return node ? this.#owners.get(node)! : -1;
  }

  #add(node: Node | Span, part: Pick<Part, 'role' | 'shape' | 'parent'>, names: string[] = [], scope?: Node): number {
    const at = this.parts.push({ start: node.start, end: node.end, needs: [], ...part }) - 1;
    if ('type' in node) this.#owners.set(node, at);
    for (const name of names) once(this.#declarers, name, () => []).push({ at, scope: scope! });
    return at;
  }

  #addAll(statements: Node[], parent: number | undefined): void {
    const { text } = this.#file.source;
    let guard: number | undefined;
    for (const statement of statements) {
      const part = this.parts[this.#addStatement(statement, parent)]!;
      // Without semicolons, the one that guards a line such as `;[1, 2].forEach(…)` ends the statement before.
      part.start = guard ?? part.start;
      guard = text[part.end - 1] === ';' && startsLine(text, part.end - 1) ? part.end - 1 : undefined;
      if (guard === undefined || guard === statement.start) continue;
      const comments = this.#file.parsed.comments.filter((one) => contains(statement, one));
      part.end = text.slice(0, guard).trimEnd().length;
      for (const { start, end } of comments.toReversed())
        if (end === part.end) part.end = text.slice(0, start).trimEnd().length;
    }
  }

  #addStatement(statement: Node, parent: number | undefined): number {
    const scope = statement.parent!;
    const add = (role: Part['role'], names: string[] = []): number =>
      this.#add(statement, { role, shape: 'statement', parent }, names, scope);
    const tests = this.#tests.filter((test) => contains(statement, test));
    const call = statement.type === 'ExpressionStatement' ? callIn(statement.expression) : undefined;
    const names = namesDeclaredBy(statement);
    if (tests.length > 0 || (call && isSuite(this.#file, call))) {
      const isLone =
        tests.length === 1 && (!call || call === tests[0] || /\.(?:forEach|map)$/.test(dottedName(call) ?? ''));
      const blocks = isLone ? [] : blocksIn(statement, tests);
      const isTest =
        tests.length > 0 &&
        (blocks.length === 0 || !tests.every((one) => blocks.some((block) => contains(block, one))));
      const at = add(isTest ? 'test' : 'spare', names);
      if (names.length > 0 && tests.every((test) => isInFunction(test, statement))) this.#factories.add(at);
      if (isTest) this.parts[at]!.test = declaredAt(this.#file, tests[0]!);
      else for (const block of blocks) this.#addAll(block.body, at);
      return at;
    }
    if (statement.type === 'ImportDeclaration') {
      if (statement.specifiers.length === 0) return add('fixed');
      return this.#addSpecifiers(statement, add('spare'));
    }
    if (statement.type === 'VariableDeclaration' && !statement.declare) {
      const effect = statement.declarations.some(
        ({ init }) => init && (hasEffect(init) || changesOwn(this.#file, init)),
      );
      return this.#addVariables(statement, add(effect ? 'fixed' : 'spare'), effect);
    }
    const isDeclaration =
      names.length > 0 && !statement.type.startsWith('Export') && !Reflect.get(statement, 'declare');
    const at = add(isDeclaration ? 'spare' : 'fixed', names);
    if (call && isHook(this.#file, call)) this.#addAssignments(call, at);
    return at;
  }

  /** A hook stays, but not the variable that it sets for tests that are gone. What it calls, it still calls. */
  #addAssignments(hook: Call, parent: number): void {
    const body = callbackOf(hook)?.body;
    for (const statement of body?.type === 'BlockStatement' ? body.body : []) {
      const node = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
      if (node?.type !== 'AssignmentExpression' || node.operator !== '=' || node.left.type !== 'Identifier') continue;
      if (this.#file.bindingOf(node.left.name, node)?.kind !== 'local') continue;
      const isCall = callIn(node.right) !== undefined || node.right.type === 'NewExpression';
      if (isCall ? !/^\w/.test(this.#file.textOf(node.right)) : callsIn(node.right).length > 0) continue;
      const span = { start: statement.start, end: isCall ? node.right.start : statement.end };
      const at = this.#add(span, { role: 'used', shape: isCall ? 'prefix' : 'statement', parent });
      this.#owners.set(isCall ? node.left : statement, at);
      this.#assignments.add(node.left);
    }
  }

  #addSpecifiers({ specifiers, parent: scope, source }: NodeOf<'ImportDeclaration'>, at: number): number {
    const { text } = this.#file.source;
    let parent = at;
    for (const [nth, one] of specifiers.entries()) {
      if (one.type === 'ImportSpecifier' && specifiers[nth - 1]?.type === 'ImportDefaultSpecifier') {
        const braces = { start: text.lastIndexOf('{', one.start), end: text.lastIndexOf('}', source.start) + 1 };
        parent = this.#add(braces, { role: 'spare', shape: 'item', parent });
      }
      this.#add(one, { role: 'spare', shape: 'item', parent }, [one.local.name], scope);
    }
    return at;
  }

  #addVariables(statement: NodeOf<'VariableDeclaration'>, at: number, isEffect: boolean): number {
    const scope = statement.parent!;
    for (const declarator of statement.declarations) {
      const { id, init } = declarator;
      if (isEffect) {
        // The mock stays, and only its name goes.
        const isPlain =
          statement.declarations.length === 1 &&
          init &&
          callIn(init) &&
          startsLine(this.#file.source.text, statement.start);
        if (!isPlain || /^[([`]/.test(this.#file.textOf(init))) continue;
        const name = { start: statement.start, end: init.start };
        this.#owners.set(id, this.#add(name, { role: 'spare', shape: 'prefix', parent: at }, declaredNames(id), scope));
        continue;
      }
      const role = init && !moduleLoadedBy(init) && callsIn(init).length > 0 ? 'used' : 'spare';
      const isList = id.type === 'ObjectPattern' && id.properties.every(({ type }) => type === 'Property');
      const own = this.#add(declarator, { role, shape: 'item', parent: at }, isList ? [] : declaredNames(id), scope);
      if (role === 'used') this.parts[at]!.role = role;
      for (const one of isList ? id.properties : [])
        this.#add(one, { role, shape: 'item', parent: own }, declaredNames(one.value ?? null), scope);
    }
    return at;
  }

  #link(mention: Mention): void {
    const from = this.#indexAt(mention);
    const binding = this.#file.bindingOf(mention.name, mention);
    const holder = binding && (binding.kind === 'parameter' ? binding.owner : blockAround(binding.node));
    for (const { at, scope } of this.#declarers.get(mention.name) ?? []) {
      if (at === from || !contains(scope, mention) || (holder && !contains(holder, scope))) continue;
      const user = this.parts[from]!;
      user.needs.push(at);
      if (this.#assignments.has(mention)) this.parts[at]!.needs.push(from);
      if (!this.#factories.has(at) || user.test || contains(this.parts[at]!, user)) continue;
      // The calls of a function that declares tests stay and go with those tests.
      user.role = 'spare';
      this.parts[at]!.needs.push(from);
    }
  }
}

export function namesDeclaredBy(statement: Node): string[] {
  if (statement.type === 'ExportNamedDeclaration' && statement.declaration)
    return namesDeclaredBy(statement.declaration);
  const isTyping = /^TS(?:TypeAliasDeclaration|InterfaceDeclaration|DeclareFunction|ImportEqualsDeclaration)$/.test(
    statement.type,
  );
  return declaredNames(isTyping && 'id' in statement ? (statement.id ?? null) : statement);
}

/** The outermost blocks that hold these tests, or else the body of an empty suite. */
function blocksIn(statement: Node, tests: Call[]): NodeOf<'BlockStatement'>[] {
  const enters = (_: Node, key: string, parent: Node): boolean =>
    parent.type !== 'BlockStatement' &&
    !tests.some((test) => test === parent) &&
    (tests.length > 0 || key !== 'callee');
  return descendants(statement, enters)
    .filter((node) => node.type === 'BlockStatement')
    .filter((block) => tests.length === 0 || tests.some((test) => contains(block, test)));
}

function isInFunction(inner: Node, outer: Node): boolean {
  for (let node = inner; node !== outer.parent; node = node.parent!) if (isFunction(node)) return true;
  return false;
}

function blockAround(declaration: Node): Node {
  let node = declaration.parent!;
  while (node.type !== 'BlockStatement' && node.type !== 'Program') node = node.parent!;
  return node;
}

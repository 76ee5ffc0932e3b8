/** Walks a test file as its runner would, and cuts out each call of the project's code that it passes. */

import { evenSample } from '../../../core/sample.ts';
import type { Import } from '../../../core/witness.ts';
import { importsBy, importsIn } from '../../../languages/javascript/syntax/loads.ts';
import { dottedName, type FunctionNode, isFunction, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { exportsOf } from './exports.ts';
import { type Binding, objectNode, partOf, resolved, rowsOf, Scope, tick, type Value } from './scope.ts';
import { type Effect, type Slice, sliceOf } from './slice.ts';
import type { Standing } from './specifiers.ts';
import { MOST_ROWS, tableOf } from './tables.ts';
import type { Source } from './translator.ts';

const MOST_SLICES = 1500;
const DEEPEST_HELPER = 4;
const HOOK = /(?:^|\.)(?:before(?:Each|All)?|setup|suiteSetup)$/;
const AFTER = /(?:^|\.)(?:after(?:Each|All)?|teardown|suiteTeardown)$|^(?:vi|jest)\./;

export interface TestFile extends Source {
  text: string;
  program: NodeOf<'Program'>;
  standingOf(specifier: string): Standing;
  /** For a helper: the specifier as the test file would write it. */
  rebased(specifier: string): string;
  helperAt(specifier: string): TestFile | undefined;
}

export interface Walked {
  slices: Slice[];
  /** All that it imports of the project's own code. */
  imports: Import[];
}

interface Place {
  scope: Scope;
  /** What has run before, in order. */
  trail: Effect[];
  helpers: number;
}

export function walkTests(file: TestFile): Walked {
  const walker = new Walker(file, 0);
  walker.walk();
  return walker;
}

class Walker implements Walked {
  readonly slices: Slice[] = [];
  readonly imports: Import[] = [];
  readonly #file: TestFile;
  readonly #depth: number;
  #attempts = 0;

  /** `depth` counts the imports that led to a helper. */
  constructor(file: TestFile, depth: number) {
    this.#file = file;
    this.#depth = depth;
  }

  walk(): Scope {
    const { program, text } = this.#file;
    const scope = new Scope(text);
    // It gives each node its parent.
    descendants(program);
    this.block(program.body, { scope, trail: [], helpers: 0 });
    return scope;
  }

  block(statements: Node[], place: Place): void {
    const { scope } = place;
    for (const statement of statements) {
      const node = statement.type === 'ExportNamedDeclaration' ? (statement.declaration ?? statement) : statement;
      if (/^(?:Function|Class)Declaration$/.test(node.type) && 'id' in node) scope.bind(node.id!, { node, scope });
    }
    for (const node of statements) this.#statement(node, place);
  }

  #statement(node: Node, place: Place): void {
    const { scope } = place;
    switch (node.type) {
      case 'ImportDeclaration':
        return importsIn(node).forEach((imported) => this.#import(scope, imported));
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) this.#assign(id, init, place);
        return;
      case 'ExpressionStatement':
        return this.#run(node.expression, place);
      case 'BlockStatement':
        return this.block(node.body, place);
      case 'ForOfStatement':
        this.#search(node.right, place);
        for (const row of evenSample(rowsOf({ node: node.right, scope }) ?? [undefined], MOST_ROWS)) {
          const pattern = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]!.id : node.left;
          this.#statement(node.body, { ...place, scope: scope.within([pattern], [row]) });
        }
        return;
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
        return;
      default:
        for (const child of descendants(node, (_child, _key, parent) => parent === node).slice(1)) {
          if (/Statement$|Declaration$|^CatchClause$|^SwitchCase$/.test(child.type)) this.#statement(child, place);
          else if (!child.type.startsWith('TS') || child.type.endsWith('Expression')) this.#search(child, place);
        }
    }
  }

  #import(scope: Scope, imported: Import): void {
    const standing = this.#file.standingOf(imported.from);
    if (!standing) return scope.set(imported.local, { value: this.#helped(imported) });
    if (imported.name.startsWith('_')) return scope.set(imported.local);
    const own = { ...imported, from: this.#file.rebased(imported.from) };
    scope.set(imported.local, { import: own, isOwn: standing === 'own' });
    if (standing === 'own') this.imports.push(own);
  }

  /** What a file of helpers or fixtures exports is written in its place. */
  #helped({ from, name, isRequired }: Import): Value | undefined {
    const helper = this.#depth < 2 ? this.#file.helperAt(from) : undefined;
    if (!helper) return undefined;
    const scope = new Walker(helper, this.#depth + 1).walk();
    const exported = exportsOf(helper);
    const whole = exported.get('default');
    if (whole && (isRequired || name === 'default')) {
      return /^(?:\*|default)$/.test(name) ? { node: whole, scope } : partOf({ node: whole, scope }, name);
    }
    const all = { node: objectNode([...exported], helper.program), scope };
    return /^(?:\*|default)$/.test(name) ? all : partOf(all, name);
  }

  #assign(pattern: Node, init: Node | null, place: Place): void {
    const { scope } = place;
    const imports = init && importsBy(pattern, init);
    if (imports) return imports.forEach((imported) => this.#import(scope, imported));
    if (init && !isFunction(unwrapped(init))) this.#search(init, place);
    // What it names is looked up later, by when its own name has a new meaning.
    const before = scope.within();
    const old = pattern.type === 'Identifier' ? scope.get(pattern.name) : undefined;
    if (old?.value && init && mentions(init, old.name)) before.adopt(old);
    scope.bind(pattern, init ? (this.#built(init, place) ?? { node: init, scope: before }) : undefined);
  }

  /** What a helper returns, once its statements have run. */
  #built(init: Node, place: Place): Value | undefined {
    const call = unwrapped(init.type === 'AwaitExpression' ? init.argument : init);
    const helper = call.type === 'CallExpression' ? this.#helperOf(call, place) : undefined;
    const body = helper?.node.body;
    const last = body?.type === 'BlockStatement' ? body.body.at(-1) : undefined;
    if (!helper || last?.type !== 'ReturnStatement' || !last.argument) return undefined;
    this.block((body as NodeOf<'BlockStatement'>).body.slice(0, -1), helper.place);
    return { node: last.argument, scope: helper.place.scope };
  }

  #run(expression: Node, place: Place): void {
    const { scope, trail } = place;
    const node = unwrapped(expression);
    if (node.type === 'AssignmentExpression' && node.operator === '=' && node.left.type !== 'MemberExpression') {
      return this.#assign(node.left, node.right, place);
    }
    this.#search(node, place);
    const call = unwrapped(node.type === 'AwaitExpression' ? node.argument : node);
    const target =
      call.type === 'AssignmentExpression' ? call.left : call.type === 'UnaryExpression' ? call.argument : call;
    const root = rootOf(target, scope);
    if (!root || (!root.isOwn && !root.value) || (root.value && isFunction(root.value.node))) return;
    const handed =
      root.isOwn && call.type === 'CallExpression' ? call.arguments.map((one) => variableOf(one, scope)) : [];
    const changes = new Set(
      [root, ...handed].flatMap((binding) => (binding?.value && mayChange(binding.value) ? binding : [])),
    );
    if (changes.size === 0) return;
    trail.push({ node, scope: scope.within(), changes, order: tick() });
    for (const { name } of changes) this.#cut({ type: 'Identifier', name, parent: expression.parent } as Node, place);
  }

  /** Looks through an expression for calls, and enters the callbacks of the runner and the file's own helpers. */
  #search(root: Node, place: Place): void {
    const node = unwrapped(root);
    if (isFunction(node)) return this.#enter(node, { ...place, trail: [...place.trail] });
    if (node.type === 'CallExpression' && this.#follow(node, place)) return;
    const isCallee = node.parent?.type === 'CallExpression' && node.parent.callee === node;
    const isInner =
      node.parent?.type === 'MemberExpression' && node.type !== 'CallExpression' && node.type !== 'NewExpression';
    const isWanted = /^(?:Call|New|Member)Expression$/.test(node.type) && !isCallee && !isInner;
    const isCut = isWanted && this.#cut(node, place);
    for (const child of descendants(node, (_child, _key, parent) => parent === node).slice(1)) {
      if (!(isCut && isFunction(child)) && !/^TS(?!.*Expression$)/.test(child.type)) this.#search(child, place);
    }
    if (isCut) this.#noteUse(node, place);
  }

  /** Returns whether it has dealt with the call. */
  #follow(call: NodeOf<'CallExpression'>, place: Place): boolean {
    const { scope } = place;
    const name = dottedName(call.callee) ?? '';
    if (AFTER.test(name)) return true;
    const helper = this.#helperOf(call, place);
    if (helper) this.#enter(helper.node, helper.place, true);
    const callback = call.arguments.findLast(isFunction);
    if (!callback || helper) return false;
    if (HOOK.test(name) && callback.body?.type === 'BlockStatement')
      return (this.block(callback.body.body, place), true);

    const table = tableOf(call.callee, scope);
    for (const args of table ?? []) {
      const trail = call.callee.type === 'MemberExpression' ? place.trail : [...place.trail];
      this.#enter(callback, { ...place, trail, scope: scope.within(callback.params, args) }, true);
    }
    return table !== undefined;
  }

  #helperOf(call: NodeOf<'CallExpression'>, place: Place): { node: FunctionNode; place: Place } | undefined {
    const { node, scope, access } = resolved({ node: call.callee, scope: place.scope });
    if (!isFunction(node) || access || place.helpers >= DEEPEST_HELPER) return undefined;
    const args = call.arguments.map((argument) => ({ node: argument, scope: place.scope }));
    return { node, place: { ...place, scope: scope.within(node.params, args), helpers: place.helpers + 1 } };
  }

  #enter({ params, body }: FunctionNode, place: Place, isBound = false): void {
    const inner = isBound ? place : { ...place, scope: place.scope.within(params) };
    if (body?.type === 'BlockStatement') this.block(body.body, inner);
    else if (body) this.#search(body, inner);
  }

  #cut(node: Node, { scope, trail }: Place): boolean {
    const root = rootOf(node, scope);
    if ((root && !root.import && !root.value) || this.#attempts++ > 8 * MOST_SLICES) return false;
    const isWanted = this.#depth === 0 && this.slices.length < MOST_SLICES;
    const slice = isWanted && sliceOf({ node, scope }, trail, this.#file);
    if (!slice) return false;
    this.slices.push(slice);
    // An earlier statement on the same object is often just another check.
    const bare = slice.setup.length > 0 && trail.length > 0 && sliceOf({ node, scope }, [], this.#file);
    if (bare) this.slices.push(bare);
    return true;
  }

  /** A method of an object that the test made may change it, even inside an assertion. */
  #noteUse(node: Node, { scope, trail }: Place): void {
    if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return;
    const receiver = variableOf(node.callee.object, scope);
    const isStatement = /^(?:ExpressionStatement|AwaitExpression)$/.test(node.parent!.type);
    if (receiver?.value?.node.type !== 'NewExpression' || isStatement) return;
    trail.push({ node, scope, changes: new Set([receiver]), order: tick() });
    this.#cut(node.callee.object, { scope, trail, helpers: 0 });
  }
}

function mayChange(value: Value): boolean {
  const { node, access } = resolved(value);
  return access !== undefined || !/Literal$|^UnaryExpression$|Function/.test(node.type);
}

function rootOf(expression: Node, scope: Scope): Binding | undefined {
  const node = unwrapped(expression);
  if (node.type === 'MemberExpression') return rootOf(node.object, scope);
  if (node.type === 'CallExpression' || node.type === 'NewExpression') return rootOf(node.callee, scope);
  return variableOf(node, scope);
}

/** Through a parameter, to the variable that was passed. */
function variableOf(node: Node, scope: Scope, depth = 0): Binding | undefined {
  const binding = node.type === 'Identifier' ? scope.get(node.name) : undefined;
  const { value } = binding ?? {};
  return (value && !value.access && depth < 9 && variableOf(value.node, value.scope, depth + 1)) || binding;
}

function mentions(node: Node, name: string): boolean {
  return descendants(node).some((one) => one.type === 'Identifier' && one.name === name);
}

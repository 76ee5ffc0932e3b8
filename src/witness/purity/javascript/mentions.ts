/** Lists what a piece of JavaScript names from outside itself, and notices the ways round naming. */

import { requiredBy } from '../../../languages/javascript/syntax/loads.ts';
import { isFunction, isString, keyName, unwrapped, wrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import { shadowsIn } from '../../../languages/javascript/syntax/scopes.ts';
import { runs } from '../../../languages/javascript/syntax/tree.ts';
import { type Code, type Mention, SELF } from '../facts.ts';

/** JSX calls what the compiler's settings choose. */
const ESCAPES = /^(?:WithStatement|ImportExpression|JSXElement|JSXFragment)$/;
/** The first leads from any value to `Function`, and the others to the functions on the stack. */
const ESCAPING_KEYS = new Set(['constructor', 'caller', 'prepareStackTrace']);
const HARMLESS_META = /^(?:url|dirname|filename|env)$/;
const MUTATORS = /^(?:push|unshift|splice|add|set)$/;

export class Mentions {
  readonly #isLocal: (at: Node, name: string) => boolean;

  constructor(program: Node) {
    this.#isLocal = shadowsIn(descendants(program, runs), { has: () => true }, program);
  }

  in(root: Node): Code {
    const nodes = descendants(root, runs);
    const found = new Map<string, Mention>();
    for (const node of nodes) {
      const mention = this.#startingAt(node);
      if (mention) found.set(JSON.stringify(mention), mention);
    }
    return { mentions: [...found.values()], escapes: nodes.some(escapes) };
  }

  /** What the whole expression names, if it is no more than a name or a `require` and its members. */
  of(expression: Node): Mention | undefined {
    const node = unwrapped(expression);
    if (node.type !== 'MemberExpression') return this.#head(node);
    const [owner, key] = [this.of(node.object), keyOf(node)];
    return owner && key !== undefined && !ESCAPING_KEYS.has(key) ? extended(owner, key) : undefined;
  }

  /** The module's own names that this code assigns to, or adds something to. */
  writtenIn(root: Node): string[] {
    return descendants(root, runs).flatMap((node) => {
      const callee = node.type === 'CallExpression' ? unwrapped(node.callee) : undefined;
      const adds = callee?.type === 'MemberExpression' && MUTATORS.test(keyOf(callee) ?? '');
      const target = node.type === 'AssignmentExpression' ? node.left : adds ? callee : undefined;
      const names = target ? descendants(target, (_child, key) => key !== 'property' && key !== 'key') : [];
      return names.flatMap((name) => (name.type === 'Identifier' && !this.#isLocal(name, name.name) ? name.name : []));
    });
  }

  #startingAt(node: Node): Mention | undefined {
    // A plain function may be called as a method of the module that exports it.
    if (node.type === 'ThisExpression') return isInMethod(node) ? undefined : { from: SELF, path: [] };
    let mention = this.#head(node);
    if (!mention || isOnlyTested(node)) return undefined;
    if (node.type === 'Identifier' && this.#required(node.parent!) !== undefined) return undefined;
    for (let at = wrapped(node); at.parent?.type === 'MemberExpression' && at.parent.object === at;) {
      const key = keyOf(at.parent);
      if (key === undefined) break;
      mention = extended(mention, key);
      at = wrapped(at.parent);
    }
    return mention;
  }

  #head(node: Node): Mention | undefined {
    const from = this.#required(node);
    if (from !== undefined) return { from, path: [] };
    if (node.type !== 'Identifier' || node.parent?.type === 'MetaProperty') return undefined;
    if (this.#isLocal(node, node.name) || (node.name === 'arguments' && ownerOf(node))) return undefined;
    return node.name === 'exports' ? { from: SELF, path: [] } : { path: [node.name] };
  }

  #required(node: Node): string | undefined {
    const specifier = requiredBy(node);
    return specifier === undefined || specifier === SELF || this.#isLocal(node, 'require') ? undefined : specifier;
  }
}

export function extended({ from, path }: Mention, key: string): Mention {
  const isExports = from === undefined && path.join('.') === 'module' && key === 'exports';
  return isExports ? { from: SELF, path: [] } : { from, path: [...path, key] };
}

/** The name of a member or a property, when the text gives it. */
export function keyOf(node: Node): string | undefined {
  const key = node.type === 'MemberExpression' ? node.property : node.type === 'Property' ? node.key : undefined;
  if (!key || ('computed' in node && node.computed && !isString(key))) return undefined;
  return keyName(key);
}

function escapes(node: Node): boolean {
  if (ESCAPES.test(node.type)) return true;
  const holder = wrapped(node).parent;
  if (node.type === 'MetaProperty') return node.meta.name === 'import' && !HARMLESS_META.test(keyOf(holder!) ?? '');
  // As in `Reflect.get(f, 'constructor')`.
  if (isString(node))
    return ESCAPING_KEYS.has(node.value) && !/^(?:Binary|Array|Member)Expression$|^SwitchCase$/.test(holder!.type);
  const isRead = node.type === 'MemberExpression' || (node.type === 'Property' && holder?.type === 'ObjectPattern');
  if (!isRead || !ESCAPING_KEYS.has(keyOf(node) ?? '')) return false;
  if (node.type !== 'MemberExpression' || keyOf(node) !== 'constructor') return true;
  const isOwnClass = unwrapped(node.object).type === 'ThisExpression' && isInMethod(node, false);
  const isSet = holder?.type === 'AssignmentExpression' && holder.left === node && holder.operator === '=';
  return !(
    isOwnClass ||
    isSet ||
    holder?.type === 'BinaryExpression' ||
    isOnlyTested(node) ||
    keyOf(holder!) === 'name'
  );
}

function isOnlyTested(node: Node): boolean {
  const holder = wrapped(node).parent;
  if (holder?.type === 'UnaryExpression') return holder.operator === 'typeof' && node.type !== 'CallExpression';
  const isFunctionTest = node.type === 'Identifier' && node.name === 'Function' && holder?.type === 'BinaryExpression';
  return isFunctionTest && holder.operator === 'instanceof';
}

/** What gives `this` and `arguments` their meaning at a node. */
function ownerOf({ parent }: Node): Node | undefined {
  if (!parent) return undefined;
  const isOwner = isFunction(parent) ? parent.type !== 'ArrowFunctionExpression' : parent.parent?.type === 'ClassBody';
  return isOwner ? parent : ownerOf(parent);
}

function isInMethod(node: Node, mayBeStatic = true): boolean {
  const owner = ownerOf(node);
  const member = isFunction(owner) ? owner.parent : owner;
  if (member?.parent?.type !== 'ClassBody') return false;
  return mayBeStatic || ('static' in member && !member.static);
}

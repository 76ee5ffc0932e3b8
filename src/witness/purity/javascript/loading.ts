/** Tells the parts of a module's top level that only store things from those that run code. */

import { isFunction, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { type Facts, type Mention, SELF } from '../facts.ts';
import type { Mentions } from './mentions.ts';

export class Loading {
  readonly #facts: Facts;
  readonly #mentions: Mentions;

  constructor(facts: Facts, mentions: Mentions) {
    this.#facts = facts;
    this.#mentions = mentions;
  }

  run(node: Node): void {
    this.#facts.runs.push(this.#mentions.in(node));
  }

  /** A member may be a getter. */
  read(via: Mention): void {
    if (via.from) this.#facts.imports.push(via.from);
    const isPlain = via.path.length <= (via.from === undefined ? 1 : 0);
    if (!isPlain) this.#facts.gates.push({ use: 'read', via, code: { mentions: [via], escapes: false } });
  }

  evaluate(expression: Node | null | undefined): void {
    const node = expression && unwrapped(expression);
    if (!node || isStored(node)) return;
    const named = this.#mentions.of(node);
    if (named) this.read(named);
    else if (node.type === 'ArrayExpression') for (const element of node.elements) this.evaluate(element);
    else if (node.type === 'ObjectExpression') for (const property of node.properties) this.evaluate(property);
    else if (node.type === 'Property' && !node.computed) this.evaluate(node.value);
    else if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') this.#define(node);
    else if (node.type === 'CallExpression' || node.type === 'NewExpression') this.#call(node);
    else this.run(node);
  }

  #define(node: NodeOf<'ClassDeclaration' | 'ClassExpression'>): void {
    const { body } = node.body;
    const runsOwnCode = body.some(
      (member) =>
        member.type === 'StaticBlock' ||
        ('value' in member && member.static && member.value && !isStored(member.value)),
    );
    if (runsOwnCode || descendants(node).some(({ type }) => type === 'Decorator')) return this.run(node);
    this.evaluate(node.superClass);
    for (const member of body) if ('computed' in member && member.computed) this.run(member.key);
  }

  #call(node: NodeOf<'CallExpression' | 'NewExpression'>): void {
    const via = this.#mentions.of(node.callee);
    if (!via || via.from === SELF) return this.run(node);
    this.#facts.gates.push({ use: 'call', via, code: this.#mentions.in(node) });
    for (const argument of node.arguments) {
      if (via.path.at(-1) === 'promisify') this.evaluate(argument);
      else this.run(argument);
    }
  }
}

function isStored(node: Node): boolean {
  return node.type === 'Literal' || isFunction(node);
}

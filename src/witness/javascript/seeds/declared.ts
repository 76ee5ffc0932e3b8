/** Makes calls from declared types alone, for the exported functions and classes that hold survivors. */

import type { Span } from '../../../core/source.ts';
import type { Import } from '../../../core/witness.ts';
import { contains, isFunction, keyName } from '../../../languages/javascript/syntax/nodes.ts';
import { type Node, type NodeOf, tryParse } from '../../../languages/javascript/syntax/parser.ts';
import { code, type Term } from '../../terms.ts';
import type { Invocation } from './crossing.ts';
import type { Declarations, Module } from './declarations.ts';
import { exportsOf } from './exports.ts';
import { argumentsFor } from './shapes.ts';
import type { Slice } from './slice.ts';
import { parametersOf } from './types.ts';

const MOST_METHODS = 24;

export interface Derived {
  slices: Slice[];
  /** By class: calls of its public methods, each from its dot. */
  tails: [string, Term][];
}

/** `imports` are those of a test that lead to the module. */
export function derive(module: Module, spans: Span[], imports: Import[], declarations: Declarations): Derived {
  const derived: Derived = { slices: [], tails: [] };
  const exported = exportsOf(module);
  const argumentsOf = (node: Node | undefined): Term | undefined =>
    argumentsFor(node ? parametersOf({ module, node }, declarations) : [], []);
  const enums = [...exported].flatMap(([name, node]) =>
    node.type === 'TSEnumDeclaration' && imports[0] ? { ...imports[0], name, local: name } : [],
  );

  for (const [name, node] of exported) {
    const way = wayTo(name, imports);
    if (!way || name.startsWith('_') || !spans.some((span) => contains(node, span))) continue;
    const add = (expression: Term, ...setup: Term[]): number =>
      derived.slices.push({ imports: [way.import, ...enums], setup, expression });
    const call = (text: string, args: Term): Invocation => ({ ...code(code(text), '(', args, ')'), callee: name });
    if (isFunction(node)) {
      const args = argumentsOf(node);
      if (args) add(call(way.text, args));
    }
    if (node.type !== 'ClassDeclaration' && node.type !== 'ClassExpression') continue;
    const methods = node.body.body.filter(
      (member): member is NodeOf<'MethodDefinition'> => member.type === 'MethodDefinition',
    );
    const constructor = methods.find(({ kind }) => kind === 'constructor');
    const args = node.abstract || isHidden(constructor) ? undefined : argumentsOf(constructor?.value);
    const instance = args && call(`new ${way.text}`, args);
    if (instance) add(instance);
    const offered = methods.filter((one) => one.kind === 'method' && !isHidden(one)).slice(0, MOST_METHODS);
    const observers = offered.flatMap((one) =>
      one.static || one.value.params.length > 0 ? [] : `.${keyName(one.key)}()`,
    );
    for (const method of offered) {
      const own = argumentsOf(method.value);
      const tail = own && code(`.${keyName(method.key)}(`, own, ')');
      if (!tail) continue;
      if (!method.static) derived.tails.push([name, tail]);
      if (!spans.some((span) => contains(method, span))) continue;
      if (method.static) add(code(way.text, tail));
      else if (instance) {
        const variable = variableFor(way.text);
        const setup = [code(`const ${variable} = `, instance), code(variable, tail)];
        add(code(instance, tail));
        for (const observer of ['', ...observers]) add(code(variable, observer), ...setup);
      }
    }
  }
  return derived;
}

function variableFor(className: string): string {
  const name = className.replace(/^(?:.*\.)?(.)/, (_, letter: string) => letter.toLowerCase());
  const isFree = !className.startsWith(name) && tryParse(`const ${name} = 1`, { lang: 'ts', sourceType: 'module' });
  return isFree ? name : 'instance';
}

function wayTo(name: string, imports: Import[]): { import: Import; text: string } | undefined {
  const own = imports.find((one) => one.name === name || (name === 'default' && one.name === '*' && one.isRequired));
  if (own) return { import: own, text: own.local };
  const whole = imports.find((one) => one.name === '*');
  if (whole) return { import: whole, text: `${whole.local}.${name}` };
  return imports[0] && name !== 'default' ? { import: { ...imports[0], name, local: name }, text: name } : undefined;
}

function isHidden(member: NodeOf<'MethodDefinition'> | undefined): boolean {
  if (!member) return false;
  return member.computed || /^[_#]/.test(keyName(member.key)) || (member.accessibility ?? 'public') !== 'public';
}

/** What a file declares and does at its top, for another file that is to take in its tests. */

import { once } from '../../../core/once.ts';
import { declaredBy, isSuite } from '../../../languages/javascript/placebos/declared.ts';
import { moduleLoadedBy } from '../../../languages/javascript/placebos/module.ts';
import {
  callIn,
  dottedName,
  isDirective,
  isFunction,
  keyName,
  unwrapped,
} from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node } from '../../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../../languages/javascript/syntax/scopes.ts';
import { type Change, insertion, type Name } from '../reading.ts';
import { numberingOf, titleOf } from './declaring.ts';
import { hasEffect } from './effects.ts';
import type { Mention, TestFile } from './file.ts';
import { namesDeclaredBy, type Splitter } from './parts.ts';

const HOISTED = /^(?:vi|vitest|jest)\.(?:mock|unmock|enableAutomock|disableAutomock)$/;
const GIVES_GLOBALS = /^(?:vitest|@jest\/globals|mocha)$/;

/** Adds to the parts what joining asks of them. Gives the names that the file uses and does not declare. */
export function noteSharing(file: TestFile, splitter: Splitter): string[] {
  const { program } = file.parsed;
  const mentions = new Map<string, Mention[]>();
  for (const mention of file.mentions) {
    const { name } = mention;
    if (file.bindingOf(name, mention) === file.bindingOf(name, program)) once(mentions, name, () => []).push(mention);
  }
  const outside = new Set(mentions.keys());
  const declare = (node: Node, names: string[], facts: Partial<Name> = {}): void => {
    for (const name of names) {
      const numbering = (mentions.get(name) ?? []).map((mention) => numberingAt(mention));
      (splitter.partAt(node)!.declares ??= []).push({ name, suffix: '#', numbering, ...facts });
      outside.delete(name);
    }
  };

  for (const statement of program.body) {
    const part = splitter.partAt(statement)!;
    if (isDirective(statement)) part.kind = 'frame';
    if (isLoading(statement)) part.kind = 'import';
    if (statement.type === 'ImportDeclaration') {
      const [from, isOfTypes] = [statement.source.value, statement.importKind === 'type'];
      for (const one of statement.specifiers) {
        const isNamed = one.type === 'ImportSpecifier';
        const isType = isOfTypes || (isNamed && one.importKind === 'type');
        const meaning = JSON.stringify([from, isNamed ? keyName(one.imported) : one.type, isType]);
        const isAlsoGlobal = isNamed && GIVES_GLOBALS.test(from) && keyName(one.imported) === one.local.name && !isType;
        declare(one, [one.local.name], { meaning, isAlsoGlobal });
        if (isNamed) splitter.partAt(one)!.list = JSON.stringify([from, isOfTypes]);
      }
    } else if (statement.type === 'VariableDeclaration') {
      for (const { id, init } of statement.declarations) {
        const value = init && unwrapped(init);
        const isStateless =
          value &&
          (part.kind === 'import' || (statement.kind === 'const' && (isFunction(value) || value.type === 'Literal')));
        const source = isStateless
          ? file.textOf(value).replaceAll(part.kind ? '"' : '\r', part.kind ? "'" : '')
          : undefined;
        for (const one of id.type === 'ObjectPattern' ? id.properties : [id]) {
          const meaning = source && (one === id ? source : `${file.textOf(one)} of ${source}`);
          declare(one, declaredNames(one.type === 'Property' ? one.value : one), { meaning });
          if (part.kind && one !== id && splitter.partAt(one) !== splitter.partAt(id))
            splitter.partAt(one)!.list = source;
        }
      }
    } else {
      const isStateless =
        part.role === 'spare' && statement.type !== 'ClassDeclaration' && !splitter.holdsTest(statement);
      declare(statement, namesDeclaredBy(statement), {
        meaning: isStateless ? file.textOf(statement).replaceAll('\r', '') : undefined,
      });
      const call = statement.type === 'ExpressionStatement' ? callIn(statement.expression) : undefined;
      const title = call && isSuite(file, call) ? unwrapped(call.arguments[0]!) : undefined;
      if (title)
        part.declares = [{ name: titleOf(file, title), isTitle: true, suffix: ' (#)', numbering: numberingOf(title) }];
    }
  }
  for (const node of spreadingIn(file)) splitter.partAt(node)!.spreads = true;
  return [...outside];
}

/** An import, or a `require` whose result is given a name. */
export function isLoading(statement: Node): boolean {
  if (statement.type !== 'VariableDeclaration') return /^(?:TS)?Import(?:Equals)?Declaration$/.test(statement.type);
  return statement.declarations.every(({ init }) => init && moduleLoadedBy(init) !== undefined);
}

export function isModuleMock(call: Node | undefined): boolean {
  return call !== undefined && HOISTED.test(dottedName(call) ?? '');
}

/** A shorthand has to keep its key. */
function numberingAt({ name, end, start, parent }: Mention): Change {
  const holder = parent?.type === 'AssignmentPattern' && parent.start === start ? parent.parent : parent;
  if (holder?.type === 'Property' && holder.shorthand) return insertion(end, `: ${name}#`);
  return insertion(end, holder?.type === 'ImportSpecifier' && holder.imported.start === start ? ` as ${name}#` : '#');
}

/** What is hoisted, or runs while the tests are collected and changes more than the file's own variables. */
function spreadingIn(file: TestFile): Node[] {
  const isCollected = (_: Node, __: string, parent: Node): boolean =>
    !isFunction(parent) ||
    (parent.parent?.type === 'CallExpression' &&
      (isSuite(file, parent.parent) || /\.(?:forEach|map)$/.test(dottedName(parent.parent) ?? '')));
  const acts = (node: Node): boolean => {
    if (node.type === 'ImportDeclaration') return node.specifiers.length === 0;
    if (node.type === 'VariableDeclarator') return node.init !== null && hasEffect(node.init);
    if (node.type !== 'ExpressionStatement' || isDirective(node)) return false;
    const call = callIn(node.expression);
    if (call && (declaredBy(file, call) !== undefined || /\.(?:forEach|map)$/.test(dottedName(call) ?? '')))
      return false;
    const target = node.expression.type === 'AssignmentExpression' ? node.expression.left : (call ?? node.expression);
    const first = dottedName(target)?.split('.')[0];
    if (first === undefined || first === 'this') return hasEffect(node.expression);
    const binding = file.bindingOf(first, node);
    return !binding || binding.kind === 'import' || hasEffect(node.expression);
  };
  return [...file.calls.filter(isModuleMock), ...descendants(file.parsed.program, isCollected).filter(acts)];
}

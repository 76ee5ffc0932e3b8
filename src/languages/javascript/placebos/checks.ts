/** Finds whatever might fail a test on purpose. In doubt it says yes, since a sound test must never be suspected. */

import { contains, dottedName, isFunction, keyName, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { assertionAt } from './assertions.ts';
import { libraryName } from './library-names.ts';
import { type Binding, type Module, moduleLoadedBy } from './module.ts';

/** Such a name checks something, whoever defines it. */
const ASSERTS = /(?:^|[._$])(?:assert(?![a-z])|expect\b)|[a-z]Assert(?![a-z])/;
const QUERIES =
  /(?:^|\.)(?:(?:get|find)(?:All)?By(?:Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)|waitFor\w*|waitUntil|exec(?:File)?Sync|\w*Snapshot)$|^process\.exit$/;
/** In a library such a name checks something. In the project it may only return an answer. */
const VERIFIES =
  /(?:^|\.)(?:(?:check|verify|validate|ensure|invariant|should|must|expect)(?![a-z])\w*|fail|plan)$|\.(?:done$|must\.)|[a-z](?:Expect|Should)(?![a-z])/;
const CHECKING_LIBRARY =
  /^(?:node:)?(?:assert|chai|should|expect|unexpected|must|tsd|jsverify|testdouble|@hapi\/code|uvu\/assert)\b|fast-check|assert/;
const RUNNER_GLOBALS =
  /^(?:vi|jest|sinon|require|test|it|specify|(?:before|after)(?:Each|All)?|window|document|(?:local|session)Storage|[A-Z]\w*)$/;

const verdicts = new WeakMap<Node, boolean>();

/** For one node, without those below it. It looks into the helpers that a name stands for, unless they lie in `own`. */
export function isCheck(module: Module, node: Node, own: Node): boolean {
  switch (node.type) {
    case 'ThrowStatement':
      return true;
    case 'MemberExpression':
      return !node.computed && /^(?:should|exitCode)$/.test(keyName(node.property)) && !isRead(node);
    case 'NewExpression':
      return awaitsCallback(node);
    case 'TaggedTemplateExpression':
      return ASSERTS.test(dottedName(node.tag) ?? '');
    case 'CallExpression':
      return assertionAt(module, node) !== undefined || isCheckingCall(module, node);
    case 'Identifier':
    case 'JSXIdentifier':
      return leadsToCheck(module, node, own);
    default:
      return false;
  }
}

export function holdsCheck(module: Module, code: Node): boolean {
  if (!verdicts.has(code)) {
    // Helpers that call each other are taken to check something.
    verdicts.set(code, true);
    verdicts.set(
      code,
      compiledNodes(code).some((node) => isCheck(module, node, code)),
    );
  }
  return verdicts.get(code)!;
}

function isRead(member: NodeOf<'MemberExpression'>): boolean {
  return keyName(member.property) === 'exitCode' && member.parent!.type !== 'AssignmentExpression';
}

/** A test that waits for a promise of its own fails unless the code calls back. A pause is no such promise. */
function awaitsCallback({ callee, arguments: [executor] }: NodeOf<'NewExpression'>): boolean {
  if (dottedName(callee) !== 'Promise' || !executor) return false;
  const calls = compiledNodes(executor).filter((node) => node.type === 'CallExpression');
  const settlers = isFunction(executor) ? executor.params.slice(0, 1).map(dottedName) : [];
  const isIdle = (name = ''): boolean =>
    /^(?:setTimeout|setImmediate|process\.nextTick)$/.test(name) || settlers.includes(name);
  return calls.length === 0 || !calls.every((call) => isIdle(dottedName(call)));
}

function isCheckingCall(module: Module, call: NodeOf<'CallExpression'>): boolean {
  const name = dottedName(call.callee) ?? lastNameOf(call.callee);
  if (name === 'console.assert' || isMatcher(module, call)) return false;
  if (ASSERTS.test(name) || QUERIES.test(name)) return true;
  const loaded = moduleLoadedBy(call);
  if (loaded !== undefined) return CHECKING_LIBRARY.test(loaded) && !isKeptForLater(module, call);
  if (VERIFIES.test(name)) return !isOfProject(module, call);
  // A set-up file may have put a helper there, or a hook on Mocha's context.
  if (/^(?:this|global|globalThis)\.(?!timeout|slow|retries|skip)\w+$/.test(name)) return true;
  const binding = module.bindingOf(name, call);
  if (binding?.kind === 'import') return name === 'once' && binding.from.endsWith('events');
  return /^\w+$/.test(name) && !binding && !(name in globalThis) && !RUNNER_GLOBALS.test(name);
}

/** As in a hook's `({ expect } = await import('chai'))`. Such names are known for checks where they are called. */
function isKeptForLater(module: Module, load: Node): boolean {
  let holder = load.parent!;
  while (/^(?:Await|Member|Parenthesized)Expression$/.test(holder.type)) holder = holder.parent!;
  return holder.type === 'AssignmentExpression' && /^(?:[\s{},]|expect|assert)+$/.test(module.textOf(holder.left));
}

/** Whether it is a later link in the chain of an assertion, whose first call speaks for it. */
function isMatcher(module: Module, { callee }: NodeOf<'CallExpression'>): boolean {
  let link = unwrapped(callee);
  while (link.type === 'MemberExpression') link = unwrapped(link.object);
  return link.type === 'CallExpression' && (assertionAt(module, link) !== undefined || isMatcher(module, link));
}

export function lastNameOf(callee: Node): string {
  const node = unwrapped(callee);
  if (node.type === 'MemberExpression') return node.computed ? '' : `.${keyName(node.property)}`;
  return node.type === 'Identifier' ? node.name : '';
}

/** Whether the chain starts at something that the project's own code has made. */
function isOfProject(module: Module, chain: Node, steps = 0): boolean {
  const node = unwrapped(chain);
  if (node.type === 'MemberExpression') return isOfProject(module, node.object, steps);
  if (node.type === 'AwaitExpression') return isOfProject(module, node.argument, steps);
  if (node.type === 'CallExpression' || node.type === 'NewExpression') return isOfProject(module, node.callee, steps);
  const binding = node.type === 'Identifier' ? module.bindingOf(node.name, node) : undefined;
  if (binding?.kind === 'import') return /^(?:\.|[@~]\/|#)/.test(binding.from);
  const init = binding?.kind === 'local' && binding.node.type === 'VariableDeclarator' && binding.node.init;
  return !!init && steps < 5 && isOfProject(module, init, steps + 1);
}

function leadsToCheck(module: Module, mention: Node & { name: string }, own: Node): boolean {
  const binding = module.bindingOf(mention.name, mention);
  // Where it starts an assertion, the call speaks for it.
  if (binding && startsAssertion(module, mention)) return false;
  if (binding?.kind === 'local') {
    const { node } = binding;
    return (
      !contains(own, node) && holdsCheck(module, node.type === 'VariableDeclarator' ? (node.init ?? node.id) : node)
    );
  }
  if (binding?.kind !== 'import') return false;
  if (CHECKING_LIBRARY.test(binding.from) && !binding.from.startsWith('.')) return true;
  return importsCheck(module, binding, mention);
}

function startsAssertion(module: Module, mention: Node): boolean {
  let callee = mention;
  while (callee.parent!.type === 'MemberExpression') callee = callee.parent!;
  const call = callee.parent!;
  const isCalled = call.type === 'CallExpression' && call.callee === callee;
  return isCalled && libraryName(module, callee) !== undefined && assertionAt(module, call) !== undefined;
}

function importsCheck(module: Module, { from, name }: Binding & { kind: 'import' }, mention: Node): boolean {
  const helper = module.helperAt(from);
  if (!helper || helper === 'unknown') return helper === 'unknown';
  const { parent } = mention;
  const member = name === '*' && parent?.type === 'MemberExpression' && !parent.computed && keyName(parent.property);
  const { program } = helper.parsed;
  const binding = helper.bindingOf(member || name, program);
  if (binding?.kind === 'local') return holdsCheck(helper, binding.node);
  const passesOn = program.body.some((node) => node.type.startsWith('Export') && 'source' in node && node.source);
  return passesOn || holdsCheck(helper, program);
}

/** The code for which a test is never delivered, whatever a run would show. */

import { callbackOf, declaredBy } from '../../../languages/javascript/placebos/declared.ts';
import { loadedBy } from '../../../languages/javascript/syntax/loads.ts';
import {
  contains,
  dottedName,
  isFunction,
  isString,
  isText,
  keyName,
  unwrapped,
} from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';
import { OBJECTIONS } from '../objections.ts';
import type { Subject } from '../reading.ts';
import type { Call, TestFile } from './file.ts';
import { propertyOf } from './mends.ts';
import { SubjectIn } from './subject.ts';

const MOCKS_MODULE = /^(?:(?:vi|vitest|jest)\.(?:mock|doMock|setMock|unstable_mockModule)|(?:\w+\.)?mock\.module)$/;
const REPLACES = /(?:^|\.)(?:stub|replace|replaceProperty|replaceGetter|defineProperty)$|^Reflect\.set$/;
const FAKES = /\.(?:mock(?:Implementation|Return|Resolved|Rejected|Throw)\w*|withImplementation)$/;
const SNAPSHOT_FILE =
  /\.(?:toMatch(?:File|Image)?Snapshot|toThrowErrorMatchingSnapshot|matchSnapshot|assert\.(?:snapshot|fileSnapshot))$/;
const INLINE_SNAPSHOT = /\.to(?:Match|ThrowErrorMatching)InlineSnapshot$/;

export function objectionsIn(file: TestFile, subject: Subject | undefined): [Node, string][] {
  const own = subject && new SubjectIn(file, subject);
  return file.all.flatMap((node): [Node, string][] => {
    const objection =
      (node.type === 'CallExpression' ? (idleness(file, node) ?? snapshotting(node)) : undefined) ??
      (own && replaces(file, node, own) ? OBJECTIONS.mocks : undefined) ??
      (inspects(file, node, own) ? OBJECTIONS.inspects : undefined);
    return objection === undefined ? [] : [[node, objection]];
  });
}

/** A skip under a condition is left to the run. */
function idleness(file: TestFile, call: Call): string | undefined {
  const declarer = declaredBy(file, call);
  if (declarer === undefined) {
    const holder = call.parent?.parent?.parent?.parent;
    const skips = /^(?:\w+\.)?(?:skip|todo)$/.test(dottedName(call.callee) ?? '') && call.arguments.every(isText);
    return skips && holder && declaredBy(file, holder) !== undefined && isContext(file, call)
      ? OBJECTIONS.skipped
      : undefined;
  }
  if (/(?:before|after|around|setup|teardown)\w*$/i.test(declarer)) return undefined;
  const isSet = (name: string): boolean =>
    call.arguments.some((one) => {
      const value = one.type === 'ObjectExpression' ? propertyOf(one, name)?.value : undefined;
      return value?.type === 'Literal' && Boolean(value.value);
    });
  if (/\.fail(?:s|ing)\b/.test(declarer) || isSet('fails') || isSet('expectFailure')) return OBJECTIONS.expectedToFail;
  const isAlways = /\.(?:skipIf\(true\)|runIf\(false\))/.test(file.textOf(call.callee));
  const isPending = call.arguments.length === 1 && !callbackOf(call) && call.parent?.type === 'ExpressionStatement';
  const isSkipped = /^x|\.(?:skip|todo)\b/.test(declarer) || isSet('skip') || isSet('todo') || isAlways || isPending;
  return isSkipped ? OBJECTIONS.skipped : undefined;
}

function isContext(file: TestFile, call: Call): boolean {
  const first = dottedName(call.callee)!.split('.')[0]!;
  return first === 'this' || file.bindingOf(first, call)?.kind === 'parameter';
}

function snapshotting({ callee, arguments: given }: Call): string | undefined {
  const name = dottedName(callee) ?? '';
  if (SNAPSHOT_FILE.test(name)) return OBJECTIONS.snapshotFile;
  return INLINE_SNAPSHOT.test(name) && !given.some(isText) ? OBJECTIONS.emptySnapshot : undefined;
}

function replaces(file: TestFile, node: Node, subject: SubjectIn): boolean {
  if (node.type === 'AssignmentExpression') {
    const target = unwrapped(node.left);
    if (target.type !== 'MemberExpression') return subject.isImport(target);
    // To assign to a setter is to call it.
    const isCode = isFunction(unwrapped(node.right)) || /^(?:vi|jest|sinon|mock)\./.test(dottedName(node.right) ?? '');
    return (isCode || subject.first === subject.last) && subject.isMember(target.object, keyName(target.property));
  }
  if (node.type !== 'CallExpression' || node.callee.type === 'CallExpression') return false;
  const name = dottedName(node.callee) ?? '';
  const [object, key, third] = node.arguments;
  if (!object) return false;
  if (MOCKS_MODULE.test(name)) {
    const specifier = isString(object) ? object.value : loadedBy(object);
    return specifier !== undefined && subject.isModule(specifier) && !keepsSubject(file, key, subject);
  }
  if (!isString(key) || !subject.isMember(object, key.value)) return false;
  if (!/(?:^|\.)(?:spyOn|mock\.(?:method|getter))$/.test(name)) return REPLACES.test(name);
  return isFunction(third) || isFaked(file, node);
}

/** A factory that passes on the real module, and names only other exports. */
function keepsSubject(file: TestFile, factory: Node | undefined, subject: SubjectIn): boolean {
  if (!factory) return false;
  const isReal =
    /Actual\b|\bspy: true/.test(file.textOf(factory)) || (isFunction(factory) && factory.params.length > 0);
  const names = (node: Node): boolean => node.type === 'Property' && keyName(node.key) === subject.first;
  return isReal && !file.nodes.some((node) => contains(factory, node) && names(node));
}

/** A spy alone lets the call through. */
function isFaked(file: TestFile, spy: Call): boolean {
  return file.calls.some(({ callee }) => {
    if (callee.type !== 'MemberExpression' || !FAKES.test(dottedName(callee) ?? '')) return false;
    const object = callee.object.type === 'MemberExpression' ? callee.object.object : callee.object;
    return [callee.object, ...file.valuesOf(object)].some((value) => contains(value, spy));
  });
}

function inspects(file: TestFile, node: Node, subject: SubjectIn | undefined): boolean {
  const isCode = (expression: Node | undefined): boolean =>
    expression !== undefined && isFunctionOfProject(file, expression, subject);
  switch (node.type) {
    case 'ImportDeclaration':
    case 'ImportExpression':
      return isString(node.source) && /\.(?:[cm]?[jt]sx?|vue|svelte)\?raw\b|\/[\w-]+\?raw\b/.test(node.source.value);
    case 'TemplateLiteral':
      return node.parent?.type !== 'TaggedTemplateExpression' && node.expressions.some(isCode);
    case 'BinaryExpression':
      return node.operator === '+' && (isCode(node.left) || isCode(node.right));
    case 'CallExpression': {
      const name = dottedName(node.callee) ?? '';
      if (name.startsWith('Function.prototype.toString.') || name.startsWith('Function.toString.')) return true;
      if (node.callee.type === 'MemberExpression') return name.endsWith('.toString') && isCode(node.callee.object);
      return name === 'String' && isCode(node.arguments[0]);
    }
    default:
      return false;
  }
}

/** The subject, a method, or an import that the file calls. */
function isFunctionOfProject(file: TestFile, expression: Node, subject: SubjectIn | undefined): boolean {
  const isPath = (node: Node): boolean =>
    node.type === 'Identifier' || (node.type === 'MemberExpression' && isPath(unwrapped(node.object)));
  return [expression, ...file.valuesOf(unwrapped(expression))].map(unwrapped).some((node) => {
    if (!isPath(node)) return false;
    const written = file.textOf(node);
    const isCalled = (): boolean =>
      file.nodes.some(
        (call) =>
          (call.type === 'CallExpression' || call.type === 'NewExpression') && file.textOf(call.callee) === written,
      );
    if (subject?.isImport(node)) return true;
    if (file.importOf(node)) return /\.prototype\.\w+$/.test(written) || isCalled();
    return (
      node.type === 'MemberExpression' && subject?.isMember(node.object, keyName(node.property)) === true && isCalled()
    );
  });
}

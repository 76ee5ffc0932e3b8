/** Reads a test file for the tests that seem unable to fail. Only running them can prove it. */

import type { DeclaredTest, Flaw, Suspicion, TestSetting } from '../../../core/placebo.ts';
import { LineIndex, type Source } from '../../../core/source.ts';
import { suspicionFrom } from '../../stated-point.ts';
import { dottedName, type FunctionNode, unwrapped } from '../syntax/nodes.ts';
import type { Node, NodeOf } from '../syntax/parser.ts';
import { compiledNodes } from '../syntax/tree.ts';
import { assertionAt } from './assertions.ts';
import { holdsCheck, isCheck, lastNameOf } from './checks.ts';
import { callbackOf, isJudgeable, isTest, namesOf } from './declared.ts';
import { callsWrapper, helperBehind, looksLikeTest, setUpCalls } from './indirect.ts';
import { Module } from './module.ts';
import { isCheckedByHook, usesParameter } from './surroundings.ts';
import { swallows, whyUnheard } from './unheard.ts';
import { whyVacuous } from './vacuous.ts';

type Call = NodeOf<'CallExpression'>;

const TYPE_LEVEL = /@ts-expect-error|\b(?:expectTypeOf|satisfies)\b|^\s*(?:type \w+(?:<.*>)? =|interface \w+)/m;
const TYPE_KEYS = ['typeAnnotation', 'typeArguments', 'typeParameters', 'returnType'];
const VALIDATES = /^\.?(?:check|verify|validate|ensure|require|guard)(?![a-z])/;
const FREEZES = /^(?:Object\.(?:freeze|seal|preventExtensions)|deepFreeze|freezeDeep)$/;
/** A schema's or a command line's way to accept its input. */
const PARSES = /^(?!JSON\.|Date\.).*\.parse(?:Async)?$/;

export function declaredTests(source: Source, { root, runner }: TestSetting): DeclaredTest[] {
  const module = new Module(source, { root, modules: new Map() });
  const index = new LineIndex(source.text);
  const read = (owner: Module, test: Call, place: Node): DeclaredTest => {
    const names = namesOf(owner, test);
    const suspicion = suspicionOf(owner, test, names.name, runner);
    return {
      ...names,
      lines: index.lines(place),
      suspicion: suspicion && !isCheckedByHook(module, place) ? suspicion : undefined,
    };
  };
  const testsOf = (owner: Module): Call[] => owner.nodes.filter((node) => isTest(owner, node));
  const indirect: DeclaredTest[] = [];
  const helpers = new Set([module]);
  for (const call of setUpCalls(module)) {
    if (looksLikeTest(module, call)) {
      const { suspicion, ...test } = read(module, call, call);
      indirect.push({ ...test, suspicion: suspicion && { ...suspicion, isUncertain: !callsWrapper(module, call) } });
    }
    const helper = helperBehind(module, call);
    if (!helper || helpers.has(helper)) continue;
    helpers.add(helper);
    indirect.push(...testsOf(helper).map((test) => read(helper, test, call)));
  }
  return [
    ...testsOf(module).map((test) => read(module, test, test)),
    ...indirect.map((test) => ({ ...test, isIndirect: true })),
  ];
}

function suspicionOf(module: Module, test: Call, name: string, runner?: string): Suspicion | undefined {
  const callback = callbackOf(test) ?? (test.arguments[1] && module.functionNamedBy(test.arguments[1]));
  if (!callback || !isJudgeable(module, test)) return undefined;
  const nodes = compiledNodes(callback);
  const flaws = flawsOf(module, test, callback, nodes, runner);
  if (!flaws || holdsCheck(module, test.callee) || isCheckedByHook(module, test)) return undefined;
  const text = module.textOf(callback);
  const remarks = remarksOn(module, test);
  if (TYPE_LEVEL.test(text) || TYPE_LEVEL.test(remarks)) return undefined;
  const validators = nodes.filter((node): node is Call => node.type === 'CallExpression' && isValidator(node));
  if (flaws.length === 0 && (nodes.some(isParsing) || validators.some((call) => isKnownToThrow(module, call))))
    return undefined;
  const isTyped = nodes.some((node) => TYPE_KEYS.some((key) => Reflect.get(node, key)));
  const frozen = nodes.some(isFreezing) ? 'own' : module.nodes.some(isFreezing) ? 'shared' : null;
  return suspicionFrom(module.source.file, name, { flaws, remarks, validates: validators.length > 0, isTyped, frozen });
}

/** `undefined` as soon as one check may be sound. */
function flawsOf(
  module: Module,
  test: Call,
  callback: FunctionNode,
  nodes: Node[],
  runner?: string,
): Flaw[] | undefined {
  const flaws = new Set<Flaw>();
  for (const node of nodes) {
    if (isBareComparison(node) || (node.type === 'CallExpression' && dottedName(node) === 'console.assert'))
      flaws.add('discarded');
    if (usesParameter(module, node, test, callback)) return undefined;
    if (!isCheck(module, node, callback)) continue;
    const assertion = assertionAt(module, node);
    const unheard = whyUnheard(module, assertion?.whole ?? node, callback);
    // A soft assertion throws nothing. Under node:test, a file fails for an error however late it comes.
    const isHeard =
      unheard === 'swallowed' ? assertion?.words.includes('soft') : unheard === 'unawaited' && runner === 'node';
    const isCount = /^expect\.(?:assertions|hasAssertions)$/.test(dottedName(node) ?? '');
    const flaw =
      (isHeard || isCount ? undefined : unheard) ??
      (assertion && (whyVacuous(module, assertion, callback) ?? whyLost(assertion.whole, assertion.words, runner)));
    if (!flaw) return undefined;
    flaws.add(flaw);
  }
  if (nodes.some((node) => isTest(module, node))) return undefined;
  if (swallowsAll(module, callback)) flaws.add('swallowed');
  return [...flaws];
}

/** Vitest waits for such an assertion by itself. */
function whyLost(assertion: Node, words: string[], runner?: string): Flaw | undefined {
  const isPromise = words.includes('resolves') || words.includes('rejects');
  const isLost = isPromise && assertion.parent!.type === 'ExpressionStatement';
  return isLost && runner !== 'vitest' && runner !== 'node' ? 'unawaited' : undefined;
}

function isBareComparison(node: Node): boolean {
  const expression = node.type === 'ExpressionStatement' ? unwrapped(node.expression) : undefined;
  return expression?.type === 'BinaryExpression' && /^[=!<>]/.test(expression.operator);
}

/** Whether not even a crash of the code could fail it. */
function swallowsAll(module: Module, { body }: FunctionNode): boolean {
  const steps = body?.type === 'BlockStatement' ? body.body.filter(({ type }) => type !== 'VariableDeclaration') : [];
  return steps.length > 0 && steps.every((step) => step.type === 'TryStatement' && swallows(module, step));
}

/** The comments in it, and those that lead up to it. */
function remarksOn(module: Module, test: Node): string {
  let { start } = test;
  const remarks: string[] = [];
  for (const comment of module.parsed.comments.toReversed()) {
    if (comment.start > test.end) continue;
    if (comment.end <= start && !/^[ \t\r]*\n?[ \t]*$/.test(module.source.text.slice(comment.end, start))) break;
    start = Math.min(start, comment.start);
    remarks.unshift(comment.value);
  }
  return remarks.join(' ');
}

function isValidator({ callee }: Call): boolean {
  return VALIDATES.test(lastNameOf(callee)) && dottedName(callee) !== 'require';
}

function isFreezing(node: Node): boolean {
  return node.type === 'CallExpression' && FREEZES.test(dottedName(node.callee) ?? '');
}

function isParsing(node: Node): boolean {
  return node.type === 'CallExpression' && PARSES.test(dottedName(node.callee) ?? '');
}

/** Whether the file expects a function of this name to throw for other input. */
function isKnownToThrow(module: Module, { callee }: Call): boolean {
  const name = lastNameOf(callee);
  const callsIt = (node: Node): boolean => node.type === 'CallExpression' && lastNameOf(node.callee) === name;
  return module.nodes.some((node) => {
    if (node.type === 'TryStatement') return compiledNodes(node.block).some(callsIt) && holdsCheck(module, node);
    const expectsThrow = node.type === 'CallExpression' && /throw|reject/i.test(dottedName(node.callee) ?? '');
    return expectsThrow && compiledNodes(node).some(callsIt);
  });
}

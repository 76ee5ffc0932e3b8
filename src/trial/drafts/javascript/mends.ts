/** What a model's file needs before it is tried: no `.only`, and a seed for each use of fast-check. */

import { declaredBy } from '../../../languages/javascript/placebos/declared.ts';
import { dottedName, isNumber, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node, NodeOf } from '../../../languages/javascript/syntax/parser.ts';
import { withoutItems } from '../pruning.ts';
import { type Change, insertion, marginAt, startsLine } from '../reading.ts';
import type { Call, TestFile } from './file.ts';

const SEED = 42;
const FAST_CHECK = /^(?:fast-check|@fast-check\/\w+)$/;
const DRAWS = /^(?:(?:fc|default)\.)?(?:assert|check|sample)$/;

export function mendsOf(file: TestFile): Change[] {
  const changes = file.calls.flatMap((call) => [
    ...(declaredBy(file, call) === undefined ? [] : unfocused(file, call)),
    ...(draws(file, call) ? [...seeded(file, call), ...shrinking(file, call)] : []),
  ]);
  // Properties may share their parameters.
  return [...new Map(changes.map((change) => [`${change.start} ${change.end}`, change])).values()];
}

export function propertyOf(object: NodeOf<'ObjectExpression'>, name: string): NodeOf<'Property'> | undefined {
  return object.properties
    .filter((one) => one.type === 'Property')
    .findLast(({ key, computed }) => !computed && keyName(key) === name);
}

function unfocused(file: TestFile, call: Call): Change[] {
  const changes: Change[] = [];
  let node: Node = call.callee;
  while (
    node.type === 'MemberExpression' ||
    node.type === 'CallExpression' ||
    node.type === 'TaggedTemplateExpression'
  ) {
    if (node.type === 'MemberExpression' && keyName(node.property) === 'only')
      changes.push({ start: node.object.end, end: node.end, text: '' });
    node = node.type === 'MemberExpression' ? node.object : node.type === 'CallExpression' ? node.callee : node.tag;
  }
  if (node.type === 'Identifier' && /^f(?:it|describe)$/.test(node.name) && !file.bindingOf(node.name, node))
    changes.push({ start: node.start, end: node.start + 1, text: '' });
  for (const options of call.arguments.filter((one) => one.type === 'ObjectExpression')) {
    const only = propertyOf(options, 'only');
    if (!only) continue;
    const [list, item] = options.properties.length === 1 ? [call.arguments, options] : [options.properties, only];
    changes.push(...withoutItems(file.source.text, list, new Set([item])));
  }
  return changes;
}

function draws(file: TestFile, call: Call): boolean {
  if (call.arguments.length === 0 || call.callee.type === 'CallExpression') return false;
  const name = dottedName(call.callee) ?? '';
  const imported = file.importOf(call.callee);
  if (imported && FAST_CHECK.test(imported.from)) return DRAWS.test(imported.path.join('.')) || name.endsWith('.prop');
  // A project may pass the library on, or make it a global.
  return /^fc\.(?:assert|check|sample)$|^(?:it|test)(?:\.\w+)*\.prop$/.test(name);
}

function seeded(file: TestFile, call: Call): Change[] {
  const [property, given] = call.arguments;
  if (!given) return [appended(file, property!, `{ seed: ${SEED} }`)];
  const [shared, ...others] = file.valuesOf(given);
  const options = unwrapped(shared && others.length === 0 ? shared : given);
  const around = (before: string): Change[] => [
    insertion(given.start, before),
    insertion(given.end, `, seed: ${SEED} }`),
  ];
  if (isNumber(options)) return around('{ numRuns: ');
  if (options.type !== 'ObjectExpression') return around('{ ...');
  const seed = propertyOf(options, 'seed');
  if (seed) return isConstant(file, seed.value) ? [] : [{ start: seed.start, end: seed.end, text: `seed: ${SEED}` }];
  const last = options.properties.at(-1);
  return [
    last
      ? appended(file, last, `seed: ${SEED}`)
      : { start: options.start, end: options.end, text: `{ seed: ${SEED} }` },
  ];
}

/** `endOnFailure` would leave a counterexample as large as it was drawn. */
function shrinking(file: TestFile, { arguments: [, given] }: Call): Change[] {
  const options = given && unwrapped(file.valuesOf(given)[0] ?? given);
  const value = options?.type === 'ObjectExpression' ? propertyOf(options, 'endOnFailure')?.value : undefined;
  return value && file.textOf(value) === 'true' ? [{ start: value.start, end: value.end, text: 'false' }] : [];
}

function isConstant(file: TestFile, expression: Node): boolean {
  const values = expression.type === 'Identifier' ? file.valuesOf(expression) : [expression];
  return values.length === 1 && /^-?\d\w*$/.test(file.textOf(unwrapped(values[0]!)));
}

/** After the last item of a list, on a line of its own if that has one. */
function appended({ source: { text } }: TestFile, last: Node, item: string): Change {
  return insertion(last.end, `,${startsLine(text, last.start) ? `\n${marginAt(text, last.start)}` : ' '}${item}`);
}

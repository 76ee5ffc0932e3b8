/** Turns a fast-check property and its counterexample into a plain test of that one input. */

import type { Source } from '../../core/source.ts';
import { declaredBy } from '../../languages/javascript/placebos/declared.ts';
import { contains, dottedName, isFunction, isText, unwrapped } from '../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf } from '../../languages/javascript/syntax/parser.ts';
import { type Call, TestFile } from '../../trial/drafts/javascript/file.ts';
import { type Change, changed, marginAt } from '../../trial/drafts/reading.ts';

export interface Pinning {
  /** What is added to the test's title. */
  suffix: string;
  /** As the arguments of a call. */
  counterexample: string;
  /** The property failed by returning `false`. */
  isFalse: boolean;
}

type Predicate = NodeOf<'ArrowFunctionExpression' | 'FunctionExpression'>;

/** The file with a plain test after its one property. Nothing where that cannot be written. */
export function withPlainTest(source: Source, pinning: Pinning): string | undefined {
  const file = new TestFile(source);
  const values = argumentsIn(source.file, pinning.counterexample);
  const [check, ...others] = file.calls.filter(({ arguments: [first] }) => isProperty(file, first));
  const test = check && file.calls.findLast((call) => contains(call, check) && declaredBy(file, call) !== undefined);
  const [title] = test?.arguments ?? [];
  const statement = check?.parent?.type === 'AwaitExpression' ? check.parent : check;
  if (!values || !check || others.length > 0 || !test?.parent || !title || !isText(title)) return undefined;
  const property = valueOf(file, check.arguments[0]!) as Call;
  const predicate = valueOf(file, property.arguments.at(-1)!);
  if (!isFunction(predicate)) return undefined;

  const { start, end } = test.parent;
  const changes: Change[] = [
    { start: title.end - 1, end: title.end - 1, text: pinning.suffix },
    inlined(file, statement!, predicate as Predicate, values, pinning) ??
      called(file, statement!, predicate as Predicate, pinning),
  ];
  const within = changes.map((change) => ({ ...change, start: change.start - start, end: change.end - start }));
  const { text } = source;
  return `${text.slice(0, end)}\n\n${marginAt(text, start)}${changed(text.slice(start, end), within)}${text.slice(end)}`;
}

/** The body in the place of the whole statement, below a constant for each input. */
function inlined(
  file: TestFile,
  check: Node,
  predicate: Predicate,
  values: string[],
  { isFalse }: Pinning,
): Change | undefined {
  const { body, params } = predicate;
  const statement = check.parent!;
  const returns = descendants(body!, (child) => !isFunction(child)).some(({ type }) => type === 'ReturnStatement');
  const isSimple = params.every(({ type }) => type !== 'RestElement' && type !== 'AssignmentPattern');
  const canAwait = !predicate.async || check.type === 'AwaitExpression';
  if (statement.type !== 'ExpressionStatement' || isFalse || returns || !isSimple || !canAwait) return undefined;
  if (params.length > values.length) return undefined;
  const { text } = file.source;
  const margin = marginAt(text, statement.start);
  const end = file.textOf(statement).endsWith(';') ? ';' : '';
  const steps: Node[] = body!.type === 'BlockStatement' ? body.body : [body!];
  if (steps.length === 0) return undefined;
  const code = text.slice(steps[0]!.start, steps.at(-1)!.end);
  // The lines of a template are part of its value.
  const isVerbatim = descendants(body!).some(
    (one) => one.type === 'TemplateLiteral' && file.textOf(one).includes('\n'),
  );
  const moved = isVerbatim ? code : code.replaceAll(`\n${marginAt(text, steps[0]!.start)}`, `\n${margin}`);
  const last = body!.type === 'BlockStatement' ? moved : `${predicate.async ? 'await ' : ''}${moved}${end}`;
  const isAssigned = (name: string): boolean =>
    file.nodes.some(
      (one) =>
        /^(?:Assignment|Update)Expression$/.test(one.type) &&
        new RegExp(`^\\W*${name.replaceAll(/\W/g, '.')}\\b(?![.[])`).test(file.textOf(one)),
    );
  const constants = params.map((one, at) => {
    const name = file.textOf(one);
    return `${isAssigned(name) ? 'let' : 'const'} ${name} = ${values[at]!}${end}`;
  });
  return { ...spanOf(statement), text: [...constants, last].join(`\n${margin}`) };
}

/** The predicate as it is, called once. */
function called(file: TestFile, check: Node, predicate: Predicate, { counterexample, isFalse }: Pinning): Change {
  const { text } = file.source;
  const margin = marginAt(text, check.start);
  const code = file.textOf(predicate);
  const moved = code.includes('`') ? code : code.replaceAll(`\n${marginAt(text, predicate.start)}`, `\n${margin}`);
  const call = `${check.type === 'AwaitExpression' ? 'await ' : ''}(${moved})(${counterexample})`;
  const isStatement = check.parent!.type === 'ExpressionStatement';
  if (!isFalse) {
    const needsGuard = isStatement && call.startsWith('(') && !file.textOf(check.parent!).endsWith(';');
    return { ...spanOf(check), text: needsGuard ? `;${call}` : call };
  }
  const verdict = `if (!(${call})) throw new Error('Property failed by returning false')`;
  return { ...spanOf(check), text: isStatement ? verdict : `{ ${verdict} }` };
}

function isProperty(file: TestFile, node: Node | undefined): boolean {
  const value = node && valueOf(file, node);
  return value?.type === 'CallExpression' && /(?:^|\.)(?:asyncP|p)roperty$/.test(dottedName(value.callee) ?? '');
}

function valueOf(file: TestFile, node: Node): Node {
  const [value = node] = node.type === 'Identifier' ? file.valuesOf(node) : [];
  return unwrapped(value);
}

/** fast-check prints some values in a way that is no source text. */
function argumentsIn(name: string, counterexample: string): string[] | undefined {
  try {
    const file = new TestFile({ file: name, text: `f(${counterexample})` });
    const call = file.calls.find(({ start, end }) => start === 0 && end === file.source.text.length);
    return call?.arguments.map((one) => file.textOf(one));
  } catch {
    return undefined;
  }
}

function spanOf({ start, end }: Node): Pick<Change, 'start' | 'end'> {
  return { start, end };
}

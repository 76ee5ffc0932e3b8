/** Writes pins as JavaScript or TypeScript tests. */

import type { Source } from '../../core/source.ts';
import { isDirective } from '../../languages/javascript/syntax/nodes.ts';
import { parseSource } from '../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../languages/javascript/syntax/scopes.ts';
import { hasTest } from '../../trial/receipts.ts';
import { inserted, linesFor, nextLine } from '../layout.ts';
import { failingPin, firstFree, type NamedPin, NOTICE, titleOf, type Writer } from '../pins.ts';
import { assertionsOf, type Line } from './assertions.ts';
import { Bindings, importsOf } from './bindings.ts';
import { awaits, fitted, namesIn, quoted } from './snippets.ts';
import { type Style, styleOf, type Tool } from './style.ts';

const SUITE = 'present behaviour';

/** `sample` is a test file of the project, and `existing` the file that is written to, if there is one. */
export function javaScriptWriter(sample: Source, existing: Source | undefined, runner: string | undefined): Writer {
  const style = styleOf(sample, runner);
  const alone = (pins: NamedPin[]): string => {
    const { bindings, tests } = partsOf(pins, style, undefined);
    const blocks = [style.opening, NOTICE.map((line) => `// ${line}`), importLines(bindings, style), tests];
    return inserted('', 0, spaced(blocks), style);
  };
  return {
    nameFor(pin, taken) {
      const title = titleOf({ ...pin, ...fittedCall(pin, style, new Map()) });
      const isTaken = (name: string): boolean => taken.has(name) || (existing !== undefined && hasTest(existing, name));
      return firstFree(title, (number) => `${title} (${number})`, isTaken);
    },
    alone,
    added: (pins) => (existing ? appended(existing, pins, style) : alone(pins)),
    canary: (name) => alone([failingPin(name)]),
  };
}

function appended(existing: Source, pins: NamedPin[], style: Style): string {
  const { bindings, tests } = partsOf(pins, style, existing);
  const text = withWiderImports(existing, bindings, style);
  const notice = text.includes(NOTICE[0]!) ? [] : NOTICE.map((line) => `// ${line}`);
  const withTests = inserted(text, text.length, ['', ...notice, ...tests], style);
  const { body } = parseSource({ ...existing, text }).program;
  const isHead = (node: (typeof body)[number]): boolean =>
    node.type === 'ImportDeclaration' || isDirective(node) || importsOf(node).length > 0;
  // The line after an import may belong to a statement that starts beside it.
  const last = body.findLast(
    (node, at) => isHead(node) && (body[at + 1]?.start ?? Infinity) >= nextLine(text, node.end),
  );
  return inserted(
    withTests,
    last ? nextLine(withTests, last.end) : nextLine(withTests, text.length - 1),
    importLines(bindings, style),
    style,
  );
}

/** A linter may forbid two imports of one module. Only those below the notice change, since `harden` wrote them. */
function withWiderImports(existing: Source, bindings: Bindings, style: Style): string {
  const noticeAt = existing.text.indexOf(NOTICE[0]!);
  if (noticeAt === -1) return existing.text;
  return parseSource(existing).program.body.reduceRight((text, node) => {
    if (node.type !== 'ImportDeclaration' || node.importKind === 'type' || node.start < noticeAt) return text;
    const last = node.specifiers.at(-1);
    const names = last?.type === 'ImportSpecifier' ? bindings.takeNamed(node.source.value, style.quote) : [];
    if (!last || names.length === 0) return text;
    const [head, tail] = [text.slice(node.start, last.end), text.slice(last.end, node.end)];
    const gap = head.includes('\n') ? style.lineEnd + style.indent : ' ';
    const lines = linesFor([head, ...names].join(`,${gap}`) + tail, 0, style);
    return text.slice(0, node.start) + lines.join(style.lineEnd) + text.slice(node.end);
  }, existing.text);
}

function importLines(bindings: Bindings, style: Style): string[] {
  return bindings.statements(style.quote).flatMap((statement) => linesFor(statement + style.semicolon, 0, style));
}

function partsOf(
  pins: NamedPin[],
  style: Style,
  existing: Source | undefined,
): { bindings: Bindings; tests: string[] } {
  const body = existing ? parseSource(existing).program.body : [];
  const { test, describe, asserter, quote, semicolon, indent } = style;
  const globals = [
    ...[test, describe, asserter].filter((tool) => typeof tool === 'string'),
    ...pins.flatMap((pin) => ownNames(pin).filter((name) => name in globalThis)),
  ];
  const bindings = new Bindings(body.flatMap(importsOf), [...body.flatMap(declaredNames), ...globals]);
  const nameOf = (tool: Tool): string => (typeof tool === 'string' ? tool : bindings.bind(tool));
  const names = { test: nameOf(test), asserter: nameOf(asserter), describe: describe && nameOf(describe) };

  const depth = describe ? 1 : 0;
  const tests = spaced(
    pins.map((pin) => {
      const lines = bodyOf(pin, style, bindings, names.asserter);
      const isAsync = [...pin.setup, `(${pin.expression})`].some(awaits);
      return [
        `${indent.repeat(depth)}${names.test}(${quoted(pin.name, quote)}, ${isAsync ? 'async ' : ''}() => {`,
        ...lines.flatMap((line) => linesFor(ended(line, style), depth + 1 + (line.depth ?? 0), style)),
        `${indent.repeat(depth)}})${semicolon}`,
      ];
    }),
  );
  const isTaken = (title: string): boolean => existing !== undefined && hasTest(existing, title);
  const suite = quoted(
    firstFree(SUITE, (number) => `${SUITE} (${number})`, isTaken),
    quote,
  );
  return {
    bindings,
    tests: names.describe ? [`${names.describe}(${suite}, () => {`, ...tests, `})${semicolon}`] : tests,
  };
}

function bodyOf(pin: NamedPin, style: Style, bindings: Bindings, asserter: string): Line[] {
  const own = new Set(ownNames(pin));
  const used = new Set(statementsOf(pin).flatMap(namesIn));
  const renamed = new Map(
    pin.imports.filter(({ local }) => used.has(local)).map((one) => [one.local, bindings.bind(one, own)]),
  );
  const isTaken = (name: string): boolean =>
    used.has(name) || name === asserter || [...renamed.values()].includes(name);
  const fresh = (name: string): string => firstFree(name, (number) => `${name}${number}`, isTaken);
  if (own.has(asserter)) renamed.set(asserter, fresh(asserter));
  const { setup, ...call } = fittedCall(pin, style, renamed);
  return [
    ...setup.map((text) => ({ text })),
    ...assertionsOf({ ...call, others: pin.others, hasSetup: setup.length > 0, asserter, fresh }, style),
  ];
}

type Call = Pick<NamedPin, 'setup' | 'expression' | 'outcome'>;

function fittedCall({ setup, expression, outcome }: Call, { quote }: Style, renamed: Map<string, string>): Call {
  const value = (text: string): string => fitted(`(${text})`, quote, renamed).slice(1, -1);
  return {
    setup: setup.map((statement) => fitted(statement.replace(/;\s*$/, ''), quote, renamed)),
    expression: value(expression),
    outcome: outcome.kind === 'returns' ? { ...outcome, text: value(outcome.text) } : outcome,
  };
}

function statementsOf({ setup, expression, outcome }: Call): string[] {
  return [...setup, `(${expression})`, outcome.kind === 'returns' ? `(${outcome.text})` : ''];
}

/** The variables of a pin's code, and the globals that it uses. */
function ownNames(pin: NamedPin): string[] {
  return statementsOf(pin)
    .flatMap(namesIn)
    .filter((name) => !pin.imports.some(({ local }) => local === name));
}

function ended({ text, isBrace }: Line, { semicolon }: Style): string {
  if (isBrace) return text;
  return semicolon ? `${text};` : text.replace(/^(?=[([`/+-])/, ';');
}

function spaced(blocks: string[][]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at === 0 ? block : ['', ...block]));
}

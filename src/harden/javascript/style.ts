/** Learns from one of the project's test files how its tests are written. */

import type { Source } from '../../core/source.ts';
import type { Import } from '../../core/witness.ts';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { dottedName, isDirective, isString } from '../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, parseSource } from '../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../languages/javascript/syntax/scopes.ts';
import { type Layout, layoutOf } from '../layout.ts';
import { importsOf } from './bindings.ts';
import { literalsIn, type Quote } from './snippets.ts';

/** An import, or the name of a global. */
export type Tool = Import | string;

export interface Style extends Layout {
  quote: Quote;
  semicolon: ';' | '';
  isTyped: boolean;
  /** Comments and directives that change how the file runs. */
  opening: string[];
  test: Tool;
  /** Absent where tests stand at the top level. */
  describe?: Tool;
  dialect: 'jest' | 'chai' | 'chai-assert' | 'node';
  asserter: Tool;
}

const ENVIRONMENT = /@(?:vitest|jest)-environment|eslint-env |^\s*global /;
const HARNESSES = /^(?:vitest|@jest\/globals|node:test|mocha)$/;

export function styleOf(sample: Source, runner: string | undefined): Style {
  const { file, text } = sample;
  const { program, comments } = parseSource(sample);
  const nodes = descendants(program);
  const imports = program.body.flatMap(importsOf);
  const declared = new Set(program.body.flatMap(declaredNames));
  const called = nodes.flatMap((node) => (node.type === 'CallExpression' ? (dottedName(node.callee) ?? []) : []));
  const isModule = program.body.some(({ type }) => type === 'ImportDeclaration') || /\.m[jt]s$/.test(file);
  const from = (module: string, name: string, local = name): Import => ({
    from: module,
    name,
    local,
    isRequired: !isModule,
  });

  const harness =
    imports.find((one) => HARNESSES.test(one.from))?.from ?? (runner === 'node' ? 'node:test' : undefined);
  const toolNamed = (name: string): Tool =>
    imports.find(({ local }) => local === name) ??
    (harness && (declared.has(name) || !called.includes(name)) ? from(harness, name) : name);
  const firstCalled = (...names: string[]): string | undefined =>
    called.map((name) => name.split('.')[0]!).find((name) => names.includes(name));
  const describe = firstCalled('describe', 'suite');

  const strings = nodes.filter((node) => isString(node)).map(({ start }) => text[start]);
  const statements = nodes.filter(({ type }) => type === 'ExpressionStatement' || type === 'ImportDeclaration');
  const hasSemicolons = statements.filter(({ end }) => text[end - 1] === ';').length * 2 >= statements.length;
  const source = ({ start, end }: Pick<Node, 'start' | 'end'>): string => text.slice(start, end);
  return {
    ...layoutOf(text, '  '),
    width: /^.{81}/m.test(text) || !/^.{70}/m.test(text) ? 100 : 80,
    endsInComma: /,\s*\n\s*[\]})]/.test(text) || (hasSemicolons && !/[\w'"]\s*\n\s*[\]}]/.test(text)),
    literalsIn,
    quote: strings.filter((mark) => mark === '"').length * 2 > strings.length ? '"' : "'",
    semicolon: hasSemicolons ? ';' : '',
    isTyped: isTypeScript(file),
    opening: [...comments.filter(({ value }) => ENVIRONMENT.test(value)), ...program.body.filter(isDirective)].map(
      source,
    ),
    test: toolNamed(firstCalled('it', 'test', 'specify') ?? (runner === 'mocha' ? 'it' : 'test')),
    describe: describe && toolNamed(describe),
    ...asserterOf({ imports, called, declared, from, runner, toolNamed }),
  };
}

interface Clues {
  imports: Import[];
  called: string[];
  declared: Set<string>;
  runner: string | undefined;
  from: (module: string, name: string, local?: string) => Import;
  toolNamed: (name: string) => Tool;
}

function asserterOf({
  imports,
  called,
  declared,
  runner,
  from,
  toolNamed,
}: Clues): Pick<Style, 'dialect' | 'asserter'> {
  const imported = (name: string): Import | undefined => imports.find(({ local }) => local === name);
  const hasChai = imports.some((one) => one.from === 'chai');
  const expects = called.filter((name) => /^expect\b/.test(name));
  const isChaiLike = expects.some((name) => name.startsWith('expect.to.'));
  const hasOwnExpect = runner === 'vitest' || runner === 'jest';

  const assert = imported('assert');
  if (expects.length === 0 && assert && /^(?:node:)?assert(?:\/strict)?$/.test(assert.from))
    return { dialect: 'node', asserter: assert };
  if (
    expects.length === 0 &&
    called.some((name) => name.startsWith('assert')) &&
    (hasChai || assert?.from === 'vitest')
  )
    return { dialect: 'chai-assert', asserter: assert ?? from('chai', 'assert') };
  if (hasChai) return { dialect: 'chai', asserter: imported('expect') ?? from('chai', 'expect') };
  if (expects.length > 0 && (imported('expect') || !declared.has('expect')))
    return { dialect: isChaiLike && runner !== 'vitest' ? 'chai' : 'jest', asserter: imported('expect') ?? 'expect' };
  if (hasOwnExpect) return { dialect: 'jest', asserter: toolNamed('expect') };
  const whole = from('node:assert', '*', 'assert');
  return { dialect: 'node', asserter: whole.isRequired ? whole : { ...whole, name: 'strict' } };
}

/** The one door to the parser. */

import { parseSync, visitorKeys } from 'oxc-parser';
import type { Comment, Node, OxcError, ParseResult, Program } from 'oxc-parser';
import { usageError } from '../../../core/errors.ts';
import { LineIndex } from '../../../core/source.ts';
import type { Source } from '../../../core/source.ts';
import { componentOf } from '../components/scripts.ts';
import type { Component, Script } from '../components/scripts.ts';
import { isTypeScript } from '../files.ts';

export type { Node };
export type NodeOf<Type extends Node['type']> = Node & { type: Type };

export interface Grammar {
  lang: 'jsx' | 'ts' | 'tsx';
  sourceType: 'module' | 'commonjs';
}

export interface Parsed {
  program: Program;
  comments: Comment[];
  grammar: Grammar;
  /** Set when only parts of the text are code. `program` then holds the statements of them all. */
  component?: Component;
}

/** Throws a `UserError` when the source does not parse. */
export function parseSource(source: Source): Parsed {
  const component = componentOf(source);
  if (!component) return parseCode(source, source.text, grammarsOf(source.file));
  const grammar = grammarOfScripts(component.scripts);
  // Each is parsed alone, since the two may declare the same names.
  const parts = component.scripts.map((script) => parseCode(source, codeOf(source.text, script), [grammar]));
  const body = parts.flatMap(({ program }) => program.body);
  const program = { ...run('', grammar, false).program, body, start: 0, end: source.text.length };
  return { program, comments: parts.flatMap(({ comments }) => comments), grammar, component };
}

function parseCode({ file, text }: Source, code: string, grammars: Grammar[]): Parsed {
  let furthest: OxcError | undefined;
  for (const grammar of grammars) {
    const result = run(code, grammar, false);
    const [error] = errorsOf(result);
    if (!error) return { program: result.program, comments: result.comments, grammar };
    if (!furthest || offsetOf(error) > offsetOf(furthest)) furthest = error;
  }
  const { line, column } = new LineIndex(text).position(offsetOf(furthest!));
  throw usageError(
    `${file}:${line}:${column} does not parse: ${furthest!.message}`,
    'Fix the syntax error, or leave the file out with "exclude" in testbite.config.json.',
    'broken',
  );
}

export function tryParse(text: string, grammar: Grammar): Parsed | undefined {
  const result = run(text, grammar, false);
  return errorsOf(result).length > 0 ? undefined : { program: result.program, comments: result.comments, grammar };
}

/** Includes the errors that take scopes to find, such as a name declared twice or a `break` with no loop. */
export function earlyErrors(source: Source, grammar: Grammar): string[] {
  const codes = componentOf(source)?.scripts.map((script) => codeOf(source.text, script)) ?? [source.text];
  return codes.flatMap((code) => errorsOf(run(code, grammar, true))).map((error) => error.message);
}

/**
 * A node and all below it, parents first, each with its `parent` set.
 * It keeps its own stack, because a long `a + b + …` is as deep as it is long.
 */
export function descendants(root: Node, enters?: (child: Node, key: string, parent: Node) => boolean): Node[] {
  const nodes: Node[] = [];
  const stack = [root];
  const offer = (child: Node | null | undefined, key: string, parent: Node): void => {
    if (!child) return;
    child.parent = parent;
    if (!enters || enters(child, key, parent)) stack.push(child);
  };
  for (let node = stack.pop(); node; node = stack.pop()) {
    nodes.push(node);
    const keys = visitorKeys[node.type] ?? [];
    for (let k = keys.length - 1; k >= 0; k--) {
      const key = keys[k]!;
      const value: Node | (Node | null)[] | null | undefined = Reflect.get(node, key);
      if (Array.isArray(value)) for (let at = value.length - 1; at >= 0; at--) offer(value[at], key, node);
      else offer(value, key, node);
    }
  }
  return nodes;
}

/** Only the nearest package.json can say whether a `.js` file is a module, so both readings are tried. */
function grammarsOf(file: string): Grammar[] {
  const lang = file.endsWith('.tsx') ? 'tsx' : isTypeScript(file) ? 'ts' : 'jsx';
  if (/\.m[jt]s$/.test(file)) return [{ lang, sourceType: 'module' }];
  const both: Grammar[] = [
    { lang, sourceType: 'module' },
    { lang, sourceType: 'commonjs' },
  ];
  return /\.c[jt]s$/.test(file) ? both.toReversed() : both;
}

function grammarOfScripts(scripts: Script[]): Grammar {
  const typed = scripts.find(({ lang }) => lang.startsWith('t'));
  return { lang: typed ? (typed.lang === 'tsx' ? 'tsx' : 'ts') : 'jsx', sourceType: 'module' };
}

/** Padded, so that its nodes have the offsets that they have in the file. */
function codeOf(text: string, { start, end }: Script): string {
  return ' '.repeat(start) + text.slice(start, end);
}

function run(text: string, grammar: Grammar, showSemanticErrors: boolean): ParseResult {
  return parseSync('source', text, { ...grammar, preserveParens: true, showSemanticErrors });
}

function errorsOf(result: ParseResult): OxcError[] {
  return result.errors.filter(({ severity }: { severity: string }) => severity === 'Error');
}

function offsetOf(error: OxcError): number {
  return error.labels[0]?.start ?? 0;
}

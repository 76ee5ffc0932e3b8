/** Finds functions, classes and types by name in the files that the tests load. Only a file that has the name is parsed. */

import { join } from 'node:path';
import { once } from '../../../core/once.ts';
import { UserError } from '../../../core/errors.ts';
import { isTypeScript } from '../../../languages/javascript/files.ts';
import { append } from '../../../languages/javascript/lists.ts';
import { dottedName, isFunction, keyName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type Parsed, parseSource } from '../../../languages/javascript/syntax/parser.ts';
import { textOf } from '../../../project/source.ts';

const HIDDEN =
  /\b(?:private|protected)\s+(?:(?:static|override|readonly|abstract|declare|accessor|async|get)\s+)*([\w$]+)\s*[?!:=;,()<\n]/g;

export interface Module extends Parsed {
  file: string;
  text: string;
}

export interface Declared {
  module: Module;
  /** A function or a signature, or for a type its declaration. */
  node: Node;
}

/** A `class` is declared by its constructor. */
export type Kind = 'function' | 'method' | 'class' | 'type';

export class Declarations {
  readonly files: string[];
  readonly root: string;
  readonly #texts = new Map<string, string>();
  readonly #modules = new Map<string, Module | undefined>();
  readonly #indexes = new Map<string, Map<string, Declared[]>>();
  readonly #found = new Map<string, Declared[]>();

  /** Earlier files win. */
  constructor(root: string, files: string[]) {
    this.root = root;
    this.files = files;
  }

  textOf(file: string): string {
    return once(this.#texts, file, () => textOf(join(this.root, file)));
  }

  moduleOf(file: string): Module | undefined {
    return once(this.#modules, file, () => {
      const text = this.textOf(file);
      const source = { file, text: file.endsWith('.json') ? `module.exports = ${text}` : text };
      try {
        return { ...source, ...parseSource(source) };
      } catch (error) {
        if (error instanceof UserError) return undefined;
        throw error;
      }
    });
  }

  /** The members that any class of these files calls private or protected. */
  hiddenNames(): string[] {
    const texts = this.files.filter(isTypeScript).map((file) => this.textOf(file));
    return [...new Set(texts.flatMap((text) => [...text.matchAll(HIDDEN)].map(([, name]) => name!)))];
  }

  named(kind: Kind, name: string, preferred?: Module): Declared[] {
    const key = `${kind} ${name}`;
    const own = preferred && this.#indexOf(preferred.file).get(key);
    if (own) return own;
    return once(this.#found, key, () => {
      const word = name.replaceAll('$', '\\$');
      const declares = new RegExp(
        name === 'default'
          ? 'export default|module\\.exports\\s*='
          : `(?:function\\*?|class|const|let|var|type|interface|enum) ${word}\\b|^[ \\t]*(?:\\w+ )*${word}(?:[<(].*[{;(<,]\\s*$|\\??:| =)|\\.${word} =`,
        'm',
      );
      const files = /^[\w$]+$/.test(name) ? this.files.filter((file) => declares.test(this.textOf(file))) : [];
      return files.slice(0, 4).flatMap((file) => this.#indexOf(file).get(key) ?? []);
    });
  }

  #indexOf(file: string): Map<string, Declared[]> {
    return once(this.#indexes, file, () => {
      const index = new Map<string, Declared[]>();
      const module = this.moduleOf(file);
      const outsideBodies = (_node: Node, key: string, parent: Node): boolean =>
        !(key === 'body' && isFunction(parent));
      for (const holder of module ? descendants(module.program, outsideBodies) : []) {
        for (const [kind, name, node] of declaredBy(holder))
          append(index, `${kind} ${name}`, { module: module!, node });
      }
      return index;
    });
  }
}

function declaredBy(node: Node): [Kind, string, Node][] {
  const functionAs = (
    kinds: Kind[],
    name: string | undefined,
    value: Node | null | undefined,
  ): [Kind, string, Node][] => {
    const inner = value && unwrapped(value);
    const isCallable =
      inner &&
      (isFunction(inner) || /^TS(?:EmptyBodyFunctionExpression|DeclareFunction|FunctionType)$/.test(inner.type));
    return isCallable && name ? kinds.map((kind) => [kind, name, inner]) : [];
  };
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'TSDeclareFunction':
      return functionAs(['function', 'class'], node.id?.name, node);
    case 'VariableDeclarator':
      return functionAs(['function'], dottedName(node.id), node.init);
    case 'ExportDefaultDeclaration':
      return functionAs(['function'], 'default', node.declaration);
    case 'AssignmentExpression': {
      const path = dottedName(node.left)?.replace(/^module\.exports$/, 'default');
      return functionAs([path?.includes('.prototype.') ? 'method' : 'function'], path?.split('.').at(-1), node.right);
    }
    case 'MethodDefinition':
    case 'PropertyDefinition': {
      const owner = node.parent!.parent!;
      if (keyName(node.key) !== 'constructor')
        return functionAs([node.static ? 'function' : 'method'], keyName(node.key), node.value);
      const names = [
        ('id' in owner && owner.id && dottedName(owner.id)) || '',
        owner.parent!.type === 'ExportDefaultDeclaration' ? 'default' : '',
      ];
      return names.flatMap((name) => functionAs(['class'], name, node.value));
    }
    case 'Property':
      return functionAs(['function', 'method'], keyName(node.key), node.value);
    case 'TSMethodSignature':
      return [['method', keyName(node.key), node]];
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
    case 'TSEnumDeclaration':
      return [['type', node.id.name, node]];
    default:
      return [];
  }
}

/** Tells where a test file means the code under test. */

import { posix } from 'node:path';
import { modulePathOf } from '../../../languages/javascript/files.ts';
import { dottedName, unwrapped } from '../../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../../languages/javascript/syntax/parser.ts';
import type { Subject } from '../reading.ts';
import type { TestFile } from './file.ts';

const MOST_STEPS = 4;

export class SubjectIn {
  /** `add` and `Cart` in `Cart.add`. A function is both. */
  readonly last: string;
  readonly first: string;
  readonly #file: TestFile;
  readonly #subject: Subject;
  readonly #owner: string | undefined;

  constructor(file: TestFile, subject: Subject) {
    this.#file = file;
    this.#subject = subject;
    const names = subject.name.replace(/^(?:module\.)?exports\./, '').split('.');
    [this.first, this.last, this.#owner] = [names[0]!, names.at(-1)!, names.at(-2)];
  }

  /** Whether a specifier means the subject's file, or one from which the test takes the subject. */
  isModule(specifier: string): boolean {
    const own = moduleOf(this.#subject.file);
    const isMeant = specifier.startsWith('.')
      ? moduleOf(posix.join(posix.dirname(this.#file.source.file), specifier)) === own
      : /^(?:[@~#]\/?|src\/)/.test(specifier) &&
        `/${own}`.endsWith(`/${moduleOf(specifier.replace(/^(?:[@~#]\/|[~#])/, ''))}`);
    return isMeant || (this.#isBarrel(specifier) && this.#file.mentions.some((name) => this.#takes(name, specifier)));
  }

  /** Whether the member of this name, of this object, is the subject. */
  isMember(object: Node, name: string): boolean {
    if (name !== this.last) return false;
    if (this.#owner !== undefined) return this.#isOwner(object, 0);
    const imported = this.#file.importOf(object);
    return imported !== undefined && imported.path.length === 0 && this.isModule(imported.from);
  }

  /** Whether an imported name is the subject or its class. */
  isImport(expression: Node): boolean {
    const imported = this.#file.importOf(expression);
    const name = imported?.path.length === 0 ? dottedName(expression) : imported?.path.join('.');
    return imported !== undefined && name === this.first && this.isModule(imported.from);
  }

  /** The class, its prototype or an instance. */
  #isOwner(expression: Node, steps: number): boolean {
    const node = unwrapped(expression);
    const made = node.type === 'NewExpression' ? node.callee : node;
    const path = this.#file.importOf(made)?.path ?? [];
    const names = (path.length > 0 ? path : (dottedName(made)?.split('.') ?? [])).filter((one) => one !== 'prototype');
    if (names.at(-1) === this.#owner) return true;
    return steps < MOST_STEPS && this.#file.valuesOf(node).some((value) => this.#isOwner(value, steps + 1));
  }

  /** The index of a folder above the subject. */
  #isBarrel(specifier: string): boolean {
    const folder = moduleOf(posix.join(posix.dirname(this.#file.source.file), specifier));
    return specifier.startsWith('.') && (folder === '.' || this.#subject.file.startsWith(`${folder}/`));
  }

  #takes(name: Node, specifier: string): boolean {
    const imported = this.#file.importOf(name.parent?.type === 'MemberExpression' ? name.parent : name);
    return imported?.from === specifier && imported.path[0] === this.first;
  }
}

function moduleOf(path: string): string {
  return modulePathOf(path).replace(/^index$/, '.');
}

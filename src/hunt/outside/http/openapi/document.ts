/** An OpenAPI document, with the files that its `$ref`s lead to. It follows none to a URL, or out of the project. */

import { dirname, resolve } from 'node:path';
import { usageError } from '../../../../core/errors.ts';
import { attempt, realOf, statsOf } from '../../../../core/look.ts';
import { once } from '../../../../core/once.ts';
import { isWithin } from '../../../../core/paths.ts';
import { pathFrom } from '../../../../project/folders.ts';
import { isRecord } from '../../../../project/json.ts';
import { readText } from '../../../../project/source.ts';
import { type Mapping, parse, type Places } from './parse.ts';

/** Of all its files together. */
const MOST_MEGABYTES = 16;
const REMEDY = 'Name an OpenAPI 3 or Swagger 2 document with --openapi, or a description in prose with --spec.';

export interface Place {
  file: string;
  line: number;
}

export class Document {
  /** From the project's root, or the path at which the app serves it. */
  readonly file: string;
  readonly isServed: boolean;
  readonly top: Mapping;
  /** The references that lead nowhere, each with the reason. */
  readonly unfollowed = new Map<string, string>();
  readonly #root: string;
  readonly #places: Places = new WeakMap();
  readonly #files = new Map<string, unknown>();
  #bytes = 0;

  /** With `served`, `path` is where the app gave that text. */
  constructor(root: string, path: string, served?: string) {
    this.#root = root;
    this.isServed = served !== undefined;
    this.file = this.isServed ? path : pathFrom(root, path);
    const top = this.#load(this.file, served);
    if (!isRecord(top) || (top.openapi ?? top.swagger) === undefined)
      throw usageError(`${this.file} is not an OpenAPI document: it has no \`openapi\` or \`swagger\` key.`, REMEDY);
    if (!/^"?[23]\b/.test(JSON.stringify(top.openapi ?? top.swagger)))
      throw usageError(`${this.file} is of a version of OpenAPI that testbite cannot read.`, REMEDY);
    this.top = top;
  }

  /** That of the first of these keys that it has, or else of the object. */
  placeOf(node: Mapping, ...keys: string[]): Place {
    const { file = this.file, lines } = this.#places.get(node) ?? {};
    const line = keys.map((key) => lines?.get(key)).find(Boolean);
    return { file, line: line ?? lines?.values().next().value ?? 1 };
  }

  /** What a value stands for, once its references are followed. Empty if that is nothing. */
  resolve(value: unknown): Mapping {
    const seen = new Set<unknown>();
    let node = value;
    while (isRecord(node) && typeof node.$ref === 'string') {
      if (seen.has(node)) return this.#miss(node.$ref, 'it leads only to itself');
      seen.add(node);
      node = this.#target(node.$ref, this.placeOf(node).file);
    }
    return isRecord(node) ? node : {};
  }

  #target(ref: string, from: string): unknown {
    const [address = '', pointer = ''] = ref.split('#').map((part) => attempt(() => decodeURIComponent(part)) ?? part);
    let file = from;
    if (address !== '') {
      const path = resolve(this.#root, dirname(from), address);
      const objection = this.#objectionTo(address, path);
      if (objection) return this.#miss(ref, objection);
      file = pathFrom(this.#root, path);
    }
    const keys = pointer.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const found = keys
      .slice(1)
      .reduce((node, key) => (Object.hasOwn(node ?? {}, key) ? (node as Mapping)[key] : undefined), this.#load(file));
    return keys[0] === '' && found !== undefined ? found : this.#miss(ref, 'nothing is there');
  }

  #objectionTo(address: string, path: string): string | undefined {
    if (/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(address)) return 'it is a URL';
    if (this.isServed) return 'the document is not a file';
    if (!/\.(?:json|ya?ml)$/i.test(path)) return 'it is not JSON or YAML';
    const real = realOf(path);
    if (!real || !statsOf(real)?.isFile()) return 'there is no such file';
    const homes = [this.#root, realOf(resolve(this.#root, dirname(this.file)))!];
    return homes.some((home) => isWithin(real, home)) ? undefined : 'it lies outside the project';
  }

  #miss(ref: string, reason: string): Mapping {
    this.unfollowed.set(ref, reason);
    return {};
  }

  #load(file: string, served?: string): unknown {
    return once(this.#files, file, () => {
      const path = resolve(this.#root, file);
      this.#bytes += served?.length ?? statsOf(path)?.size ?? 0;
      if (this.#bytes > MOST_MEGABYTES * 2 ** 20)
        throw usageError(`${this.file} is larger than ${MOST_MEGABYTES} MB.`, 'Name a part of it with --openapi.');
      try {
        return parse(served ?? readText(path), file, this.#places);
      } catch (error) {
        const reason = error instanceof RangeError ? 'it is nested too deeply' : (error as Error).message;
        throw usageError(`${file} cannot be read: ${reason.replace(/\.$/, '')}.`, REMEDY);
      }
    });
  }
}

export function mappingOf(value: unknown): Mapping {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Empty for anything but a string. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : '';
}

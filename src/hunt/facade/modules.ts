/** Reads each module once, and follows a name through imports and re-exports to its definition. */

import { dirname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { UserError } from '../../core/errors.ts';
import { statsOf } from '../../core/look.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { JavaScriptReader } from '../../languages/javascript/claims/reader.ts';
import { isTypeScript, owns } from '../../languages/javascript/files.ts';
import { filesAt, isRelative } from '../../languages/javascript/resolve.ts';
import { PythonReader } from '../../languages/python/claims/reader.ts';
import { ask } from '../../languages/python/helper.ts';
import { isReadable } from '../../project/files.ts';
import { pathFrom } from '../../project/folders.ts';
import { type Definition, isPython, isStub, type Module, type Ref, WHOLE } from './declaration.ts';
import { javaScriptModule } from './javascript/module.ts';

/** A module itself has no name. */
export type Found = Definition | { file: string; name?: undefined; declarations?: undefined };

const NOTHING: Module = { declarations: [], links: [], exports: [], stars: [] };

export class Modules {
  readonly project: Project;
  readonly readers: { javascript: JavaScriptReader; python: PythonReader };
  /** The files that could not be read, each with its error. */
  readonly unread = new Map<string, UserError | undefined>();
  readonly interpreters = new Map<string, string | undefined>();
  readonly #options: { python?: string; signal?: AbortSignal };
  readonly #modules = new Map<string, Promise<Module>>();
  readonly #files = new Map<string, Promise<string | undefined>>();

  constructor(project: Project, options: { python?: string; signal?: AbortSignal }) {
    this.project = project;
    this.#options = options;
    this.readers = { javascript: new JavaScriptReader(project), python: new PythonReader(project, options.python) };
  }

  readerOf(file: string): JavaScriptReader | PythonReader {
    return isPython(file) ? this.readers.python : this.readers.javascript;
  }

  has(file: string): boolean {
    return statsOf(join(this.project.root, file))?.isFile() === true;
  }

  at(file: string): Promise<Module> {
    return once(this.#modules, file, async () => {
      // Parsing never waits, so without a pause no Ctrl-C would be heard.
      await nextTurn(undefined, { signal: this.#options.signal });
      try {
        if (isReadable(join(this.project.root, file))) return await this.#read(file);
        this.unread.set(file, undefined);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.unread.set(file, error);
      }
      return NOTHING;
    });
  }

  /** `trail` holds what is being looked up already, so that a cycle ends. */
  async find(file: string, { from, path }: Ref, trail = new Set<string>()): Promise<Found | undefined> {
    if (from !== undefined) {
      const other = await this.fileOf(from, file);
      const found = other === undefined ? undefined : await this.exported(other, path, trail);
      if (found || !isPython(file) || path.length === 0) return found;
      return this.find(file, { from: from.replace(/[^.]$/, '$&.') + path[0], path: path.slice(1) }, trail);
    }
    const step = `local ${path.join('.')} ${file}`;
    if (trail.has(step) || path.length > 8) return undefined;
    trail.add(step);
    const { declarations, links, wildcards = [] } = await this.at(file);
    for (let length = path.length; length > 0; length--) {
      const name = path.slice(0, length).join('.');
      const own = declarations.filter((one) => one.name === name);
      if (own.length > 0) return this.#member({ file, name, declarations: own }, path.slice(length), trail);
    }
    const ways = [
      ...links.filter(({ name }) => name === path[0]).map(({ to }) => onward(to, path.slice(1))),
      ...wildcards.map((other) => ({ from: other, path })),
    ];
    return this.#first(file, ways, trail);
  }

  async exported(file: string, path: string[], trail = new Set<string>()): Promise<Found | undefined> {
    const step = `export ${path.join('.')} ${file}`;
    if (trail.has(step)) return undefined;
    trail.add(step);
    const { exports, stars, format } = await this.at(file);
    const [name, ...rest] = path;
    if (isPython(file)) return name === undefined ? { file } : this.find(file, { path }, trail);
    const named = (wanted: string | undefined): Ref[] =>
      exports.filter((one) => one.name === wanted).map(({ to }) => to);
    const own = named(name).map((to) => onward(to, rest));
    const whole = named(WHOLE).map((to) => onward(to, name === 'default' || name === WHOLE ? rest : path));
    const starred = name === undefined || name === 'default' ? [] : stars.map((from) => ({ from, path }));
    const found = await this.#first(file, [...own, ...whole, ...starred], trail);
    if (found || name === undefined) return found ?? { file };
    return name === 'default' && format && own.length === 0 ? this.exported(file, rest, trail) : undefined;
  }

  fileOf(specifier: string, from: string): Promise<string | undefined> {
    return once(this.#files, `${specifier} ${from}`, async () => {
      if (isPython(from)) {
        const [file] = await this.readers.python.resolve(specifier, from);
        return file !== undefined && isStub(from) && this.has(`${file}i`) ? `${file}i` : file;
      }
      const { root } = this.project;
      const paths = isRelative(specifier) ? onDisk(resolve(root, dirname(from), specifier), from) : [];
      const files = paths.filter((path) => isWithin(path, root)).map((path) => pathFrom(root, path));
      const own = files.find((file) => owns(file) && !file.includes('node_modules/'));
      return own ?? (await this.readers.javascript.resolve(specifier, from))[0];
    });
  }

  async #first(file: string, ways: Ref[], trail: Set<string>): Promise<Found | undefined> {
    for (const way of ways) {
      const found = await this.find(file, way, trail);
      if (found) return found;
    }
    return undefined;
  }

  async #member(owner: Definition, [key, ...rest]: string[], trail: Set<string>): Promise<Found | undefined> {
    if (key === undefined) return owner;
    const declarations = owner.declarations.flatMap(({ members = [] }) => members.filter(({ name }) => name === key));
    const [first] = declarations;
    if (!first) return undefined;
    if (first.same && !first.isWrapped) return this.find(owner.file, onward(first.same, rest), trail);
    return this.#member({ file: owner.file, name: `${owner.name}.${key}`, declarations }, rest, trail);
  }

  async #read(file: string): Promise<Module> {
    const source = await this.readerOf(file).read(file);
    const text = source.text.replaceAll('\r\n', '\n');
    this.interpreters.set(file, source.interpreter);
    if (!isPython(file)) return javaScriptModule({ file, text });
    return (await ask(source, 'declarations', { file, text })) as Module;
  }
}

function onward(ref: Ref, rest: string[]): Ref {
  return { ...ref, path: [...ref.path, ...rest] };
}

/** Built files count too. Typed code sees the typed one of two namesakes. */
function onDisk(path: string, from: string): string[] {
  const stubs = [path.replace(/\.([cm]?)js$/, '.d.$1ts'), `${path}.d.ts`, join(path, 'index.d.ts')].filter(
    (stub) => isStub(stub) && statsOf(stub)?.isFile(),
  );
  const code = filesAt([path]);
  if (isStub(from)) return [...stubs, ...code];
  const isAlike = (file: string): boolean => isTypeScript(file) === isTypeScript(from);
  return [...code.filter(isAlike), ...code, ...stubs];
}

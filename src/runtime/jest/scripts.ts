/** Compiles each module once, although Jest evaluates it in a new context for every test file. */

import fs from 'node:fs';
import vm from 'node:vm';
import { watcher } from '../guard/guard.cts';
import { wrap } from '../guard/wrap.cts';
import { callerFile } from '../warm/caller.ts';

type Options = vm.ScriptOptions & { parsingContext?: vm.Context };
type Importer = (...args: unknown[]) => unknown;

interface Compiled {
  code: string;
  script: vm.Script;
  /** That of the latest context. */
  importer: { current: unknown };
}

const { Script } = vm;
const compiled = new Map<string, Compiled>();

export function cacheScripts(): void {
  cacheModules();
  // Jest 30.
  wrap(vm, 'compileFunction', ([code, parameters, given], call) => {
    const options = given as Options | undefined;
    if (!options?.parsingContext || (code as string).startsWith('#!') || !isJests(options)) return call();
    const head = `(function (${(parameters as string[]).join(', ')}) {`;
    try {
      const script = scriptFor(code as string, { ...options, columnOffset: -head.length }, head);
      return script.runInContext(options.parsingContext) as unknown;
    } catch {
      return call();
    }
  });
  // Up to Jest 29.
  vm.Script = new Proxy(Script, {
    construct: (target, [code, options]: [string, Options?], newTarget): object =>
      options && isJests(options)
        ? scriptFor(code, options)
        : (Reflect.construct(target, [code, options], newTarget) as object),
  });
}

/** Jest reads its own modules again for every file. Installed packages are read-only. */
export function cacheInstalledFiles(): void {
  const contents = new Map<string, string | Buffer>();
  wrap(fs, 'readFileSync', ([file, encoding], call) => {
    const isInstalled =
      typeof file === 'string' && file.includes('/node_modules/') && !file.startsWith(watcher.policy!.copy);
    if (!isInstalled || (encoding !== undefined && encoding !== 'utf8')) return call();
    const key = `${encoding} ${file}`;
    const content = contents.get(key) ?? (call() as string | Buffer);
    contents.set(key, content);
    return typeof content === 'string' ? content : Buffer.from(content);
  });
}

function cacheModules(): void {
  const { SourceTextModule } = vm;
  if (!SourceTextModule) return;
  const modules = new Map<string | undefined, { code: string; cachedData: Buffer }>();
  vm.SourceTextModule = new Proxy(SourceTextModule, {
    construct(target, [code, options]: [string, vm.SourceTextModuleOptions?], newTarget): object {
      const known = modules.get(options?.identifier);
      try {
        if (known?.code === code)
          return Reflect.construct(target, [code, { cachedData: known.cachedData, ...options }], newTarget) as object;
      } catch {
        // A test has changed V8's flags, which voids what it cached.
      }
      const module = Reflect.construct(target, [code, options], newTarget) as { createCachedData(): Buffer };
      modules.set(options?.identifier, { code, cachedData: module.createCachedData() });
      return module;
    },
  });
}

function isJests({ filename, importModuleDynamically }: Options): boolean {
  if (filename === undefined || typeof importModuleDynamically !== 'function') return false;
  return compiled.has(filename) || callerFile().includes('/jest-runtime/');
}

function scriptFor(code: string, options: Options, head?: string): vm.Script {
  let known = compiled.get(options.filename!);
  if (known?.code !== code) {
    const importer = { current: undefined as unknown };
    const importModuleDynamically = ((...args) => (importer.current as Importer)(...args)) satisfies Importer as never;
    const script = new Script(head ? `${head}${code}\n})` : code, { ...options, importModuleDynamically });
    compiled.set(options.filename!, (known = { code, script, importer }));
  }
  known.importer.current = options.importModuleDynamically;
  return known.script;
}

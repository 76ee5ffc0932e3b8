/**
 * Compiles each module once, however often it is evaluated. What is kept is the function that wraps the module,
 * and every call of it makes new state.
 */

import Module, { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { types } from 'node:util';
import vm from 'node:vm';
import { wrap } from '../guard/wrap.cts';

const VITE_WRAPPER = "'use strict';async (";
const COMMONJS_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

const MAY_BE_MODULE = /\bimport\s*[(.{*'"]|^\s*(?:import|export)\s/m;

const viteModules = new Map<string, unknown>();

export function cacheViteModules(onEvaluate: (id: string) => void): void {
  wrap(vm, 'runInThisContext', ([code, options], call) => {
    const { filename, columnOffset } = (options ?? {}) as vm.RunningScriptOptions & { filename?: string };
    if (typeof code !== 'string' || filename === undefined) return call();
    onEvaluate(filename);
    // Reading the text would copy it, which costs as much as evaluating most modules.
    const key = `${filename} ${columnOffset} ${code.length}`;
    const known = viteModules.get(key);
    if (known) return known;
    const wrapper = call();
    if (code.startsWith(VITE_WRAPPER)) viteModules.set(key, wrapper);
    return wrapper;
  });
}

/** Call it when the text of any may have changed. */
export function forgetViteModules(): void {
  viteModules.clear();
}

interface Compiled {
  code: string;
  wrapper?: ReturnType<typeof vm.compileFunction>;
  require?: NodeJS.Require;
}

export function cacheCommonJs(): void {
  const compiled = new Map<string, Compiled>();
  const loader = Module as unknown as { wrap(code: string): string };
  const plainWrapper = loader.wrap('');
  wrap(Module.prototype, '_compile', (args, call, self) => {
    const [code, filename, format = 'commonjs'] = args as [string, string, string?];
    const module = self as NodeJS.Module;
    const known = compiled.get(filename);
    // Tools such as rewire add code through the wrapper.
    if (loader.wrap('') !== plainWrapper) return call();
    if (known?.code !== code) {
      // Node.js goes first, and so decides what is CommonJS. Only its own wrapper can call `import()`.
      const result = call();
      const isPlain = !types.isModuleNamespaceObject(module.exports) && !MAY_BE_MODULE.test(code);
      if (isPlain && format === 'commonjs') compiled.set(filename, { code });
      return result;
    }
    known.wrapper ??= vm.compileFunction(code, COMMONJS_PARAMETERS, { filename });
    known.require ??= createRequire(filename);
    const require = Object.assign((id: string): unknown => module.require(id), known.require);
    require.main = (process as { mainModule?: NodeJS.Module }).mainModule;
    return known.wrapper.call(module.exports, module.exports, require, module, filename, dirname(filename));
  });
}

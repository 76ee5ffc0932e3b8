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

export function cacheCommonJs(): void {
  const compiled = new Map<string, { code: string; wrapper?: ReturnType<typeof vm.compileFunction> }>();
  wrap(Module.prototype, '_compile', (args, call, self) => {
    const [code, filename] = args as [string, string];
    const module = self as NodeJS.Module;
    const known = compiled.get(filename);
    if (known?.code !== code) {
      // Node.js goes first, and so decides what is CommonJS. Only its own wrapper can call `import()`.
      const result = call();
      const isPlain = !types.isModuleNamespaceObject(module.exports) && !/\bimport\s*[(.]|^\s*export\s/m.test(code);
      if (isPlain && /\.c?js$/.test(filename)) compiled.set(filename, { code });
      return result;
    }
    known.wrapper ??= vm.compileFunction(code, COMMONJS_PARAMETERS, { filename });
    const require = Object.assign((id: string): unknown => module.require(id), createRequire(filename));
    return known.wrapper.call(module.exports, module.exports, require, module, filename, dirname(filename));
  });
}

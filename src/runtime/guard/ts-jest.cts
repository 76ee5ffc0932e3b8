/** Makes ts-jest fit to judge mutants. It has no flags for that. */

import Module from 'node:module';
import { observe, wrap } from './wrap.cts';

const CONFIG_SET = /\/ts-jest\/dist\/(?:legacy\/)?config\/config-set\.js$/;
const COMPILER = /\/ts-jest\/dist\/(?:legacy\/)?compiler\/ts-compiler\.js$/;

type Classes = Record<'ConfigSet' | 'TsCompiler', { prototype: object }>;

export function adaptTsJest(): void {
  wrap(Module.prototype, 'load', ([file], call, self) => {
    call();
    const classes = (self as Module).exports as Classes;
    // Type errors would kill mutants that no test notices.
    if (CONFIG_SET.test(file as string))
      Object.assign(classes.ConfigSet.prototype, { shouldReportDiagnostics: () => false });
    // It would put the text that each imported file once had among the files that Jest has read for this run.
    if (COMPILER.test(file as string))
      observe(classes.TsCompiler.prototype, 'getResolvedModules', (args) => void (args[2] = new Map()));
  });
}

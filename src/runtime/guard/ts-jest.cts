/** Turns off ts-jest's type checks, which would kill mutants that no test notices. It has no flag for that. */

import Module from 'node:module';
import { wrap } from './wrap.cts';

const CONFIG_SET = /\/ts-jest\/dist\/(?:legacy\/)?config\/config-set\.js$/;

export function silenceTsJest(): void {
  wrap(Module.prototype, 'load', ([file], call, self) => {
    call();
    if (!CONFIG_SET.test(file as string)) return;
    const { ConfigSet } = (self as Module).exports as { ConfigSet: { prototype: object } };
    Object.assign(ConfigSet.prototype, { shouldReportDiagnostics: () => false });
  });
}

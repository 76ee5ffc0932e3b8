/** Makes a file of code tell when it is loaded, in any process, by writing to another file. */

import { shebangOf } from '../../core/source.ts';

export const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const PROLOGUE = /^(?:\s*(?:\/\/.*|\/\*[^]*?\*\/|(["'])use \w+\1;?))*/;

export function recording(code: string, path: string): string {
  const shebang = shebangOf(code);
  return shebang + code.slice(shebang.length).replace(PROLOGUE, (start) => `${start}\n;${recorder(path)}\n`);
}

export function recorder(path: string): string {
  return `globalThis.process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(path)}, '.');`;
}

/** Fills a stand-in's `bin` folder: the interpreter, and the installed commands, made to start it. */

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Interpreter } from '../../core/python.ts';
import { isFile, type Repoint, repointQuoted } from './sites.ts';

/** Anything larger is a compiled program. */
const SCRIPT_BYTES = 256 * 1024;
const SHEBANG_BYTES = 127;
/** The second form is what installers write when the path is long or has a space. */
const PYTHON_SHEBANG = /^#!.*python[\d.t]*( -\w+)?\n|^#!\/bin\/sh\n'''exec' .*python.*\n' '''\n/;

export function mirrorCommands(interpreter: Interpreter, dir: string, repoint: Repoint): void {
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  const pythons = new Set(['python', 'python3', interpreter.library]);
  for (const name of pythons) symlinkSync(realpathSync.native(interpreter.path), join(bin, name));

  for (const name of commandNames(interpreter)) {
    const from = interpreter.bins.map((folder) => join(folder, name)).find(isFile);
    if (!from || pythons.has(name)) continue;
    const text = statSync(from).size < SCRIPT_BYTES ? readFileSync(from, 'utf8') : '';
    const [shebang, flag = ''] = PYTHON_SHEBANG.exec(text) ?? [];
    if (shebang) {
      const script = shebangFor(join(bin, 'python'), flag) + repointQuoted(text.slice(shebang.length), repoint);
      writeFileSync(join(bin, name), script, { mode: 0o755 });
    } else if (name.startsWith('activate')) {
      writeFileSync(join(bin, name), text.split(interpreter.prefix).join(dir));
    } else symlinkSync(from, join(bin, name));
  }
}

/** A system's `bin` folder is too large to read through, so its packages are asked what they put there. */
function commandNames({ isVirtual, prefix, sites }: Interpreter): Set<string> {
  const shared = sites.filter((site) => !(isVirtual && isWithin(site, prefix)));
  const declared = shared
    .flatMap((site) => readdirSync(site).map((name) => join(site, name, 'entry_points.txt')))
    .filter((path) => path.endsWith('-info/entry_points.txt') && existsSync(path))
    .flatMap((path) => /^\[console_scripts\]\n((?:(?!\[).*\n?)*)/m.exec(readFileSync(path, 'utf8'))?.[1] ?? [])
    .flatMap((section) => section.match(/^[\w.-]+/gm) ?? []);
  return new Set([...(isVirtual ? readdirSync(join(prefix, 'bin')) : []), ...declared]);
}

function shebangFor(python: string, flag: string): string {
  const line = `#!${python}${flag}\n`;
  if (!/\s/.test(python) && Buffer.byteLength(line) <= SHEBANG_BYTES) return line;
  return `#!/bin/sh\n'''exec' "${python}"${flag} "$0" "$@"\n' '''\n`;
}

/** What the unit's own files say about how to read the documents. */

import { join, posix } from 'node:path';
import { attempt } from '../../core/look.ts';
import type { Project } from '../../core/project.ts';
import { hasLine } from '../../core/source.ts';
import { pythonNameOf } from '../../project/python/folders.ts';
import { textOf } from '../../project/source.ts';
import { isDefault } from '../facade/declaration.ts';
import { manifestOf } from '../facade/entries.ts';
import type { Facade, Target } from '../target.ts';
import { folded } from './inline.ts';
import { type Line, numbered } from './lines.ts';

const SHORTEST_TELLING_LINE = 8;
const GUARD = /\): (?:asserts \w|\w+ is )|-> [\w.]{0,20}Type(?:Guard|Is)\[/;
const NARROW_RESULT = /(?:\): |\) -> )[^\n]{0,200}?(?:['"] ?\||\| ?['"]|\d \| -?\d|\bLiteral\[|\bnever\b|\bNoReturn\b)/;

/** `isTheUnit` when the unit is the default or the only export of its package. */
export function packageOf(project: Project, target: Target, facade: Facade): { name: string; isTheUnit: boolean } {
  const manifest = manifestOf(project, target.dir);
  const given = target.interpreter ? attempt(() => pythonNameOf(join(project.root, target.dir))) : manifest.name;
  const name = typeof given === 'string' ? given : '';
  const short = folded(name.split('/').at(-1)!);
  const stem = posix.relative(target.dir, target.file).replace(/\.\w+$/, '');
  const entries = JSON.stringify([manifest.main, manifest.module]);
  const isEntry =
    /^(?:(?:src|lib|source|dist)\/)?(?:index|\w+\/__init__)$/.test(stem) ||
    folded(stem.replace(/^(?:src|lib)\//, '')) === short ||
    [`"${stem}.`, `"./${stem}.`].some((path) => entries.includes(path));
  const names = [target.name, ...target.aliases];
  const isByDefault =
    (target.routes ?? []).some(({ path }) => path.length === 1 && isDefault(path[0])) ||
    /^(?:export default|export =|module\.exports =)/m.test(facade.text);
  const isNamesake = short !== '' && names.some((own) => folded(own) === short);
  return {
    name,
    isTheUnit: (isEntry && (isByDefault || facade.neighbours.trim() === '')) || (isNamesake && isByDefault),
  };
}

/** A block is a copy when it has half of the lines that only the unit's body has, or is half made of them. */
export function copyTest({ root }: Project, target: Target, facade: Facade): (block: Line[]) => boolean {
  const shown = new Set(telling(numbered(facade.text)));
  const code = numbered(textOf(join(root, target.file))).filter(({ line }) => hasLine(target.lines, line));
  const body = new Set(telling(code).filter((text) => !shown.has(text)));
  return (block) => {
    const lines = new Set(telling(block));
    const shared = [...lines].filter((text) => body.has(text)).length;
    return shared > 0 && (shared * 2 >= body.size || (shared >= 3 && shared * 2 >= lines.size));
  };
}

function telling(lines: Line[]): string[] {
  return lines
    .map(({ text }) =>
      text
        .replaceAll(/\b(?:export|declare|default) |\s|[{;:]$|\.\.\.$/g, '')
        .replace(/:$/, '')
        .replaceAll('"', "'"),
    )
    .filter((text) => text.length >= SHORTEST_TELLING_LINE);
}

/**
 * Whether the types promise something that a test could find broken: what a type guard claims, which no compiler
 * checks, or a result among listed values, in code that no compiler holds to its types.
 */
export function typesSuffice({ file }: Target, { signatures }: Facade): boolean {
  const isCompiled = /\.[cm]?tsx?$/.test(file);
  return signatures.some(({ text }) => GUARD.test(text) || (!isCompiled && NARROW_RESULT.test(text)));
}

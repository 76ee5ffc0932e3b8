/** The outside of a unit. It is built up from the syntax tree, so that what is not asked for cannot get in. */

import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { owns as isJavaScript } from '../../languages/javascript/files.ts';
import type { Facade, Passage, Route, Target } from '../target.ts';
import { type Declaration, isPython } from './declaration.ts';
import { expanded, gather, type Part } from './gather.ts';
import { importer } from './imports.ts';
import { Modules } from './modules.ts';
import { asExported, neighboursOf } from './neighbours.ts';
import { linesOf, signatureOf } from './print.ts';
import { documented, stubOf } from './stubs.ts';

/** The targets of one hunt share their modules, so that each file is parsed once. */
const sharedModules = new WeakMap<Target, Modules>();

export function shareModules(target: Target, modules: Modules): void {
  sharedModules.set(target, modules);
}

/** A spec that is code must never be read as text: the façade holds all of it that may be shown. */
export function isCodeSpec(file: string): boolean {
  return isPython(file) || isJavaScript(file);
}

export async function facadeOf(project: Project, target: Target): Promise<Facade> {
  const { file, name, local = name } = target;
  const shared = sharedModules.get(target);
  const modules = shared?.project === project ? shared : new Modules(project, { python: target.interpreter });
  const routes: Route[] = target.routes ?? [{ file, path: [name] }];
  const found = (await modules.find(file, { path: [local] })) ?? (await modules.exported(file, [name]));
  if (!found?.declarations) {
    const error = modules.unread.get(file);
    throw error ?? usageError(`${file} does not declare ${name}.`, 'If the file has just changed, run the hunt again.');
  }
  const stub = await stubOf(modules, { ...target, routes });
  const code = await expanded(modules, found.declarations);
  const unit = asExported(stub ? documented(stub.declarations, code) : code, name);
  const { parts, keys, omitted } = await gather(modules, unit, stub ? [found, stub] : [found]);

  const blocks = parts.map(({ declarations }) => declarations.flatMap(linesOf).join('\n'));
  if (omitted.length > 0) blocks.push(`${isPython(file) ? '#' : '//'} Too long to show: ${omitted.join(', ')}`);
  const text = [...new Set(blocks)].join('\n\n');
  const pieces = parts.flatMap((part) => piecesOf(part, name));
  const route = routes[0]!;
  return {
    text,
    docs: distinct(
      pieces.flatMap(({ about, doc, innerDocs = [] }) => [
        ...(doc ? [{ ...doc, about }] : []),
        ...innerDocs.map(({ name: key, ...inner }) => ({ ...inner, about: `${about}.${key}` })),
      ]),
    ),
    signatures: distinct(pieces.flatMap(signatureIn)),
    neighbours: await neighboursOf(modules, { ...target, file: route.file }, { shown: text, keys }),
    importFrom: importer(project, target, route, await modules.at(route.file)),
  };
}

type Piece = Declaration & { about: string };

/** What a unit inherits is about the unit. The methods of a class that it only refers to promise nothing about it. */
function piecesOf({ declarations, role }: Part, unit: string): Piece[] {
  const within = (owner: string, members: Declaration[] = []): Piece[] =>
    members.flatMap((member) => {
      const about = member.name === '' ? owner : `${owner}.${member.name}`.replace('.[', '[');
      return [{ ...member, about }, ...within(about, member.members)];
    });
  return declarations.flatMap((one) => {
    const isOther = role === 'type' && one.kind !== 'type' && one.hasCode !== false;
    const members = one.members?.filter(({ kind }) => !isOther || kind !== 'function');
    return [{ ...one, about: one.name }, ...within(role === 'base' ? unit : one.name, members)];
  });
}

function signatureIn(piece: Piece): Passage[] {
  const { file, line, about, isTyped, members } = piece;
  // It stands for one line: that of its name.
  const text = signatureOf(piece)
    .replace(/^(?:@.*\n)+|^\s*\/\*\*[^]*?\*\/$/gm, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/:$/, '');
  return isTyped && !members && text !== '' ? [{ file, line, text, about }] : [];
}

function distinct(passages: Passage[]): Passage[] {
  const keys = passages.map(({ file, line, text }) => `${line} ${file} ${text}`);
  return passages.filter((_, at) => keys.indexOf(keys[at]!) === at);
}

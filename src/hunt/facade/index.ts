/** The outside of a unit. It is built up from the syntax tree, so that what is not asked for cannot get in. */

import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { type Facade, isCodeSpec, type Route, type Target } from '../target.ts';
import { type Declaration, type Definition, type Doc, isDefault, isPython, isStub, keyOf } from './declaration.ts';
import { expanded, gather, type Part } from './gather.ts';
import { importer } from './imports.ts';
import { Modules } from './modules.ts';
import { asExported, neighboursOf } from './neighbours.ts';
import { passagesOf } from './passages.ts';
import { docstringOf, linesOf } from './print.ts';
import { documented, stubOf } from './stubs.ts';

/** In characters. */
const LONGEST_OVERVIEW = 6000;

/** The targets of one hunt share their modules, so that each file is parsed once. */
const sharedModules = new WeakMap<Target, Modules>();

export function shareModules(target: Target, modules: Modules): void {
  sharedModules.set(target, modules);
}

export async function facadeOf(project: Project, target: Target): Promise<Facade> {
  const { file, name, local = name } = target;
  const shared = sharedModules.get(target);
  const modules = shared?.project === project ? shared : new Modules(project, { python: target.interpreter });
  const routes: Route[] = target.routes ?? [{ file, path: [name] }];
  const found = (await modules.find(file, { path: local.split('.') })) ?? (await modules.exported(file, [name]));
  if (!found?.declarations) {
    const error = modules.unread.get(file);
    throw error ?? usageError(`${file} does not declare ${name}.`, 'If the file has just changed, run the hunt again.');
  }
  const stub = await stubOf(modules, { ...target, routes });
  const code = await expanded(modules, found.declarations);
  const unit = asExported(stub ? documented(stub.declarations, code) : code, name);
  const known = stub ? [found, stub] : [found];
  const others = await declaredInSpecs(modules, target, known);
  const { parts, keys, omitted } = await gather(modules, [...unit, ...others], known);
  const route = routes[0]!;
  const overview = await overviewOf(modules, target);

  const blocks: string[] = [];
  for (const part of parts)
    blocks.push([...(await homeOf(modules, part, route)), ...part.declarations.flatMap(linesOf)].join('\n'));
  if (overview) blocks.unshift(docstringOf(overview).join('\n'));
  if (omitted.length > 0) blocks.push(`${isPython(file) ? '#' : '//'} Too long to show: ${omitted.join(', ')}`);
  const text = [...new Set(blocks)].join('\n\n');
  const { docs, signatures } = passagesOf(parts, name);
  return {
    text,
    docs: overview ? [...docs, { ...overview, about: name }] : docs,
    signatures,
    neighbours: await neighboursOf(modules, { ...target, file: route.file }, { shown: text, keys }),
    importFrom: importer(project, target, route, await modules.at(route.file)),
  };
}

/** Other code that is given as a spec, such as a reference or an interface, adds its declaration of the same name. */
async function declaredInSpecs(
  modules: Modules,
  { file, name, specs }: Target,
  known: Definition[],
): Promise<Declaration[]> {
  const declarations: Declaration[] = [];
  for (const spec of specs.filter((one) => isCodeSpec(one) && !isStub(one) && isPython(one) === isPython(file))) {
    const found = await modules.exported(spec, [name]);
    if (found?.declarations && !known.some((one) => keyOf(one) === keyOf(found)))
      declarations.push(...asExported(await expanded(modules, found.declarations), name));
  }
  return declarations;
}

/** The docstring of the unit's module, if it names the unit, or is more than a title in a file that is given as a spec. */
async function overviewOf(modules: Modules, { file, name, specs }: Target): Promise<Doc | undefined> {
  const { doc } = await modules.at(file);
  const isAbout = doc?.text.split(/[^\p{L}\d_]+/u).includes(name) && doc.text.length < LONGEST_OVERVIEW;
  return isAbout || (specs.includes(file) && doc?.text.includes('\n')) ? doc : undefined;
}

/** A test may have to import a class or an enum, and must be told from where. */
async function homeOf(modules: Modules, { declarations, role }: Part, route: Route): Promise<string[]> {
  const { name, kind, before } = declarations[0]!;
  const file = declarations[0]!.file.replace(/\.pyi$/, '.py');
  if (
    role === 'unit' ||
    file === route.file ||
    isStub(file) ||
    (kind === 'type' && before !== 'enum ') ||
    name.startsWith('_')
  )
    return [];
  if (isPython(file)) return [`# Defined in ${file}`];
  const link = (await modules.at(file)).exports.find(({ to }) => to.path[0] === name);
  return link ? [`// ${isDefault(link.name) ? 'The default export of' : 'Exported by'} ${file}`] : [];
}

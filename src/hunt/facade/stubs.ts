/** Finds the `.d.ts` or `.pyi` that declares a definition, and joins its signatures to the code's docs. */

import { posix } from 'node:path';
import { isTypeScript } from '../../languages/javascript/files.ts';
import type { Route, Target } from '../target.ts';
import { type Declaration, type Definition, isDefault, isPython, isStub } from './declaration.ts';
import { entriesOnDisk } from './entries.ts';
import type { Modules } from './modules.ts';

type Wanted = Pick<Target, 'file' | 'dir' | 'specs'> & { routes: Route[] };

export async function stubOf(modules: Modules, { file, dir, specs, routes }: Wanted): Promise<Definition | undefined> {
  const entries = isPython(file) ? [] : entriesOnDisk(modules.project, dir);
  const stubsFor = (code: string): string[] => [
    ...besides(code),
    ...entries.filter((entry) => entry.code.includes(code)).flatMap(({ stubs }) => stubs),
  ];
  const given = specs.filter((spec) => isStub(spec) && isPython(spec) === isPython(file));
  const beforeDot = (path: string): string => posix.basename(path).replace(/\..*/, '');
  // Every module may have a default export, so a name must tie the two together.
  const fits = (stub: string, route: Route): boolean =>
    !isDefault(route.path[0]) || beforeDot(stub) === beforeDot(route.file) || entries[0]!.code.includes(route.file);
  const tries = [
    ...given.flatMap((stub) => routes.filter((route) => fits(stub, route)).map(({ path }) => ({ stub, path }))),
    // What lies beside TypeScript was built from it, and may be stale.
    ...(isTypeScript(file) ? [] : routes).flatMap(({ file: code, path }) =>
      stubsFor(code).map((stub) => ({ stub, path })),
    ),
  ];
  for (const { stub, path } of tries) {
    if (!modules.has(stub)) continue;
    const found = await modules.exported(stub, isDefault(path[0]) ? ['default', ...path.slice(1)] : path);
    if (found?.declarations && isStub(found.file)) return found;
  }
  return undefined;
}

/** A Python class or function as its `.pyi` declares it and its `.py` documents it, whichever of the two was found. */
export async function withTwin(modules: Modules, found: Definition): Promise<Declaration[]> {
  const other = isStub(found.file) ? found.file.slice(0, -1) : `${found.file}i`;
  if (!isPython(found.file) || !modules.has(other)) return found.declarations;
  const twins = (await modules.at(other)).declarations.filter(({ name }) => name === found.name);
  if (twins.length === 0) return found.declarations;
  return isStub(other) ? documented(twins, found.declarations) : documented(found.declarations, twins);
}

/** In Python the code's docs come first, and bring along a member that the stub leaves to a base.
 * In JavaScript they only fill gaps. */
export function documented(stubs: Declaration[], code: Declaration[]): Declaration[] {
  const doc = code.find((one) => one.doc)?.doc;
  const takesDoc = doc && (isPython(doc.file) || !stubs.some((one) => one.doc));
  const inCode = code.flatMap(({ members = [] }) => members);
  return stubs.map((stub, at) => ({
    ...stub,
    doc: takesDoc && at === 0 ? doc : stub.doc,
    members: stub.members
      ?.map((member, place, all) => {
        const namesakes = (list: Declaration[]): Declaration[] => list.filter(({ name }) => name === member.name);
        return documented(namesakes(all), namesakes(inCode))[namesakes(all.slice(0, place)).length]!;
      })
      .concat(
        isPython(stub.file)
          ? inCode.filter((one) => one.doc && !stub.members!.some(({ name }) => name === one.name))
          : [],
      ),
  }));
}

function besides(file: string): string[] {
  if (isPython(file)) return [`${file}i`];
  return [file.replace(/\.([cm]?)jsx?$/, '.d.$1ts'), file.replace(/\.\w+$/, '.d.ts')].filter(isStub);
}

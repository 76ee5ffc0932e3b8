/** Reads Python for the proof, through the helper, and finds the files behind its imports. */

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { statsOf } from '../../core/look.ts';
import { once } from '../../core/once.ts';
import type { Project } from '../../core/project.ts';
import type { Interpreter } from '../../core/python.ts';
import { ask } from '../../languages/python/helper.ts';
import { filesBelow } from '../../project/files.ts';
import { upwards } from '../../project/folders.ts';
import type { Code, Facts, Reader, Resolved } from './facts.ts';

export async function pythonReader(project: Project, { path: interpreter }: Interpreter, dir: string): Promise<Reader> {
  const source = { file: 'a call', interpreter };
  const names = await ask(source, 'harmless', {});
  const standard = new Set(names.standard);
  const roots = await rootsOf(project, dir);
  const resolved = new Map<string, Resolved>();
  return {
    builtins: 'builtins',
    isBuiltin: (name) => names.builtins.includes(name),
    harmless: new Set(names.harmless),
    passive: new Set(names.passive),
    async read(file, mutated) {
      try {
        const text = await ask(source, 'decode', { base64: readFileSync(file, 'base64') });
        return (await ask(source, 'capabilities', { text, mutated })) as Facts;
      } catch (error) {
        if (error instanceof UserError || 'errno' in (error as Error)) return undefined;
        throw error;
      }
    },
    async readCalls(calls) {
      const texts = calls.map(({ setup, expression }) => [...setup, expression].join('\n'));
      return (await ask(source, 'callCapabilities', { texts })) as Code[];
    },
    submodule: (specifier, name) => (specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`),
    resolve(importer, specifier) {
      const dots = /^\.*/.exec(specifier)![0].length;
      const parts = specifier.slice(dots).split('.').filter(Boolean);
      if (dots > 0) return filesOf([join(importer, '../'.repeat(dots))], parts, true);
      // pytest puts a test's own folder on the path.
      const own = importer.endsWith('.call') ? [dirname(importer)] : [];
      return once(resolved, `${own[0]} ${specifier}`, () => {
        const found = filesOf([...roots, ...own], parts, false);
        const isStandard = standard.has(parts[0]!);
        const isOwn = found.loads.length > 0 && !isStandard;
        return isOwn ? found : { ...found, external: specifier, isStandard };
      });
    },
  };
}

/** Every folder that may be on the path: which of them are is up to the runner and the environment. */
async function rootsOf(project: Project, dir: string): Promise<string[]> {
  const files = (await filesBelow(project, project.root)).filter((file) => file.endsWith('.py'));
  const holders = new Set(files.map((file) => dirname(join(project.root, file))));
  const folders = new Set([...holders].flatMap((folder) => upwards(folder, project.root)));
  const outermost = [...folders].filter((folder) => !statsOf(join(folder, '__init__.py')));
  return [...new Set([project.root, join(project.root, dir), ...outermost])];
}

/** `isPackage` says that the roots are packages themselves, as for a relative import. */
function filesOf(roots: string[], parts: string[], isPackage: boolean): Resolved {
  const at = (length: number): string[] =>
    roots
      .map((root) => join(root, ...parts.slice(0, length)))
      .flatMap((path) => [join(path, '__init__.py'), ...(length > 0 ? [`${path}.py`] : [])])
      .filter((file) => statsOf(file)?.isFile());
  const lengths = [...(isPackage ? [0] : []), ...parts.map((_, index) => index + 1)];
  const isFolder = roots.some((root) => statsOf(join(root, ...parts))?.isDirectory());
  const loads = lengths.flatMap(at);
  return { files: at(parts.length), loads, holdsModules: isFolder };
}

/** The packages of a workspace, and which of them use which. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../core/look.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { PackageRef, Project } from '../../core/project.ts';
import { pathFrom, upwards } from '../folders.ts';
import { isRecord, readJsonIfAny } from '../json.ts';
import { textOf } from '../source.ts';
import { isPythonProject, pythonNameOf } from '../python/folders.ts';
import { importsBetween } from './imports.ts';
import { type Ecosystem, memberFolders, memberGlobs } from './members.ts';

export interface Member extends PackageRef {
  /** Its folder, as an absolute path. */
  path: string;
}

const DEPENDENCIES = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export class Workspace {
  /** The root's own package, which holds what lies in no other. */
  readonly top: Member;
  /** The root comes last. */
  readonly members: Member[];
  readonly #uses: Map<Member, Set<Member>>;

  constructor(top: Member, others: Member[], uses: Map<Member, Set<Member>>) {
    this.top = top;
    this.members = [...others, top];
    this.#uses = uses;
  }

  memberAt(path: string): Member {
    return innermost(this.members, path) ?? this.top;
  }

  /** Those that use it, directly or not, nearest first. */
  dependentsOf(member: Member): Member[] {
    const found = new Set([member]);
    for (const used of found) for (const other of this.members) if (this.#uses.get(other)!.has(used)) found.add(other);
    return [...found].slice(1);
  }

  /** All that these use, directly or not, in an order in which they can be built. */
  dependenciesOf(users: Member[]): Member[] {
    const [seen, ordered] = [new Set<Member>(), new Set<Member>()];
    const visit = (member: Member): void => {
      if (seen.has(member)) return;
      seen.add(member);
      for (const used of this.#uses.get(member)!) {
        visit(used);
        ordered.add(used);
      }
    };
    users.forEach(visit);
    return [...ordered];
  }
}

const knownOf = new WeakMap<Project, Map<string, Promise<Workspace | undefined>>>();

/** The nearest workspace at or above a folder. */
export function workspaceAround(
  project: Project,
  folder: string,
  ecosystem: Ecosystem,
): Promise<Workspace | undefined> {
  const known = once(knownOf, project, () => new Map());
  return once(known, `${ecosystem} ${folder}`, async () => {
    const globs = memberGlobs(folder, ecosystem);
    const own = globs && (await readWorkspace(project, folder, globs, ecosystem));
    return own ?? (folder === project.root ? undefined : workspaceAround(project, join(folder, '..'), ecosystem));
  });
}

/** The nearest folder with a manifest, whether a workspace lists it or not. */
export function packageAround(project: Project, folder: string, ecosystem: Ecosystem): Member {
  const isPackage = (dir: string): boolean =>
    ecosystem === 'python' ? isPythonProject(dir) : existsSync(join(dir, 'package.json'));
  return memberIn(project, upwards(folder, project.root).find(isPackage) ?? project.root, ecosystem);
}

export function manifestOf({ path }: Member): Record<string, unknown> {
  return readJsonIfAny(join(path, 'package.json'));
}

export function memberIn({ root }: Project, path: string, ecosystem: Ecosystem): Member {
  const member = { path, dir: pathFrom(root, path) };
  const name = ecosystem === 'python' ? pythonNameOf(path) : nameIn(member);
  return { ...member, name: typeof name === 'string' ? name : undefined };
}

/** A fixture's package.json may be broken on purpose. */
function nameIn(member: Member): unknown {
  return attempt(() => manifestOf(member).name);
}

async function readWorkspace(
  project: Project,
  folder: string,
  globs: string[],
  ecosystem: Ecosystem,
): Promise<Workspace | undefined> {
  const others = (await memberFolders(folder, globs, ecosystem)).map((path) => memberIn(project, path, ecosystem));
  if (others.length === 0) return undefined;
  const top = memberIn(project, folder, ecosystem);
  const members = [...others, top];
  const declared = ecosystem === 'python' ? declaredInPyproject : declaredInPackageJson;
  const uses = new Map(members.map((member) => [member, new Set(declared(member, members))]));
  for (const [file, used] of await importsBetween(folder, members, ecosystem))
    uses.get(innermost(members, file)!)!.add(used);
  for (const [member, used] of uses) used.delete(member);
  return new Workspace(top, others, uses);
}

function innermost(members: Member[], path: string): Member | undefined {
  return members.filter((member) => isWithin(path, member.path)).toSorted((a, b) => b.path.length - a.path.length)[0];
}

function declaredInPackageJson(member: Member, members: Member[]): Member[] {
  const manifest = manifestOf(member);
  const entries = DEPENDENCIES.map((key) => manifest[key]).flatMap((list) =>
    isRecord(list) ? Object.entries(list) : [],
  );
  const meant = new Set(
    entries.flatMap(([name, range]) => {
      const path = /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(String(range))?.[1];
      const alias = /^(?:workspace|npm):(.+)@/.exec(String(range))?.[1];
      return path === undefined ? (alias ?? name) : join(member.path, path).replace(/\/$/, '');
    }),
  );
  return members.filter(({ name, path }) => meant.has(path) || (name !== undefined && meant.has(name)));
}

/** A requirement is a string that starts with a name, in any of several tables. */
function declaredInPyproject({ path }: Member, members: Member[]): Member[] {
  const normal = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');
  const text = textOf(join(path, 'pyproject.toml')).replace(/^\s*(?:members|exclude|testpaths)\s*=\s*\[[^\]]*\]/gm, '');
  const named = new Set(
    [...text.matchAll(/(?:[[,]|^)\s*["']([\w.-]+)(?=["'\s[<>=!~;@])/gm)].map(([, name]) => normal(name!)),
  );
  return members.filter(({ name }) => name !== undefined && named.has(normal(name)));
}

/** Tells which symbols the tests mention, without running any. */

import { dirname, join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Mentions } from '../../languages/claims/shape.ts';
import { defaultsOf, keyOf, type PublicSymbol } from '../../languages/claims/symbols.ts';
import { languages } from '../../languages/index.ts';
import { filesBelow } from '../../project/files.ts';
import { roleOf } from '../../project/roles.ts';
import { textOf } from '../../project/source.ts';
import { workspaceAround } from '../../project/workspace/workspace.ts';
import type { Share } from './interface.ts';
import { spellingOf } from './nearby.ts';
import type { Library } from './library.ts';

const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|\.[^/]+)\//;

export class Naming {
  readonly #project: Project;
  /** The absolute paths of `--tests`. */
  readonly #chosen: string[] | undefined;
  readonly #mentions = new Map<string, Promise<Mentions | undefined>>();
  #files: Promise<string[]> | undefined;

  constructor(project: Project, { tests }: TestChoice) {
    this.#project = project;
    this.#chosen = tests?.map((path) => resolve(project.cwd, path));
  }

  async namedIn(share: Share): Promise<Set<PublicSymbol>> {
    const { library, symbols } = share;
    const [members, all, keys] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const mayMention = sieveFor(symbols);
    for (const file of symbols.length > 0 ? await this.#testsOf(share) : []) {
      if (!mayMention(textOf(join(this.#project.root, file)))) continue;
      const mentions = await once(this.#mentions, file, () => read(library, file));
      if (!mentions) continue;
      for (const word of mentions.members) members.add(word);
      for (const word of [...mentions.identifiers, ...mentions.members]) all.add(word);
      for (const specifier of new Set(mentions.defaults)) {
        for (const key of await defaultsOf(library.linker, specifier, file)) keys.add(key);
      }
    }
    const isNamed = ({ file, body, words }: PublicSymbol): boolean =>
      [...words.free, ...words.owners].some((word) => all.has(word)) ||
      words.members.some((word) => members.has(word)) ||
      keys.has(keyOf(file, body));
    return new Set(symbols.filter(isNamed));
  }

  /** Those of the package, of the folders above it, and of the packages that depend on it. */
  async #testsOf({ library, dir, symbols }: Share): Promise<string[]> {
    const project = this.#project;
    const { root } = project;
    const workspace = await workspaceAround(project, join(root, dir), library.isPython ? 'python' : 'javascript');
    const users = new Set(workspace?.dependentsOf(workspace.memberAt(join(root, dir))));
    const defining = new Set(symbols.map(({ file }) => file));
    const tests: string[] = [];
    for (const file of await (this.#files ??= filesBelow(project, root))) {
      const path = join(root, file);
      if (!library.reader.owns(file) || NOT_OURS.test(file)) continue;
      if (this.#chosen && !this.#chosen.some((chosen) => isWithin(path, chosen))) continue;
      const isTest = this.#chosen?.includes(path) === true || roleOf(project, file, languages) === 'test';
      if (!isTest && !(defining.has(file) && /^if \(import\.meta\.vitest\)/m.test(textOf(path)))) continue;
      const isAbove = isWithin(join(root, dir), join(root, await library.reader.packageOf(file)));
      const member = workspace?.memberAt(dirname(path));
      const isInside = isWithin(path, join(root, dir)) && member === workspace?.memberAt(join(root, dir));
      if (this.#chosen || isAbove || isInside || (member && users.has(member))) tests.push(file);
    }
    return tests;
  }
}

/** Spares the parsing of most tests. A module's default export is taken under any name, but from its file. */
function sieveFor(symbols: PublicSymbol[]): (text: string) => boolean {
  if (symbols.some(({ isDefault }) => isDefault)) return () => true;
  // Only ASCII, since a file may have another encoding. A name with none of it gives the empty clue, which all fit.
  const wordsIn = (text: string): string[] => text.split(/\W+/);
  const names = symbols.flatMap(({ file, words }) => [spellingOf(file), ...Object.values(words).flat()]);
  const clues = new Set(names.map((name) => wordsIn(name).find(Boolean) ?? ''));
  return (text) => clues.has('') || wordsIn(text).some((word) => clues.has(word));
}

/** A file among the tests may be gone, or a fixture that is broken on purpose. */
async function read(library: Library, file: string): Promise<Mentions | undefined> {
  try {
    return await library.reader.mentionsIn(await library.sourceOf(file));
  } catch (error) {
    if (error instanceof UserError || (error instanceof Error && 'syscall' in error)) return undefined;
    throw error;
  }
}

/** What the strict copies of one command share: their blueprint, and their view of the machine. */

import { delimiter, isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { Command } from '../../core/runner.ts';
import type { View } from '../../process/view.ts';
import { rootPathOf } from '../blueprint.ts';
import type { Folder } from '../tree.ts';
import type { Grants } from './grants.ts';
import type { Spared } from './hindrances.ts';
import { type Stripped, withoutSecrets } from './secrets.ts';
import { Sights } from './sights.ts';

const OWN = ['../..', '../../../package.json'].map((path) => fileURLToPath(new URL(path, import.meta.url)));
/** These name code that a process loads. */
const SEARCH_PATHS = ['NODE_PATH', 'PYTHONPATH', 'LD_LIBRARY_PATH'];
const INSTALLATIONS = /^(?:PLAYWRIGHT_BROWSERS_PATH|PUPPETEER_CACHE_DIR|(?:COREPACK|VOLTA|RUSTUP|JAVA)_HOME)$/;
const PRELOADED = /(?<=["=\s]|file:\/\/)\/(?:(?<="\/)[^"]+|[^"\s]+)/g;

interface Launched {
  command: Command;
  env: NodeJS.ProcessEnv;
  /** The copy's folder, and its root. */
  dir: string;
  root: string;
  writable: string[];
  /** What the Python environment leads to. */
  installed: string[];
}

/** What follows from one look at the project. */
interface Drawn {
  whole?: Folder;
  stripped?: Stripped;
  sights?: Sights;
}

export class StrictPolicy {
  readonly grants: Grants;
  readonly spared: Spared = new Map();
  readonly #project: Project;
  readonly #whole: () => Folder | undefined;
  #drawn: Drawn = {};

  /** `whole` gives a standard copy's blueprint, once there is one. */
  constructor(project: Project, grants: Grants, whole: () => Folder | undefined) {
    this.#project = project;
    this.grants = grants;
    this.#whole = whole;
  }

  get blueprint(): Folder | undefined {
    return this.#current.stripped?.kept;
  }

  /** What its copies lack, from the project's root. */
  get leftOut(): string[] {
    return this.#current.stripped?.leftOut ?? [];
  }

  /** Whether the config spares this file, from the project's root. */
  keeps(file: string): boolean {
    return this.grants.opened.includes(join(this.#project.root, file));
  }

  get #current(): Drawn {
    const whole = this.#whole();
    if (!whole || whole === this.#drawn.whole) return this.#drawn;
    const depth = rootPathOf(this.#project).split('/').length;
    const spared = this.grants.opened.map((path) => relative(this.#project.root, path));
    return (this.#drawn = { whole, stripped: withoutSecrets(whole, depth, spared) });
  }

  viewFor({ command, env, dir, root, writable, installed }: Launched): View {
    const original = this.#project.root;
    const sights = (this.#current.sights ??= this.#look());
    const outside = (paths: string[]): string[] => paths.filter((path) => isAbsolute(path) && !isWithin(path, dir));
    const listed = (name: string): string[] => outside(env[name]?.split(delimiter) ?? []);
    sights.addPackagesAbove(join(original, command.dir));
    for (const path of outside(command.argv.slice(0, 1))) sights.addProgram(path);
    for (const path of listed('PATH')) sights.addPrograms(path);
    for (const name of Object.keys(env)) if (INSTALLATIONS.test(name)) sights.addInstalled(env[name] ?? '/');
    if (command.python) sights.addPython(command.python);
    const preloaded = outside(env.NODE_OPTIONS?.match(PRELOADED) ?? []);
    for (const path of [...SEARCH_PATHS.flatMap(listed), ...preloaded, ...installed]) sights.addOutside(path);
    return {
      shown: [...sights.shown, dir],
      hidden: [...sights.hidden],
      writable,
      opened: this.grants.opened,
      redirected: new Map([...sights.workspaces].map((path) => [path, join(root, relative(original, path))])),
    };
  }

  #look(): Sights {
    const sights = new Sights(this.#project.root);
    sights.addProgram(process.execPath);
    for (const path of OWN) sights.addInstalled(path);
    for (const path of this.#project.config.sandbox.files) sights.add(path);
    if (this.blueprint) sights.addLinks(this.blueprint);
    return sights;
  }
}

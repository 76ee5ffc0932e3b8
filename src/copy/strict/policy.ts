/** What the strict copies of one command share: their blueprint, and their view of the machine. */

import { delimiter, isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { Command } from '../../core/runner.ts';
import type { View } from '../../process/view.ts';
import { rootPathOf } from '../blueprint.ts';
import type { Folder } from '../tree.ts';
import { withoutSecrets } from './secrets.ts';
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

export class StrictPolicy {
  readonly #project: Project;
  #whole: Folder | undefined;
  #stripped: Folder | undefined;
  #sights: Sights | undefined;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Takes a standard copy's blueprint. All else waits until a strict copy is used. */
  follow(blueprint: Folder): void {
    this.#whole = blueprint;
    this.#stripped = this.#sights = undefined;
  }

  get blueprint(): Folder | undefined {
    const depth = rootPathOf(this.#project).split('/').length;
    return (this.#stripped ??= this.#whole && withoutSecrets(this.#whole, depth));
  }

  viewFor({ command, env, dir, root, writable, installed }: Launched): View {
    const original = this.#project.root;
    const sights = (this.#sights ??= this.#look());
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
      redirected: new Map([...sights.workspaces].map((path) => [path, join(root, relative(original, path))])),
    };
  }

  #look(): Sights {
    const sights = new Sights(this.#project.root);
    sights.addProgram(process.execPath);
    for (const path of OWN) sights.addInstalled(path);
    for (const path of this.#project.config.sandbox.allow) sights.add(path);
    if (this.blueprint) sights.addLinks(this.blueprint);
    return sights;
  }
}

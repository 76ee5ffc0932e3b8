/** Opens the cache for one job, and works out what stands for the setting that each suite runs in. */

import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { digestOf, digestOfAll } from '../core/digest.ts';
import { once } from '../core/once.ts';
import type { Project } from '../core/project.ts';
import { isUnsure } from '../core/run.ts';
import type { Suites } from '../core/runner.ts';
import { offerLook } from '../core/shared-look.ts';
import { VERSION } from '../core/version.ts';
import type { Remembering } from '../engine/memory.ts';
import { Contents } from '../project/state/contents.ts';
import { type Installed, installedIn, packageFolders } from '../project/state/installed.ts';
import { variablesOf } from '../project/state/variables.ts';
import { Cache } from '../store/cache.ts';

const OWN_CODE = fileURLToPath(new URL('..', import.meta.url));

let ownDigest: string | undefined;

export class Recollection {
  readonly #project: Project;
  readonly #cache: Cache;
  readonly #contents: Contents;
  readonly #installed: Map<string, Installed>;

  /** Make it before the project is copied. `installed` keeps what it finds out about packages for later jobs. */
  constructor(project: Project, outputs: string[], installed: Map<string, Installed>) {
    this.#project = project;
    this.#cache = new Cache(project);
    this.#contents = new Contents(project.root, outputs, { build: digestOfTestbite(), look: offerLook(project) });
    this.#installed = installed;
  }

  of(suites: Suites): Remembering {
    const { root, config } = this.#project;
    const { command, dir, fast, python } = suites;
    const suite = digestOfAll(dir, command, isUnsure(fast) ? fast.unsure : fast.runner);
    const platform = [process.version, process.platform, process.arch, python?.version];
    const packages = this.#packages(suites, suite);
    const variables = variablesOf(process.env, root, this.#contents.words());
    const setting = digestOfAll(digestOfTestbite(), platform, packages, variables, config.sandbox);
    return { cache: this.#cache, contents: this.#contents, suite, setting };
  }

  /** A file that was saved during the job may not be what the tests saw, so nothing is kept then. */
  save(): void {
    this.#contents.save();
    if (this.#cache.hasNews && this.#contents.isCurrent()) this.#cache.save();
  }

  /** An edit that keeps a file's size shows only in its date, and dates mean something only within one installation. */
  #packages(suites: Suites, suite: string): string[] {
    const { root } = this.#project;
    const folders = suites.python?.sites ?? packageFolders(this.#contents.listing);
    const { portable, place, dates } = once(this.#installed, suites.python?.path ?? '', () =>
      installedIn(folders, root),
    );
    const name = digestOfAll('dates', suite, portable, place);
    const first = (this.#cache.get(name) as string | undefined) ?? dates;
    this.#cache.set(name, first);
    return first === dates ? [portable] : [portable, dates];
  }
}

/** Builds from different commits can share a version. */
function digestOfTestbite(): string {
  ownDigest ??= digestOfAll(VERSION, digestsIn(OWN_CODE));
  return ownDigest;
}

/** A `recursive` listing would take as long as reading all the files does. */
function digestsIn(dir: string): string[] {
  return readdirSync(dir, { withFileTypes: true })
    .flatMap((entry) => {
      const path = `${dir}/${entry.name}`;
      if (entry.isDirectory()) return digestsIn(path);
      return /\.(?:c?js|py)$/.test(path) ? digestOf(`${entry.name}\0${readFileSync(path, 'utf8')}`) : [];
    })
    .toSorted();
}

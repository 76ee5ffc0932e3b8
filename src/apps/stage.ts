/** The private copy in which an app's start and reset commands run, under the standard policy. */

import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { constants, homedir } from 'node:os';
import { join, relative } from 'node:path';
import { UserError } from '../core/errors.ts';
import { literally } from '../core/pattern.ts';
import type { Project } from '../core/project.ts';
import type { Interpreter } from '../core/python.ts';
import type { Child, Copy, Ending } from '../core/runner.ts';
import { hasProcessWith } from '../process/processes.ts';
import { upwards } from '../project/folders.ts';
import { environmentIn } from '../project/python/command.ts';
import { isPythonProject, listsRequirements } from '../project/python/folders.ts';
import { pythonPackageOf } from '../project/python/package.ts';

/** The launcher ends all that a command leaves behind, so this outlasts one that puts the app in the background. */
const THEN_STAY = 'TESTBITE_APP=$1 /bin/sh -c "$0" || exit; printf %s "$1"; exec sleep 2000000000';
const OF_PYTHON = /\b(?:python[\d.]*|uv|poetry|pipenv|flask|django-admin|fastapi|\w+corn)\b|\.py\b/;

export interface Line {
  command: string;
  /** An absolute path in the project. */
  dir: string;
}

export class Running {
  readonly ended: Promise<Ending>;
  readonly #child: Child;
  readonly #mark: string;
  readonly #tidy: (text: string) => string;
  #ending: Ending | undefined;

  constructor(child: Child, mark: string, tidy: (text: string) => string) {
    this.#child = child;
    this.#mark = mark;
    this.#tidy = tidy;
    this.ended = child.ended.then((ending) => (this.#ending = ending));
  }

  output(): string {
    return this.#tidy(this.#child.output().replace(this.#mark, ''));
  }

  /** How it has ended, as a phrase, once nothing of it is left. */
  end(): string | undefined {
    if (this.#ending) return phraseOf(this.#ending);
    const isOver = this.#child.output().includes(this.#mark) && !hasProcessWith(`TESTBITE_APP=${this.#mark}`);
    return isOver ? phraseOf({ code: 0 }) : undefined;
  }

  async stop(): Promise<void> {
    this.#child.kill();
    await this.ended;
  }
}

function phraseOf({ code }: Pick<Ending, 'code'>): string {
  if (code === undefined) return 'was ended by a signal';
  const [signal] = Object.entries(constants.signals).find(([, number]) => number === code - 128) ?? [];
  return `ended with exit code ${code}${signal ? ` (${signal})` : ''}`;
}

export class Stage {
  readonly copy: Copy;
  readonly #project: Project;
  readonly #env: Record<string, string>;
  readonly #python: string | undefined;

  constructor(project: Project, copy: Copy, env: Record<string, string>, python?: string) {
    this.copy = copy;
    this.#project = project;
    this.#python = python;
    // The home folder is private and is emptied at each restart, and `go run` would build everything anew.
    const modules = join(homedir(), 'go/pkg/mod');
    const go = {
      GOCACHE: join(copy.cache, 'go'),
      ...(!process.env.GOMODCACHE && existsSync(modules) && { GOMODCACHE: modules }),
    };
    // Development servers open a browser, and Python holds back what it prints to a pipe.
    this.#env = { ...go, BROWSER: 'none', PYTHONUNBUFFERED: '1', ...env };
  }

  async prepare(signal: AbortSignal): Promise<void> {
    await this.copy.prepare(signal);
    this.copy.lay(new Map());
  }

  /** The function runs it. With `stays`, what it leaves in the background lives until it is stopped. */
  async starterOf({ command, dir }: Line, stays: boolean): Promise<() => Running> {
    const { root } = this.#project;
    const named = environmentIn(command, dir);
    const python = await this.#interpreterFor({ command, dir }, named?.python ?? this.#python);
    const inProject = new RegExp(String.raw`(?<=^|[\s"'=])${literally(root)}(?=$|[\s"'/])`, 'g');
    const line = ((python && named?.command) ?? command).replaceAll(inProject, () => this.copy.root);
    return () => {
      const mark = randomUUID();
      const argv = ['/bin/sh', '-c', ...(stays ? [THEN_STAY, line, mark] : [line])];
      const child = this.copy.launch({ argv, dir: relative(root, dir), env: this.#env, python });
      return new Running(child, mark, (text) => text.replaceAll(this.copy.root, () => root));
    };
  }

  async #interpreterFor({ command, dir }: Line, chosen: string | undefined): Promise<Interpreter | undefined> {
    const { root, config } = this.#project;
    const isPythons = (folder: string): boolean =>
      isPythonProject(folder) ||
      listsRequirements(folder) ||
      ['.venv', 'venv'].some((name) => existsSync(join(folder, name)));
    if (!(chosen ?? config.python) && !OF_PYTHON.test(command) && !upwards(dir, root).some(isPythons)) return undefined;
    try {
      return (await pythonPackageOf(this.#project, relative(root, join(dir, 'app.py')), chosen)).interpreter;
    } catch (error) {
      // The app needs no Python that testbite could run its own code in.
      if (error instanceof UserError && !(this.#python ?? config.python)) return undefined;
      throw error;
    }
  }
}

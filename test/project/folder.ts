/** Temporary folders with real git in them, cut off from this machine's git config and CI variables. */

import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, onTestFinished, vi } from 'vitest';
import { UserError, type Problem } from '../../src/core/errors.ts';
import type { Language } from '../../src/core/language.ts';
import type { Project, Scope, ScopedFile } from '../../src/core/project.ts';
import { loadConfig } from '../../src/project/config.ts';
import { openProject } from '../../src/project/project.ts';
import { resolveScope } from '../../src/project/scope.ts';

type Files = Record<string, string | object>;

export function isolate(): void {
  beforeEach(() => {
    const foreign = /^(GIT_|GITHUB_|CI_|SYSTEM_PULLREQUEST_|BITBUCKET_|BUILDKITE_|CHANGE_|ghprb|XDG_)/;
    for (const name of Object.keys(process.env)) if (foreign.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', folder().path);
    vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
    vi.stubEnv('GIT_CEILING_DIRECTORIES', realpathSync(tmpdir()));
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
}

function unasked(): never {
  throw new Error('A scope needs only `owns` and `role`.');
}

const language: Language = {
  owns: (file) => /\.[jt]s$/.test(file),
  role: (file) => (/\.test\.|(^|\/)test\//.test(file) ? 'test' : /\.(d|config)\.ts$/.test(file) ? 'other' : 'source'),
  dialect: unasked,
  mutants: unasked,
  adopt: unasked,
  identify: unasked,
  follow: unasked,
  tests: unasked,
  instrument: unasked,
  outline: unasked,
};

export class Folder {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  at(name: string): Folder {
    return new Folder(join(this.path, name));
  }

  write(files: Files): this {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    }
    return this;
  }

  remove(name: string): this {
    rmSync(join(this.path, name), { recursive: true });
    return this;
  }

  git(...args: string[]): string {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'protocol.file.allow=always', 'gc.auto=0'];
    const options = [...settings, 'maintenance.auto=false'].flatMap((setting) => ['-c', setting]);
    return execFileSync('git', [...options, ...args], { cwd: this.path, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  commit(files: Files = {}): this {
    this.write(files).git('add', '--all');
    this.git('commit', '--allow-empty', '--message', 'Change');
    return this;
  }

  branch(name: string): this {
    this.git('checkout', '-b', name);
    return this;
  }

  clone(...options: string[]): Folder {
    const copy = folder();
    copy.git('clone', ...options, `file://${this.path}`, '.');
    return copy;
  }

  async scope(request: Parameters<typeof resolveScope>[1] = {}): Promise<Scope> {
    return resolveScope(await openProject(this.path), request, [language]);
  }

  async sources(request: Parameters<typeof resolveScope>[1] = {}): Promise<string[]> {
    return spell((await this.scope(request)).sources);
  }
}

export function folder(files: Files = {}): Folder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), 'testbite-test-')));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return new Folder(path).write(files);
}

/** A project at `top` with no git, whose making starts no process. The command runs in the package `inside`. */
export async function bareProject(top: Folder, inside = ''): Promise<Project> {
  const cwd = top.at(inside).path;
  return { root: top.path, cwd, packageDir: cwd, config: await loadConfig(cwd, top.path) };
}

export async function bareScope(top: Folder, request: Parameters<typeof resolveScope>[1], inside = ''): Promise<Scope> {
  return resolveScope(await bareProject(top, inside), request, [language]);
}

/** With one commit of `files`, or none without them. */
export function repository(files?: Files, branch = 'main'): Folder {
  const made = folder();
  made.git('init', '--initial-branch', branch);
  return files ? made.commit(files) : made;
}

/** As `a.ts` for a whole file, else `a.ts:2,5-6`. */
export function spell(files: ScopedFile[]): string[] {
  return files.map(({ file, lines }) =>
    lines === 'all'
      ? file
      : `${file}:${lines.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(',')}`,
  );
}

/** Ten distinct lines, with some rewritten, or removed by `null`. */
export function code(edits: Record<number, string | null> = {}, name = 'value'): string {
  const lines = Array.from({ length: 10 }, (_, n) => `export const ${name}${n + 1} = ${n + 1};`);
  return lines.map((line, n) => (edits[n + 1] === null ? '' : `${edits[n + 1] ?? line}\n`)).join('');
}

/** The usage error that an action ends in. */
export async function refusal(action: () => unknown): Promise<Omit<Problem, 'exitCode'>> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof UserError) || error.problem.exitCode !== 2) throw error;
    return { cause: error.problem.cause, remedy: error.problem.remedy };
  }
  throw new Error('Expected a usage error.');
}

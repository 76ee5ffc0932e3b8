/** Small real projects with a real Vitest in them, and the built command to run there. */

import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';
import { OPERATOR_NAMES } from '../../src/languages/ignore.ts';
import { type Folder, folder } from '../project/folder.ts';
import { type Ended, runResident } from './resident.ts';

export type { Ended };

export const ROOT = join(import.meta.dirname, '../..');
const CLI = join(ROOT, 'dist/cli/main.js');

/** Every mutant may cost a build or a plain run, so a function gets one. */
export const ONLY_ARITHMETIC = {
  ignore: { operators: ['ArrowFunction', 'BlockStatement', 'ReturnValue', 'NumberLiteral'] },
};

/** Jest's config for plain CommonJS, where loading Babel would take longer than the rest of a run. */
export const NO_BABEL = { transform: {} };

export type Major = 2 | 3 | 4 | 5;
/** A Vitest major, or another folder of test/toolchains. */
export type Toolchain = Major | string;

export interface Found {
  file: string;
  line: number;
  original: string;
  replacement: string;
  status: string;
  judgedBy?: string;
  statusReason?: string;
}

export class Project {
  readonly folder: Folder;
  readonly path: string;
  /** Stand for the user's home folder and the system's temporary one. */
  readonly home = folder();
  readonly tmp = folder();
  readonly env: NodeJS.ProcessEnv;
  node: string;
  #isResident = true;
  #hasOneWorker = true;

  constructor(within: Folder, toolchain: Toolchain = 4) {
    this.folder = within;
    this.path = within.path;
    this.node = toolchain === 5 ? (process.env.TESTBITE_TEST_NODE ?? process.execPath) : process.execPath;
    this.env = { PATH: process.env.PATH, HOME: this.home.path, TMPDIR: this.tmp.path };
    if (process.env.TESTBITE_CHROMIUM) this.env.TESTBITE_CHROMIUM = process.env.TESTBITE_CHROMIUM;
    if (isPython(toolchain)) this.env.VIRTUAL_ENV = packagesOf(toolchain);
    else linkPackages(packagesOf(toolchain), join(this.path, 'node_modules'));
  }

  /** Always in a process of its own. */
  start(...args: string[]): { child: ChildProcess; ended: Promise<Ended> } {
    const child = spawn(this.node, [CLI, ...this.#withWorkers(args)], { cwd: this.path, env: this.env });
    const printed = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (printed.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (printed.stderr += text));
    return { child, ended: new Promise((resolve) => child.on('close', (code) => resolve({ code, ...printed }))) };
  }

  run(...args: string[]): Promise<Ended> {
    if (!this.#isResident) return this.start(...args).ended;
    return runResident(this.node, this.path, this.env, this.#withWorkers(args));
  }

  /** For a test of how testbite's own process starts or ends, or of what others can see of it. */
  inNewProcesses(): this {
    this.#isResident = false;
    return this;
  }

  /** For a test in which workers might disturb each other. */
  withDefaultWorkers(): this {
    this.#hasOneWorker = false;
    return this;
  }

  /** On a busy machine, even the smallest `check` would start a second worker. */
  #withWorkers(args: string[]): string[] {
    const isLeftToUs = this.#hasOneWorker && args[0] === 'check' && !args.includes('--workers');
    return isLeftToUs ? [...args, '--workers', '1'] : args;
  }

  /** The mutants of a `check` that has to end well. The search for witnesses changes no verdict, and takes time. */
  check(...args: string[]): Promise<Found[]> {
    return this.checkAsIs(...args, '--no-witness');
  }

  async checkAsIs(...args: string[]): Promise<Found[]> {
    const { code, stdout, stderr } = await this.run('check', ...args, '--format', 'json');
    if (code !== 0) throw new Error(`testbite exited with ${code}:\n${stderr}`);
    return mutantsIn(stdout);
  }

  /** For a test that looks at no other mutant, since the plain command runs up to four times for each. */
  onlyArithmetic(): this {
    this.folder.write({ 'testbite.config.json': ONLY_ARITHMETIC });
    return this;
  }

  /** Likewise. */
  only(...wanted: string[]): this {
    const operators = OPERATOR_NAMES.filter((name) => !wanted.includes(name));
    this.folder.write({ 'testbite.config.json': { ignore: { operators } } });
    return this;
  }

  /** Every entry with its content, less the last report. */
  fingerprint(): Record<string, string> {
    const entries: Record<string, string> = {};
    const visit = (name: string): void => {
      const path = join(this.path, name);
      const stats = lstatSync(path);
      if (stats.isSymbolicLink()) entries[name] = readlinkSync(path);
      else if (stats.isFile()) entries[name] = createHash('sha1').update(readFileSync(path)).digest('hex');
      else if (name !== '.testbite') {
        entries[name] = 'folder';
        for (const child of readdirSync(path)) visit(join(name, child));
      }
    };
    visit('');
    return entries;
  }
}

function isPython(toolchain: Toolchain): boolean {
  return String(toolchain).startsWith('python');
}

export function packagesOf(toolchain: Toolchain): string {
  const name = typeof toolchain === 'string' ? toolchain : `vitest-${toolchain}`;
  return join(ROOT, 'test/toolchains', name, isPython(toolchain) ? '.venv' : 'node_modules');
}

export function linkPackages(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    if (name.startsWith('@')) linkPackages(join(from, name), join(to, name));
    else if (!existsSync(join(to, name))) symlinkSync(join(from, name), join(to, name));
  }
}

export function project(files: Record<string, string | object>, major?: Toolchain): Project {
  const manifest = { name: 'fixture', type: 'module', scripts: { test: 'vitest run' } };
  return new Project(folder({ 'package.json': manifest, ...files }), major);
}

export function mutantsIn(report: string): Found[] {
  const { files } = JSON.parse(report) as { files: Record<string, ReportedFile> };
  return Object.entries(files).flatMap(([file, { source, mutants }]) => {
    const lines = source.split('\n');
    const offset = ({ line, column }: Point): number =>
      lines.slice(0, line - 1).join('\n').length + column - Number(line === 1);
    return mutants.map(({ location: { start, end }, replacement, status, judgedBy, statusReason }) => {
      const original = source.slice(offset(start), offset(end));
      return { file, line: start.line, original, replacement, status, judgedBy, statusReason };
    });
  });
}

interface Point {
  line: number;
  column: number;
}

interface ReportedFile {
  source: string;
  mutants: (Found & { location: { start: Point; end: Point } })[];
}

/** As `Killed by vitest`, for the one mutant with this replacement. */
export function verdictOn(mutants: Found[], replacement: string): string {
  const found = mutants.filter((mutant) => mutant.replacement === replacement);
  if (found.length !== 1) throw new Error(`${found.length} mutants have the replacement ${replacement}`);
  const [{ status, judgedBy }] = found as [Found];
  return judgedBy ? `${status} by ${judgedBy}` : status;
}

/** Each mutant that was not killed, as `src/a.js a - b Survived`. */
export const undetected = (mutants: Found[]): string[] =>
  mutants
    .filter(({ status }) => status !== 'Killed')
    .map(({ file, replacement, status }) => `${file} ${replacement} ${status}`);

/** In CI nothing is skipped. */
export function need(context: TestContext, isThere: boolean, remedy: string): void {
  if (isThere) return;
  if (process.env.CI) throw new Error(remedy);
  context.skip(remedy);
}

/** The call has to succeed. `from` is Debian's package. */
export function needProgram(context: TestContext, [program, ...args]: [string, ...string[]], from: string): void {
  need(context, spawnSync(program, args).status === 0, `This needs ${program}: apt-get install ${from}`);
}

export function needToolchain(context: TestContext, toolchain: Toolchain): void {
  const hasNode = toolchain !== 5 || !!process.env.TESTBITE_TEST_NODE || Number.parseInt(process.versions.node) >= 22;
  const remedy = isPython(toolchain)
    ? 'This needs Python 3.10 or later: install it, or name one in TESTBITE_TEST_PYTHON.'
    : 'Vitest 5 needs Node.js 22.12 or later: name one in TESTBITE_TEST_NODE.';
  need(context, existsSync(packagesOf(toolchain)) && hasNode, remedy);
}

/** Runs testbite, and so the project's tests, on the newest Node.js that is at hand. */
export function useNewNode(context: TestContext, project: Project): void {
  needToolchain(context, 5);
  project.node = process.env.TESTBITE_TEST_NODE ?? process.execPath;
}

export function pythonProject(
  context: TestContext,
  files: Record<string, string>,
  toolchain: Toolchain = 'python-plain',
): Project {
  needToolchain(context, toolchain);
  return new Project(folder(files), toolchain);
}

export const SANDBOXES = ['with bubblewrap', 'without bubblewrap'] as const;

export function useSandbox(context: TestContext, { env }: Project, sandbox: (typeof SANDBOXES)[number]): void {
  if (sandbox === 'without bubblewrap') env.TESTBITE_SANDBOX = 'off';
  else need(context, hasBubblewrap(), 'This needs bubblewrap: apt-get install bubblewrap');
}

function hasBubblewrap(): boolean {
  try {
    execFileSync('bwrap', ['--unshare-pid', '--ro-bind', '/', '/', '--proc', '/proc', 'true'], { stdio: 'ignore' });
    return true;
  } catch {
    return false;
  }
}

export function needChromium(context: TestContext): void {
  const onPath = (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, 'chromium')));
  const remedy = 'This needs Chromium: apt-get install chromium, or name one in TESTBITE_CHROMIUM.';
  need(context, onPath || !!process.env.TESTBITE_CHROMIUM, remedy);
}

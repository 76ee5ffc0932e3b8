/** A command-line program in a strict copy: runs it for testbite, and lets tests run it. */

import { closeSync, constants, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { type Interpreter, isEnvironment } from '../../core/python.ts';
import { UNLIMITED } from '../../core/run.ts';
import type { Copy } from '../../core/runner.ts';
import { pathFrom, upwards } from '../../project/folders.ts';
import { isPythonProject } from '../../project/python/folders.ts';
import { pythonPackageOf } from '../../project/python/index.ts';
import { runStep } from '../../runners/reference/step.ts';
import type { Call } from '../../runtime/apps/call.ts';
import type { Invocation } from './invocation.ts';
import { keptStarter, noter, recorder, type SearchPath, starter } from './scripts.ts';

export interface Reply {
  /** Absent when it had to be ended. */
  code?: number;
  /** Both streams. */
  output: string;
}

const RECORD = fileURLToPath(new URL('../../runtime/apps/record.js', import.meta.url));
const LIMITS = { ...UNLIMITED, ms: 15_000, memoryMb: 2048 };
const PLAIN = { NO_COLOR: '1', TERM: 'dumb', COLUMNS: '120', LANGUAGE: 'en', LC_ALL: 'C.UTF-8' };
/** One pipe keeps the order of the two streams, and `head` ends a program that prints without end. */
const IN_SCRATCH = 'cd "$(mktemp -d)" && { "$0" "$@" 2>&1; printf "\\n%s" "exit $?"; } | head -c 200000';

export class Program {
  readonly invocation: Invocation;
  readonly copy: Copy;
  readonly #project: Project;
  readonly #signal: AbortSignal;
  readonly #env: Record<string, string> = {};
  #python: Interpreter | undefined;
  #path: SearchPath = { first: [], last: [] };

  constructor(project: Project, invocation: Invocation, copy: Copy, signal: AbortSignal) {
    this.#project = project;
    this.invocation = invocation;
    this.copy = copy;
    this.#signal = signal;
    // The sandbox shows the folders on the path.
    const { path } = invocation;
    if (path && !isWithin(resolve(path), project.root))
      this.#env.PATH = [process.env.PATH, dirname(path)].join(delimiter);
  }

  async prepare(python: string | undefined): Promise<void> {
    await this.copy.prepare(this.#signal);
    this.copy.lay(new Map());
    this.#python = await pythonFor(this.#project, this.invocation, python);
    const folders = (await this.#shell(['printf %s "$PATH"'])).split(delimiter);
    const isOwn = (folder: string): boolean =>
      isWithin(resolve(folder), dirname(this.copy.cache)) && existsSync(folder);
    this.#path = { first: folders.filter(isOwn), last: folders.filter((one) => existsSync(one) && !isOwn(one)) };
    this.#writeStarter();
  }

  /** In an empty folder, with no input. Several may run at once, and `tidy` undoes what they did. */
  async ask(args: string[]): Promise<Reply> {
    const printed = await this.#shell([IN_SCRATCH, join(this.copy.cache, 'start'), ...args]);
    const [, output = printed, code] = /^([^]*)\nexit (\d+)$/.exec(printed) ?? [];
    return { code: code === undefined ? undefined : Number(code), output };
  }

  tidy(): void {
    this.copy.readJournal();
    this.copy.restore('unknown');
  }

  /** With `variables`, the streams and those variables are recorded too, which a test might notice. */
  async watch<T>(run: (env: Record<string, string>) => Promise<T>, variables?: string[]): Promise<[T, Call[]]> {
    const [start, log] = [this.#writeStarter(), this.#write('calls', '')];
    const text = variables ? recorder([process.execPath, RECORD, log, variables.join(','), start]) : noter(start, log);
    const result = await run({ ...this.#env, TESTBITE_BIN: this.#write('program', text) });
    return [result, (variables ? recordedIn : notedIn)(readPlain(log))];
  }

  /** A script for this path, from the project's root, that starts the real program. */
  keptAt(file: string): string {
    const { root, cwd } = this.#project;
    const packages = upwards(cwd, root).map((folder) => join(folder, 'node_modules/.bin'));
    const bins = [...(this.#python ? [join(this.#python.prefix, 'bin')] : []), ...packages];
    const own = bins.filter((bin) => isWithin(bin, root) && existsSync(bin)).map((bin) => pathFrom(root, bin));
    return keptStarter(this.invocation, file, own);
  }

  async #shell(words: string[]): Promise<string> {
    const { root, cwd } = this.#project;
    const command = { argv: ['/bin/sh', '-c', ...words], dir: pathFrom(root, cwd), python: this.#python };
    const { output } = await runStep(this.copy, { ...command, env: { ...this.#env, ...PLAIN } }, LIMITS, this.#signal);
    this.#signal.throwIfAborted();
    return output;
  }

  #writeStarter(): string {
    return this.#write('start', starter(this.invocation, this.copy.root, this.#path));
  }

  /** Tests can write in the cache, so what is there may have been changed, or be a link. */
  #write(name: string, text: string): string {
    const path = join(this.copy.cache, name);
    rmSync(path, { force: true, recursive: true });
    writeFileSync(path, text, { flag: 'wx', mode: 0o755 });
    return path;
  }
}

/** Only a program that is sure to need Python fails for want of one. */
async function pythonFor(
  project: Project,
  { path, isPython }: Invocation,
  chosen?: string,
): Promise<Interpreter | undefined> {
  const prefix = path && basename(dirname(path)) === 'bin' ? dirname(dirname(path)) : undefined;
  const named = prefix && isEnvironment(prefix) ? prefix : chosen;
  const hasSigns = (folder: string): boolean =>
    isPythonProject(folder) || ['.venv', 'venv'].some((name) => isEnvironment(join(folder, name)));
  if (!isPython && !named && !process.env.VIRTUAL_ENV && !upwards(project.cwd, project.root).some(hasSigns))
    return undefined;
  const found = pythonPackageOf(project, pathFrom(project.root, join(project.cwd, 'program.py')), named);
  return (await (isPython || named ? found : found.catch(() => undefined)))?.interpreter;
}

function readPlain(path: string): string {
  const file = attempt(() => openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK));
  if (file === undefined) return '';
  const text = attempt(() => readFileSync(file, 'utf8'));
  closeSync(file);
  return text ?? '';
}

function notedIn(log: string): Call[] {
  const calls: Call[] = [];
  const fields = log.split('\0');
  for (let at = 0; /^\d+$/.test(fields[at] ?? '') && at + 2 < fields.length; at += 2 + Number(fields[at]))
    calls.push({ cwd: fields[at + 1]!, args: fields.slice(at + 2, at + 2 + Number(fields[at])) });
  return calls;
}

/** A call has a line for its start, and one for its end. */
function recordedIn(log: string): Call[] {
  const calls: (Call & { pid: number })[] = [];
  for (const line of log.split('\n')) {
    const entry = attempt(() => JSON.parse(line) as Call & { pid: number });
    if (Array.isArray(entry?.args)) calls.push(entry);
    else if (entry) Object.assign(calls.findLast(({ pid }) => pid === entry.pid) ?? {}, entry);
  }
  return calls;
}

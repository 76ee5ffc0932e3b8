/** The test tools and the releases that the units need, each installed once, with no install script run. */

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { cannotJudge, usageError } from '../../core/errors.ts';
import { once } from '../../core/once.ts';
import { isEnvironment } from '../../core/python.ts';
import { shortHash } from '../../models/folders.ts';
import { removeTree } from '../../process/remove-tree.ts';
import { runTool } from '../../process/tool.ts';
import type { Unit } from './corpus.ts';
import type { Release } from './manifest.ts';

export const NODE_TOOLS = { vitest: '4.1.12', 'fast-check': '4.11.1' };
export const BROWSER_TOOLS = { '@playwright/test': '1.66.1' };
const PYTHON_TOOLS = ['pytest==9.2.0', 'hypothesis==6.168.5'];
const NPM_INSTALL = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-global', '--prefer-offline'];
// Building a source archive would run its code.
const PIP_INSTALL = ['-m', 'pip', 'install', '--only-binary', ':all:', '--no-input', '--disable-pip-version-check'];

export class Installs {
  readonly #dir: string;
  readonly #signal: AbortSignal;
  readonly #given: { node?: string; browser?: string; python?: string } = {};
  readonly #made = new Map<string, Promise<string>>();

  constructor(dir: string, toolchains: string[], signal: AbortSignal) {
    this.#dir = dir;
    this.#signal = signal;
    for (const given of toolchains) {
      const path = resolve(given);
      const [node, browser] = ['vitest', '@playwright/test'].map((name) =>
        [join(path, 'node_modules'), path].find((one) => existsSync(join(one, name, 'package.json'))),
      );
      const python = [path, join(path, '.venv')].find(isEnvironment);
      if (node) this.#given.node = realpathSync(node);
      if (python) this.#given.python = realpathSync(python);
      if (browser) this.#given.browser = realpathSync(browser);
      if (node ?? browser ?? python) continue;
      throw usageError(
        `--toolchain got "${given}", which has no node_modules with Vitest or Playwright, and no virtual environment.`,
        'Name a folder with Vitest and fast-check or @playwright/test installed, or an environment with pytest and Hypothesis.',
      );
    }
  }

  /** A `node_modules` with Vitest and fast-check. */
  async nodeTools(): Promise<string> {
    return this.#given.node ?? this.#tools(NODE_TOOLS);
  }

  /** A `node_modules` with Playwright, and no browser. */
  async browserTools(): Promise<string> {
    return this.#given.browser ?? this.#tools(BROWSER_TOOLS);
  }

  /** What the tests of a unit run on. Those of an API or a command need only node:test. */
  async toolsFor({ mode, isPython }: Unit): Promise<string | undefined> {
    if (mode) return mode === 'browser' ? this.browserTools() : undefined;
    return isPython ? this.python() : this.nodeTools();
  }

  /** An interpreter with pytest and Hypothesis. */
  async python(): Promise<string> {
    const install = async (dir: string): Promise<void> => {
      await this.#run('python3', ['-m', 'venv', dir], dir);
      await this.#run(join(dir, 'bin/python'), [...PIP_INSTALL, ...PYTHON_TOOLS], dir);
    };
    const environment =
      this.#given.python ?? (await this.#kept(`pypi-tools-${shortHash(PYTHON_TOOLS.join())}`, install));
    return join(environment, 'bin/python');
  }

  /** The folder that holds it beside its dependencies. */
  release({ registry, name }: Release, version: string): Promise<string> {
    const key = `${name.replace('/', '+')}-${version}`;
    if (registry === 'npm') return this.#fromNpm(key, [`${name}@${version}`]);
    const flags = ['--no-compile', '--no-user', '--target'];
    return this.#kept(`pypi-${key}`, (dir) =>
      this.#run('python3', [...PIP_INSTALL, ...flags, dir, `${name}==${version}`], dir),
    );
  }

  #tools(versions: Record<string, string>): Promise<string> {
    const specs = Object.entries(versions).map((pair) => pair.join('@'));
    return this.#fromNpm(`tools-${shortHash(specs.join())}`, specs);
  }

  async #fromNpm(key: string, specs: string[]): Promise<string> {
    const dir = await this.#kept(`npm-${key}`, (into) => {
      writeFileSync(join(into, 'package.json'), '{ "private": true }\n');
      return this.#run('npm', [...NPM_INSTALL, '--prefix', into, ...specs], into);
    });
    return join(dir, 'node_modules');
  }

  /** A link says that a folder is complete. A virtual environment could not be renamed into place. */
  #kept(name: string, fill: (dir: string) => Promise<void>): Promise<string> {
    return once(this.#made, name, async () => {
      const link = join(this.#dir, name);
      if (existsSync(link)) return realpathSync(link);
      rmSync(link, { force: true });
      mkdirSync(this.#dir, { recursive: true });
      const dir = mkdtempSync(`${link}.`);
      try {
        await fill(dir);
        symlinkSync(basename(dir), link);
      } catch (error) {
        removeTree(dir);
        // Another run may have been quicker.
        if (!existsSync(link)) throw error;
      }
      return realpathSync(link);
    });
  }

  async #run(program: string, args: string[], cwd: string): Promise<void> {
    const { code, stderr, stdout } = await runTool(program, args, { cwd, signal: this.#signal });
    this.#signal.throwIfAborted();
    if (code === 0) return;
    const why = code === 127 ? `there is no ${program} on the PATH` : (stderr || stdout).trim().slice(0, 400);
    throw cannotJudge(
      `\`${basename(program)} ${args.filter((word) => word !== cwd).join(' ')}\` failed: ${why}`,
      'See that npm and pip reach their registries. Offline, use --corpus planted, and name test tools with --toolchain.',
    );
  }
}

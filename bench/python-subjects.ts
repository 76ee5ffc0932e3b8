/** The Python projects on which testbite and mutmut are compared, installed from their source distributions. */

import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { inWork } from './paths.ts';
import { progress } from './progress.ts';

export interface PythonSubject {
  name: string;
  version: string;
  /** What its tests need besides pytest. */
  packages: string[];
  /** The folder that holds the code, and the files or folders in it that both tools mutate. */
  source: string;
  mutate: string[];
  /** What mutmut's own copy needs besides the source and the tests. */
  alsoCopy?: string[];
}

export const PYTHON_SUBJECTS: PythonSubject[] = [
  {
    name: 'toolz',
    version: '1.2.0',
    packages: [],
    source: 'toolz',
    // The tests of `curried` fail under mutmut's instrumentation.
    mutate: ['dicttoolz', 'functoolz', 'itertoolz', 'recipes'].map((module) => `toolz/${module}.py`),
    alsoCopy: ['tlz/'],
  },
  { name: 'cachetools', version: '8.0.5', packages: [], source: 'src/cachetools', mutate: ['src/cachetools'] },
  {
    name: 'itsdangerous',
    version: '2.2.0',
    packages: ['freezegun'],
    source: 'src/itsdangerous',
    mutate: ['src/itsdangerous'],
  },
];

export interface Prepared {
  dir: string;
  /** The folder of the environment's commands. */
  bin: string;
}

/** Installs it for editing, with both tools' needs, in an environment beside it. */
export async function preparePython(subject: PythonSubject): Promise<Prepared> {
  const { name, version, packages } = subject;
  const dir = inWork(`${name}-${version}`);
  const bin = inWork(`${name}-${version}.venv`, 'bin');
  const python = join(bin, 'python');
  if (!existsSync(join(bin, 'mutmut')) || !existsSync(dir)) {
    progress(`${name}: installing`);
    const store = inWork('tarballs');
    mkdirSync(store, { recursive: true });
    const base = process.env.TESTBITE_TEST_PYTHON ?? 'python3';
    await run({ program: base, args: ['-m', 'venv', join(bin, '..')], cwd: store });
    const download = ['-m', 'pip', 'download', '--no-deps', '--no-binary', name, `${name}==${version}`];
    await run({ program: python, args: download, cwd: store });
    rmSync(dir, { recursive: true, force: true });
    await run({ program: 'tar', args: ['-xzf', join(store, `${name}-${version}.tar.gz`)], cwd: inWork() });
    await run({
      program: python,
      args: ['-m', 'pip', 'install', '-e', '.', 'pytest', 'mutmut>=3,<4', ...packages],
      cwd: dir,
    });
    appendFileSync(join(dir, 'pyproject.toml'), mutmutConfig(subject));
  }
  rmSync(join(dir, 'mutants'), { recursive: true, force: true });
  await run({ program: python, args: ['-m', 'pytest', '-q'], cwd: dir });
  return { dir, bin };
}

function mutmutConfig({ source, mutate, alsoCopy = [] }: PythonSubject): string {
  const globs = mutate.map((path) => (path.endsWith('.py') ? path : `${path}/*`));
  const settings = Object.entries({ source_paths: [source], only_mutate: globs, also_copy: alsoCopy });
  return ['', '[tool.mutmut]', ...settings.map(([key, value]) => `${key} = ${JSON.stringify(value)}`), ''].join('\n');
}

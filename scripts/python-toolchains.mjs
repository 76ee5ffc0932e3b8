/** Makes the virtual environments in test/toolchains, each from its pinned requirements. It can use no package. */

import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './run.mjs';

const TOOLCHAINS = join(import.meta.dirname, '../test/toolchains');
const TOOLS = join(TOOLCHAINS, 'python-tools/.venv/bin');
const BASES = { 'python-7': 'TESTBITE_TEST_PYTHON_OLDEST', 'python-8': 'TESTBITE_TEST_PYTHON_NEWEST' };
const IDENTIFY = 'import sys; assert sys.version_info >= (3, 10); print(sys.executable)';
const WARM_UP = `import contextlib, io, pytest
with contextlib.redirect_stdout(io.StringIO()):
    pytest.main(["--collect-only", "-p", "no:cacheprovider", "-p", "hypothesis.strategies", "bin"])`;

/** Returns the folder of ruff and mypy, or nothing where there is no Python. */
export async function readyPythonTools() {
  return (await ready('python-tools')) ? TOOLS : undefined;
}

export async function readyPythonToolchains() {
  if (!(await readyPythonTools())) return;
  const names = readdirSync(TOOLCHAINS).filter((name) => existsSync(join(TOOLCHAINS, name, 'requirements.txt')));
  await Promise.all(names.map(ready));
}

async function ready(name) {
  const venv = join(TOOLCHAINS, name, '.venv');
  const requirements = join(TOOLCHAINS, name, 'requirements.txt');
  const [python, record] = [join(venv, 'bin/python'), join(venv, 'testbite-made.json')];
  const named = process.env[BASES[name]] || process.env.TESTBITE_TEST_PYTHON;
  const wanted = { venv, pins: readFileSync(requirements, 'utf8'), named };
  const made = existsSync(python) && existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : {};
  // One that was made with a named interpreter is kept when none is named.
  if (Object.entries(wanted).every(([key, value]) => !value || made[key] === value)) return true;

  const found = spawnSync(named || 'python3', ['-c', IDENTIFY], { encoding: 'utf8' });
  if (found.status !== 0) {
    console.error(`${named || 'python3'} is not Python 3.10 or later, so ${name} is left out.`);
    console.error('To run the Python tests and checks, name an interpreter in TESTBITE_TEST_PYTHON.');
    return false;
  }
  console.error(`Installing packages in test/toolchains/${name}`);
  rmSync(venv, { recursive: true, force: true });
  // Only the tools get a pip of their own, which is slow to install. It fills the others.
  const create = ['-m', 'venv', ...(name === 'python-tools' ? [] : ['--without-pip']), venv];
  if (!(await run(found.stdout.trim(), create))) return false;
  const install = ['install', '--quiet', '--disable-pip-version-check', '--no-deps', '--requirement', requirements];
  if (!(await run(join(TOOLS, 'python'), ['-m', 'pip', '--python', python, ...install]))) return false;
  // pytest compiles its plugins anew until it has once run where it may keep them, which it may not in a sandbox.
  if (existsSync(join(venv, 'bin/hypothesis'))) await run(python, ['-c', WARM_UP], { cwd: venv });
  writeFileSync(record, JSON.stringify(wanted));
  return true;
}

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Copy } from '../../src/core/runner.ts';
import { type Folder, folder, isolate } from '../project/folder.ts';
import { openCopies, openProject, pythonPackageOf } from './built.ts';

isolate();

const venv = (name: string): string => join(import.meta.dirname, `../toolchains/python-${name}/.venv`);

interface Opened {
  copy: Copy;
  run: (...argv: string[]) => Promise<string>;
}

async function open(dir: Folder, named?: string): Promise<Opened> {
  const project = await openProject(dir.path);
  const python = (await pythonPackageOf(project, 'm.py', named)).interpreter;
  const copies = await openCopies(project);
  onTestFinished(() => copies.close());
  await copies.read([]);
  const copy = copies.make(1);
  copy.lay(new Map());
  async function run(...argv: string[]): Promise<string> {
    const child = copy.launch({ argv, dir: '.', python });
    await child.ended;
    return child.output().trim();
  }
  return { copy, run };
}

/** `listed` is installed by a path, and `found` by a finder, as setuptools does each. `library` has no bytecode. */
function editableProject(): Folder {
  const dir = folder({
    'pyproject.toml': '[project]\nname = "p"\nversion = "1"\n',
    'src/listed.py': 'X = 1\n',
    'other/found.py': 'X = 1\n',
  });
  execFileSync(join(venv('plain'), 'bin/python'), ['-m', 'venv', '--without-pip', join(dir.path, '.venv')]);
  const site = dir.at(`.venv/lib/${readdirSync(join(dir.path, '.venv/lib'))[0]}/site-packages`);
  site.write({
    'library/__init__.py': '',
    '__editable__.listed.pth': `${dir.path}/src\n`,
    '__editable__.found.pth': 'import __editable___found_finder; __editable___found_finder.install()',
    '__editable___found_finder.py': `import sys, importlib.util
MAPPING = {'found': '${dir.path}/other/found'}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + '.py')
def install(): sys.meta_path.append(Finder)
`,
  });
  return dir.write({ '.venv/bin/show': `#!${dir.path}/.venv/bin/python\nimport listed; print(listed.X)\n` });
}

function snapshot({ path }: Folder): string[] {
  const files = readdirSync(path, { recursive: true, encoding: 'utf8' });
  return files.map((file) => `${file} ${lstatSync(join(path, file)).mtimeMs}`);
}

const edit = (value: number): Map<string, string> =>
  new Map(['src/listed.py', 'other/found.py'].map((file) => [file, `X = ${value}\n`]));

describe.skipIf(!existsSync(venv('plain'))).each(['on', 'off'])('with the sandbox %s', (sandbox) => {
  test('leads editable installs to the copy, and leaves the project as it was', async () => {
    vi.stubEnv('TESTBITE_SANDBOX', sandbox);
    const dir = editableProject();
    const before = snapshot(dir);
    const { copy, run } = await open(dir);
    const show = 'import library, listed, found; print(listed.X, found.X)';
    const child = `import subprocess, sys; subprocess.run([sys.executable, '-I', '-c', '${show}'], env={})`;
    for (const value of [2, 3]) {
      copy.lay(edit(value));
      expect(await run('python', '-c', child)).toBe(`${value} ${value}`);
      copy.restore('unknown');
    }
    expect(existsSync(join(copy.root, 'src/__pycache__'))).toBe(true);
    expect(await run('.venv/bin/show')).toBe('3');
    expect(await run('sh', '-c', '. .venv/bin/activate && show')).toBe('3');
    expect(await run(join(venv('tools'), 'bin/uv'), 'run', '--offline', '--quiet', 'show')).toBe('3');
    expect(copy.readJournal()).toEqual({ sites: [], blocked: [], wroteOutside: false, connected: false });
    expect(snapshot(dir)).toEqual(before);
  });

  test("keeps a mutant from deleting the user's files", async () => {
    vi.stubEnv('TESTBITE_SANDBOX', sandbox);
    const [dir, other] = [folder({ 'data/a': '' }), folder({ 'deep/é"b': '' })];
    const home = process.env.HOME!;
    cpSync(other.path, home, { recursive: true });
    const { copy, run } = await open(dir, venv('7'));
    copy.setMutated(true);
    const paths = JSON.stringify([join(dir.path, 'data'), other.path]);
    await run('python', '-c', `import os, shutil\nfor p in [os.environ['HOME'], *${paths}]: shutil.rmtree(p, True)`);
    const files = [join(dir.path, 'data/a'), join(other.path, 'deep/é"b')];
    expect(copy.readJournal().blocked).toEqual(expect.arrayContaining(files));
    await run('python', '-c', `import os; os.system('rm -rf ${other.path}/*')`);
    expect([...files, join(home, 'deep')].filter((path) => !existsSync(path))).toEqual([]);
  });
});

describe.skipIf(!existsSync(venv('plain')))('in a copy', () => {
  test.each(['7', '8', '9'])('pytest %s runs, and compiles nothing the second time', async (name) => {
    const { copy, run } = await open(folder({ 'test_a.py': 'def test_a(tmp_path): pass\n' }), venv(name));
    expect(await run('pytest', '-q')).toContain('1 passed');
    copy.restore('unknown');
    const again = `import pytest, _testbite.guard as g
g.listeners['compile'] = lambda a: str(a[1]).endswith('.py') and print('compiled', a[1])
pytest.main(['-qs'])`;
    expect(await run('python', '-c', again)).not.toContain('compiled');
    expect(copy.readJournal()).toEqual({ sites: [], blocked: [], wroteOutside: false, connected: false });
  });

  test('a module that a run wrote leaves no bytecode to the next', async () => {
    const { copy, run } = await open(folder(), venv('8'));
    for (const value of [1, 2]) {
      const write = `import os; open('m.py', 'w').write('X = ${value}'); os.utime('m.py', (9, 9))`;
      expect(await run('python', '-c', `${write}; import m; print(m.X)`)).toBe(String(value));
      copy.restore('unknown');
    }
  });

  test('the guard tells a runner of reads and writes', async () => {
    const { copy, run } = await open(folder({ a: '' }), venv('8'));
    const script = "import _testbite.guard as g; g.on_read = g.on_write = print; open('a'); open('b', 'w')";
    expect(await run('python', '-c', script)).toBe(`a\n${copy.root}/b`);
  });
});

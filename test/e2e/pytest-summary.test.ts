/** What testbite's pytest plugin spares each run. */

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagesOf, pythonProject, ROOT } from './project.ts';

test.for([
  ['', 'False'],
  ['import hypothesis', 'True'],
] as const)("Hypothesis's summary runs only if a test has loaded it: %j", ([head, kept], context) => {
  const files = {
    'conftest.py':
      'def pytest_terminal_summary(config):\n    print("kept:", config.pluginmanager.has_plugin("hypothesispytest"))\n',
    'test_a.py': `${head}\ndef test_a(): pass\n`,
  };
  const { path } = pythonProject(context, files, 'python-9');
  const env = {
    PYTHONPATH: join(ROOT, 'src/runtime/python'),
    PYTHONDONTWRITEBYTECODE: '1',
    PYTEST_PLUGINS: '_testbite.pytest_options',
  };
  const python = join(packagesOf('python-9'), 'bin/python');
  const { status, stdout } = spawnSync(python, ['-m', 'pytest'], { cwd: path, env, encoding: 'utf8' });
  expect([status, /kept: (\w+)/.exec(stdout)?.[1]]).toEqual([0, kept]);
});

/** pytest, with none of the project's own settings, plugins and conftest.py files. */

import { basename, delimiter, dirname, relative } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import type { Interpreter } from '../../core/python.ts';
import { quote } from '../../project/script/shell.ts';
import type { Harness } from './harness.ts';
import { besideAll } from './place.ts';

/** pytest looks for no conftest.py above its config. With `--import-mode=importlib`, our `http` would hide Python's. */
const CONFIG = `# For the tests of the running program, in place of the set-up of the unit tests.
[pytest]
python_files = *_app.py
addopts = -p no:cacheprovider
`;

export function pytest(python: Interpreter, root: string): Harness {
  const { path } = python;
  const isOnPath = process.env.PATH?.split(delimiter).includes(dirname(path));
  const shown = isWithin(path, root) ? `./${relative(root, path)}` : isOnPath ? basename(path) : path;
  const config = (file: string): string => besideAll(file, 'pytest.app.ini');
  const args = (file: string): string[] => ['-m', 'pytest', '-c', config(file), file];
  return {
    name: 'pytest',
    interpreter: path,
    sample: 'import os\n\n\ndef test_says_what_must_hold():\n    assert actual == expected\n',
    companionsOf: (file) => ({ [config(file)]: CONFIG }),
    lineFor: (file) => `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 ${[shown, ...args(file)].map(quote).join(' ')}`,
    commandFor: (file) => ({
      argv: ['python', ...args(file), '-p', '_testbite.app_reporter', '--tb=line', '--show-capture=no'],
      env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1', PYTEST_ADDOPTS: '', PYTEST_PLUGINS: '' },
      python,
    }),
  };
}

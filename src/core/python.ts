/** A Python project, and the interpreter that runs its tests. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';

export interface Interpreter {
  /** Absolute, and not resolved: a virtual environment's is a link. */
  path: string;
  /** As `3.12.1`. */
  version: string;
  /** `sys.prefix`: the folder of the virtual environment, or of the installation. */
  prefix: string;
  isVirtual: boolean;
  /** The folder of the installation's own program, as `home` in pyvenv.cfg. */
  home: string;
  /** The name of its folder in `lib`, as `python3.12`. */
  library: string;
  /** The folders of installed packages, in the order of `sys.path`. */
  sites: string[];
  /** The folders that may hold those packages' commands. */
  bins: string[];
  /** The test tools that it can import. */
  has: ('pytest' | 'pytest_django' | 'django')[];
}

export interface PythonPackage {
  /** Where its tests run. An absolute path. */
  dir: string;
  /** The project's root, where the search for config files ends. */
  root: string;
  interpreter: Interpreter;
}

export interface PythonTests {
  runner: 'pytest' | 'unittest' | 'django';
  /** What follows `python`: `-m pytest`, `-m unittest discover -s tests`, `manage.py test`. */
  args: string[];
  env: Record<string, string>;
}

/** Whether a folder is a virtual environment, or one of conda's. */
export function isEnvironment(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg')) || existsSync(join(folder, 'conda-meta'));
}

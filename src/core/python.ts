/** A Python project, and the interpreter that runs its tests. */

export interface Interpreter {
  /** Absolute, and not resolved: a virtual environment's is a link. */
  path: string;
  /** As `3.12.1`. */
  version: string;
}

export interface PythonPackage {
  /** Where its tests run. An absolute path. */
  dir: string;
  interpreter: Interpreter;
}

export interface PythonTests {
  runner: 'pytest' | 'unittest' | 'django';
  /** What follows `python`: `-m pytest`, `-m unittest discover -s tests`, `manage.py test`. */
  args: string[];
  env: Record<string, string>;
}

/** Where a Python file's tests run, with which interpreter, and by which command. */

export { hasTests, pythonPackageOf } from './package.ts';
export { pythonTestsOf } from './tests.ts';

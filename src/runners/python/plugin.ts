/** The variables that load testbite's pytest plugin. Arguments would show in `sys.argv`. */

export const PYTEST_BAIL = { TESTBITE_BAIL: '1' };
export const PYTEST_GO_ON = { TESTBITE_BAIL: '0' };

export function pytestPlugin(): Record<string, string> {
  return { PYTEST_PLUGINS: [process.env.PYTEST_PLUGINS, '_testbite.pytest_options'].filter(Boolean).join(',') };
}

/** The unmutated run of a long Python suite, once it is no longer profiled. */

import { expect, type TestContext, test } from 'vitest';
import { withRuntime } from '../witness/python-runtime.ts';
import { mutantsIn, need, pythonProject, verdictOn } from './project.ts';

const NEWEST = { toolchain: 'python-8' };

function needMonitoring(context: TestContext): void {
  const has = withRuntime(context, 'import sys; print(int(hasattr(sys, "monitoring")))', NEWEST);
  need(context, has === 1, 'This needs Python 3.12 or later: name one in TESTBITE_TEST_PYTHON_NEWEST.');
}

test('each test file is told of every file that it runs, and of a process that no audit hook sees', (context) => {
  needMonitoring(context);
  const script = `import colorsys, json, multiprocessing.util, os
from _testbite import effects, glance
def ran(work):
    files = set()
    effects.contacts.clear()
    glance.collect_in(files)
    work()
    return [colorsys.__file__ in files, sorted(effects.contacts)]
convert = lambda: colorsys.rgb_to_hsv(0, 0, 0)
start = lambda: os.waitpid(multiprocessing.util.spawnv_passfds(b"/bin/true", ["true"], []), 0)
print(json.dumps([ran(work) for work in (convert, start, convert, start)]))`;
  const [converts, starts] = [
    [true, []],
    [false, ['outside']],
  ];
  expect(withRuntime(context, script, NEWEST)).toEqual([converts, starts, converts, starts]);
});

test.for([
  [0, false],
  [0.8, true],
] as const)(
  'after %d s of tests, a kill is repeated as if it had read the clock: %s',
  async ([seconds, isRepeated], context) => {
    needMonitoring(context);
    const files = {
      'calc.py': 'def add(a, b): return a + b\n',
      'test_calc.py': `import time, calc\ndef test_waits(): time.sleep(${seconds})\ndef test_adds(): assert calc.add(2, 3) == 5\n`,
    };
    const made = pythonProject(context, files, 'python-8').onlyArithmetic();
    made.env.NODE_DEBUG = 'testbite';
    const { stdout, stderr } = await made.run('check', 'calc.py', '--no-witness', '--format', 'json');
    expect(verdictOn(mutantsIn(stdout), 'a - b')).toBe('Killed by pytest');
    expect(stderr.match(/, edit, /g)!.length > 1).toBe(isRepeated);
  },
);

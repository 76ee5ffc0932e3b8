/** The real libraries honour the seed that a delivered property is given. */

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JS, lines, PY, textOf } from '../trial/drafts/drafts.ts';
import { packagesOf, project, pythonProject } from './project.ts';

test('fast-check draws the same values in each run', async () => {
  const answer = lines(
    "import fc from 'fast-check';",
    "import { test } from 'node:test';",
    "test('a', () => fc.assert(fc.property(fc.nat(), (n) => console.log('drew', n)), { numRuns: 20 }));",
  );
  const { path } = project({ 'before.js': answer, 'after.js': await textOf(answer, { ...JS, file: 'after.js' }) });
  const drawn = (file: string): unknown =>
    execFileSync(process.execPath, [file], { cwd: path })
      .toString()
      .match(/drew \d+/g);
  expect(drawn('after.js')).toEqual(drawn('after.js'));
  expect(drawn('before.js')).not.toEqual(drawn('before.js'));
});

test('Hypothesis draws the same values in each run, and stores no example', async (context) => {
  const answer = `import unittest
from hypothesis import given, settings, strategies as st

few = settings(max_examples=20)

class Tests(unittest.TestCase):
    @given(st.integers())
    def test_a(self, n):
        print(n)

    @few
    @given(st.integers())
    def test_b(self, n):
        print(n)
        assert abs(n) < 1000

unittest.main(exit=False)
`;
  const { path } = pythonProject(context, { 'after.py': await textOf(answer, PY) }, 'python-9');
  const python = join(packagesOf('python-9'), 'bin/python');
  // Where it sees CI, Hypothesis is deterministic anyway.
  const drawn = (): string => execFileSync(python, ['after.py'], { cwd: path, env: {}, stdio: 'pipe' }).toString();
  const first = drawn();
  expect(first.split('\n').length).toBeGreaterThan(100);
  expect(drawn()).toBe(first);
  expect(existsSync(join(path, '.hypothesis/examples'))).toBe(false);
});

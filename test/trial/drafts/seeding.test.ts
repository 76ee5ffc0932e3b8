/** Properties are delivered with a seed, which the real libraries honour. */

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagesOf, project, pythonProject } from '../../e2e/project.ts';
import { JS, lines, PY, textOf } from './drafts.ts';

test.for([
  ['fc.assert(p)', 'fc.assert(p, { seed: 42 })'],
  ['fc.assert(\n  p,\n)', 'fc.assert(\n  p,\n  { seed: 42 },\n)'],
  ['fc.check(p, { numRuns: 5 })', 'fc.check(p, { numRuns: 5, seed: 42 })'],
  ['fc.assert(p, { seed: Date.now() })', 'fc.assert(p, { seed: 42 })'],
  ['fc.assert(p, options())', 'fc.assert(p, { ...options(), seed: 42 })'],
  ['const o = {}; fc.assert(p, o); fc.assert(q, o)', 'const o = { seed: 42 }; fc.assert(p, o); fc.assert(q, o)'],
  ['fc.sample(a, 3)', 'fc.sample(a, { numRuns: 3, seed: 42 })'],
  ['holds(p)', 'holds(p, { seed: 42 })'],
  ['fc.assert(p, { seed: -7 })'],
  ['const seed = 7; fc.assert(p, { seed })'],
  ['assert(p); console.assert(p)'],
])('%j', async ([code, seeded = code]) => {
  const file = (body?: string): string =>
    lines("import fc, { assert as holds } from 'fast-check';", `it('a', () => { fc; holds; ${body} });`);
  expect(await textOf(file(code), JS)).toBe(file(seeded));
});

test('`test.prop` gets a seed', async () => {
  const file = (more: string): string =>
    lines("import { test } from '@fast-check/vitest';", `test.prop([a]${more})('a', f);`);
  expect(await textOf(file(''), JS)).toBe(file(', { seed: 42 }'));
});

const FIXED = 'derandomize=True, database=None, deadline=None';

test.for([
  ['from hypothesis import given\n@given(a)', `from hypothesis import given, settings\n@settings(${FIXED})\n@given(a)`],
  ['import hypothesis as h\n@h.given(a)', `import hypothesis as h\n@h.settings(${FIXED})\n@h.given(a)`],
  [
    'from hypothesis import given, settings\n@given(a)\n@settings(deadline=5, max_examples=9)',
    'from hypothesis import given, settings\n@given(a)\n@settings(deadline=None, max_examples=9, derandomize=True, database=None)',
  ],
  [
    'from hypothesis import given\nfrom django.conf import settings\n@given(settings.A)',
    `from hypothesis import given, settings as hypothesis_settings\nfrom django.conf import settings\n@hypothesis_settings(${FIXED})\n@given(settings.A)`,
  ],
  [
    'from hypothesis import given\nfrom ours import slow_settings\n@slow_settings\n@given(a)',
    `from hypothesis import given, settings\nfrom ours import slow_settings\n@settings(slow_settings, ${FIXED})\n@given(a)`,
  ],
  ['from hypothesis import *\n@given(a)', `from hypothesis import *\n@settings(${FIXED})\n@given(a)`],
  ['from pytest_bdd import given\n@given(a)'],
])('%j', async ([head, seeded = head]) => {
  expect(await textOf(`${head}\ndef test_a(a): ...\n`, PY)).toBe(`${seeded}\ndef test_a(a): ...\n`);
});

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

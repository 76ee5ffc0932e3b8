/** What `doctor` says of tests that it has no time for. */

import { expect, test } from 'vitest';
import { doctor } from '../../src/jobs/doctor.ts';
import { doctorText } from '../../src/reports/doctor.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

test('tells the suites of a script of several steps apart, and blames no runner for a lack of time', async () => {
  const { path } = folder({
    'package.json': { scripts: { test: 'node --test && cypress run' } },
    'sum.js': 'exports.sum = (a, b) => a + b;',
    'sum.test.js': '',
  });
  const text = doctorText(await doctor(path, { maxTime: 0 }), { color: false, verbose: false });
  const [, first, second] = text.split(/^JavaScript, suite [12] of 2$/m);
  expect(first).toContain('not run, since no time was left');
  expect(first).toContain('likely, with node');
  expect(second).toContain('for each mutant that survives its first step');
  expect(second).toContain('To judge by one of the steps alone');
});

import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { BULK, slyEdit } from '../copy/bulk.ts';
import { project, verdictOn } from './project.ts';

const TEST = `import { expect, test } from 'vitest';
import { add } from '../src/math.js';
import terms from './terms.json';
test('adds', () => expect(add(...terms)).toBe(2));`;

test('in a large project, no run is misled by what an earlier one kept', async () => {
  const made = project({
    ...BULK,
    'src/math.js': 'export const add = (a, b) => a + b;\n',
    'test/math.test.js': TEST,
    'test/terms.json': '[1,1]',
  });
  Object.assign(made.env, { TESTBITE_SANDBOX: 'off', NODE_DEBUG: 'testbite' });
  const verdict = async (): Promise<string> => verdictOn(await made.check('src'), 'a - b');
  const setTerms = async (terms: string): Promise<void> => {
    execSync(slyEdit('test/terms.json', terms), { cwd: made.path });
    // Until then, the file would be read again for being new.
    await sleep(60);
  };
  await setTerms('[1,1]');
  expect(await verdict()).toBe('Killed by vitest');

  await setTerms('[2,0]');
  expect(await Promise.all([verdict(), verdict()])).toEqual(['Survived by vitest', 'Survived by vitest']);

  await setTerms('[0,2]');
  const before = made.fingerprint();
  const { child, ended } = made.start('check', 'src');
  child.stderr!.on('data', (text: string) => text.includes('is built') && child.kill('SIGKILL'));
  expect((await ended).stderr).toMatch(/reuses 2\d{3} files/);
  expect(await verdict()).toBe('Killed by vitest');
  expect(made.fingerprint()).toEqual(before);
  await vi.waitFor(() => expect(readdirSync(made.tmp.path)).toEqual([`testbite-${process.getuid!()}`]), 60_000);
});

import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, type TestContext } from 'vitest';
import { Tripwire } from '../../src/process/tripwire.ts';
import { folder } from '../project/folder.ts';

function tripwireOn(context: TestContext, dir: string, size = 10): Tripwire {
  context.skip(process.platform !== 'linux', 'Only Linux has inotify.');
  const tripwire = new Tripwire({ dir, size, answers: join(folder().path, 'answers') });
  onTestFinished(() => tripwire.close());
  return tripwire;
}

test('tells what has been opened, made or removed since it was last asked', (context) => {
  const { path } = folder({ 'a/opened': '', 'a/gone': '', 'a/untouched': '' });
  const tripwire = tripwireOn(context, path);
  expect(tripwire.arm()).toBe(true);
  execSync('cat opened; rm gone; mkdir -p né/deep', { cwd: join(path, 'a') });
  expect(tripwire.touched()?.toSorted()).toEqual(['gone', 'né', 'opened'].map((name) => join(path, 'a', name)));
  expect(tripwire.touched()).toEqual([]);
});

test('knows nothing when the system allows too few watches', (context) => {
  const tripwire = tripwireOn(context, folder().path, 2 ** 40);
  expect([tripwire.arm(), tripwire.touched()]).toEqual([false, undefined]);
});

test('knows nothing once events have been lost', (context) => {
  const { path } = folder({ a: '', b: '' });
  const tripwire = tripwireOn(context, path);
  tripwire.arm();
  const children = readFileSync(`/proc/${process.pid}/task/${process.pid}/children`, 'utf8').match(/\d+/g)!;
  const helper = Number(children.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(path)));
  const queued = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  process.kill(helper, 'SIGSTOP');
  execSync(`python3 -c "import os; [os.utime('ab'[n % 2]) for n in range(${queued + 10})]"`, { cwd: path });
  process.kill(helper, 'SIGCONT');
  expect([tripwire.touched(), tripwire.touched()]).toEqual([undefined, undefined]);
});

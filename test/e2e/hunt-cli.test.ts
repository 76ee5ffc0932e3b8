/** A hunt in a real command-line program, from its help to a kept test that runs without testbite. */

import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Finding } from '../../src/core/finding.ts';
import { adviceFor } from '../../src/hunt/outside/cli/advice.ts';
import { folder } from '../project/folder.ts';
import { processesWith } from './leftovers.ts';
import { Project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const MARK = `stray-${randomUUID()}`;

// In shell, since it starts fast. `count` ought to refuse an unknown option.
const PROGRAM = `case $1 in
  --help) printf '\\033[1mUsage:\\033[0m %s count\\n\\nUnknown options exit with 2.\\n' "$0" ;;
  count) wc -l </dev/stdin | tr -d ' '; echo "counted in $PWD" >&2 ;;
  wait) sh -c 'sleep 60; :' ${MARK} >/dev/null 2>&1 & trap 'exit 7' INT; echo ready; wait ;;
  lazy) echo "ModuleNotFoundError: No module named 'yaml'" >&2; exit 1 ;;
esac
`;

const HELPER = adviceFor(false).harness[1]!.replaceAll('```', '');
const ANSWER = `import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
${HELPER}
// testbite: requirement R2, layer L1, direction D4
test('refuses an unknown option', () => {
  const dir = scratch();
  assert.equal(run(dir, ['count', join(dir, 'a b')]).status, 0);
  assert.equal(run(dir, ['count', '--odd'], { input: 'a\\nb\\n' }).status, 2);
});
test('gets a signal while its input is open', async () => {
  const child = spawn(process.env.TESTBITE_BIN, ['wait'], { cwd: scratch() });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [7, null]);
});
test('counts', () => assert.equal(run(scratch(), ['count'], { input: 'a\\n' }).stdout, '1\\n'));
test('lacks a module', () => assert.equal(run(scratch(), ['lazy']).status, 0));
`;

interface Report {
  candidates: { id: string; name: string; outcome: string }[];
  findings: Finding[];
}

test('finds a bug, shows its call, leaves no process, and keeps a test that runs alone', async (context) => {
  const site = new Project(folder({ 'my bin/tally.sh': PROGRAM }));
  useSandbox(context, site, 'with bubblewrap');
  const model = scriptedModel([['from its requirements', ANSWER]]);
  const hunt = (bin: string) => site.run('hunt', '--mode', 'cli', '--bin', bin, '--format', 'json', ...model.flags);

  const missing = await hunt('./gone');
  expect([missing.code, model.asked()]).toEqual([3, []]);
  expect(missing.stderr).toMatch(/cannot be started[^]*gone: (?:not found|No such file)/);

  const before = site.fingerprint();
  const { code, stdout, stderr } = await hunt('sh "my bin/tally.sh"');
  expect(code, stderr).toBe(0);
  const { candidates, findings } = JSON.parse(stdout) as Report;
  expect(model.asked()[0]!.prompt).toContain('$ tally --help\nUsage: my bin/tally.sh count');
  expect(Object.fromEntries(candidates.map(({ name, outcome }) => [name, outcome]))).toEqual({
    'refuses an unknown option': 'finding',
    'gets a signal while its input is open': 'unproven',
    counts: 'unproven',
    'lacks a module': 'broken',
  });
  expect(findings).toMatchObject([
    {
      requirement: { text: 'Unknown options exit with 2.' },
      scene: {
        before: [`sh "my bin/tally.sh" count '/scratch/a b'`],
        command: String.raw`printf 'a\nb\n' | sh "my bin/tally.sh" count --odd`,
        exitCode: 0,
        stdout: '2\n',
        stderr: 'counted in /scratch\n',
      },
    },
  ]);
  expect(site.fingerprint()).toEqual(before);
  expect(processesWith(MARK)).toEqual([]);

  const { waiting } = JSON.parse((await site.run('review', '--format', 'json')).stdout) as {
    waiting: Report['candidates'];
  };
  await site.run('review', '--accept', waiting.find(({ name }) => name === 'counts')!.id);
  const env = { ...site.env, TESTBITE_BIN: join(site.path, 'app-tests/cli/tally.sh') };
  const kept = spawnSync(process.execPath, ['--test-reporter=tap', 'app-tests/cli/tally.app.mjs'], {
    cwd: site.path,
    env,
  });
  expect(String(kept.stdout)).toContain('# pass 1\n# fail 0');
});

test('Ctrl-C while the program waits leaves no process', async (context) => {
  const mark = `stray-${randomUUID()}`;
  const site = new Project(folder({ 'tally.sh': PROGRAM.replace(MARK, mark) }));
  useSandbox(context, site, 'with bubblewrap');
  const waits = "test('waits', () => assert.equal(run(scratch(), ['wait']).status, 0));";
  const model = scriptedModel([['from its requirements', ANSWER.replace(/\/\/ testbite: [^]*/, waits)]]);
  const { child, ended } = site.start('hunt', '--bin', 'sh tally.sh', ...model.flags);
  await expect.poll(() => processesWith(mark), { timeout: 120_000, interval: 100 }).not.toEqual([]);
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
  await expect.poll(() => processesWith(mark), { timeout: 30_000 }).toEqual([]);
});

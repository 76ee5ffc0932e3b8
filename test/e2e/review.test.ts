/** `review` through the real command: by flags in both languages, and on a terminal. */

import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagesOf, type Project, project, pythonProject, ROOT, useSandbox } from './project.ts';

interface Reviewed {
  code: number | null;
  done: { id: string; action: string; outcome?: string; reason?: string; finding?: string }[];
  waiting: { id: string; kind: string; text: string; edit?: { text: string } }[];
}

const read = (made: Project, file: string): string => readFileSync(join(made.path, file), 'utf8');

async function review(made: Project, args: string[], input = ''): Promise<Reviewed> {
  const { child, ended } = made.start('review', '--format', 'json', ...args);
  child.stdin!.end(input);
  const { code, stdout, stderr } = await ended;
  expect(stdout, stderr).not.toBe('');
  return { code, ...(JSON.parse(stdout) as Omit<Reviewed, 'code'>) };
}

function statusOf(made: Project, program: string, ...args: string[]): number | null {
  return spawnSync(program, args, { cwd: made.path, env: made.env }).status;
}

test('in Python, edits are tried, a finding becomes an expected failure, and an outdated proof is renewed', async (context) => {
  const source = 'def fee(total):\n    return 0 if total >= 100 else 5\n\n\ndef half(n):\n    return n / 2\n';
  const tests =
    'from fees import fee, half\n\n\ndef test_fees():\n    assert [fee(1), fee(500)] == [5, 0]\n    assert half(8)\n';
  const made = pythonProject(context, { 'fees.py': source, 'test_fees.py': tests }, 'python-7');
  useSandbox(context, made, 'with bubblewrap');
  await made.run('harden', 'fees.py', '--workers', '1');
  const [fee, half] = (await review(made, [])).waiting as [Reviewed['waiting'][0], Reviewed['waiting'][0]];
  expect((await made.run('review')).stdout).toMatch(
    new RegExp(`${fee.id}  \`fee\\(100\\)\` gives[^]*\\| +assert fee\\(100\\) == 0[^]*\\+ return 0 if total > 100`),
  );

  const weak = fee.text.replace('fee(100) ==', 'fee(200) ==');
  expect(await review(made, ['--edit', fee.id], weak)).toMatchObject({
    code: 1,
    done: [{ action: 'kept', outcome: 'trivial' }],
    waiting: [{ text: fee.text, edit: { text: weak } }, {}],
  });
  const failing = 'from fees import fee\n\n\ndef test_nothing_is_free():\n    assert fee(0) == 0\n';
  const [{ finding }] = (await review(made, ['--edit', fee.id], failing)).done as [Reviewed['done'][0]];

  made.folder.write({ 'fees.py': `# Fees.\n${source}` });
  expect(await review(made, ['--accept', 'all'])).toMatchObject({
    code: 0,
    done: [fee, half].map(({ id }) => ({ id, action: 'accepted', outcome: 'delivered' })),
    waiting: [{ id: finding, kind: 'finding', text: failing }],
  });
  expect(await review(made, ['--accept', finding!])).toMatchObject({ code: 0, waiting: [] });
  expect(read(made, '.testbite/receipts.jsonl').match(/"kind":"test"/g)).toHaveLength(2);
  const python = join(packagesOf('python-7'), 'bin/python');
  expect(statusOf(made, python, '-B', '-m', 'pytest')).toBe(0);
  made.folder.write({ 'fees.py': source.replace('total >= 100', 'total >= 100 or not total') });
  expect(statusOf(made, python, '-B', '-m', 'pytest')).toBe(1);
});

/** Types each answer once its question is on the screen. */
const TERMINAL = `
import json, os, pty, sys
answers = json.loads(sys.argv[1])
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[2], sys.argv[2:])
unseen = b""
while True:
    try:
        part = os.read(terminal, 4096)
    except OSError:
        break
    if not part:
        break
    sys.stdout.buffer.write(part)
    unseen += part
    if b"Quit" in unseen.partition(b" of ")[2]:
        os.write(terminal, (answers.pop(0) if answers else "\\x03").encode())
        unseen = b""
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
`;
const DOWN = '\u001B[B';

test('on a terminal, each test is accepted, edited, dropped or skipped, and Ctrl-C loses nothing', async (context) => {
  const file = 'test/sums.witness.test.js';
  const source = [2, 3, 4, 5].map((n) => `exports.add${n} = (n) => n + ${n};\n`).join('');
  const made = project({
    'package.json': { scripts: { test: 'node --test test/*.test.js' } },
    'src/sums.js': source,
    'test/sums.test.js': `const { it } = require('node:test');\nconst assert = require('node:assert');\nconst { add2, add3, add4, add5 } = require('../src/sums.js');\nit('adds', () => assert.ok(add2(9) && add3(9) && add4(9) && add5(9)));\n`,
    'editor.sh': `sed "s/it('.*', /it('adds three', /" "$1" > "$1.new" && mv "$1.new" "$1"\n`,
  });
  useSandbox(context, made, 'with bubblewrap');
  const python = join(pythonProject(context, {}).env.VIRTUAL_ENV!, 'bin/python');
  await made.run('harden', 'src', '--workers', '1');

  const answers = ['\r', `${DOWN}\r`, '\r', `${DOWN}${DOWN}\r`, '\u0003'];
  const env = { ...made.env, TERM: 'xterm', NO_COLOR: '1', EDITOR: 'sh editor.sh' };
  const command = ['-c', TERMINAL, JSON.stringify(answers), made.node, join(ROOT, 'dist/cli/main.js'), 'review'];
  const { status, stdout } = spawnSync(python, command, { cwd: made.path, env, encoding: 'utf8', timeout: 120_000 });
  expect(stdout).toMatch(
    /1 of 4[^]*Added to[^]*Your edit is delivered[^]*Added to[^]*Dropped[^]*1 delivered test waits/,
  );
  expect(status).toBe(130);
  expect(read(made, file).match(/(?<=it\(')\w+/g)).toEqual(['add2', 'adds']);
  expect(statusOf(made, made.node, '--test', file)).toBe(0);

  // The last one pins a value that the code no longer gives.
  made.folder.write({ 'src/sums.js': source.replace('n + 5', 'n + 50') });
  made.env.TESTBITE_SANDBOX = 'off';
  expect(await review(made, ['--accept', 'all'])).toMatchObject({
    code: 3,
    done: [{ action: 'kept', reason: expect.stringContaining('only in a sandbox') }],
  });
  expect(await review(made, ['--accept', 'all', '--no-sandbox'])).toMatchObject({
    code: 1,
    done: [{ action: 'kept', reason: expect.stringContaining('src/sums.js has changed since its trial') }],
    waiting: [{ kind: 'finding' }],
  });
  expect(read(made, file)).not.toContain('add5');
  expect(existsSync(join(made.path, '.testbite/write.lock'))).toBe(false);
});

test.for([
  [['--accept', 'everything'], '"everything" is not the id of a test'],
  [['--accept', 'all', '--drop', 'all'], 'Both --accept and --drop have all'],
  [['--from', 'a.txt'], '--from has the text for --edit'],
] as const)('refuses %j', async ([args, words]) => {
  expect(await project({}).run('review', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

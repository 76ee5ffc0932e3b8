import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { folder } from '../project/folder.ts';
import { mutantsIn, type Project, project, SANDBOXES, useSandbox, verdictOn } from './project.ts';

/** As a user runs it. */
const asUsed: typeof project = (...given) =>
  project(...given)
    .inNewProcesses()
    .withDefaultWorkers();

const IMPORTS = "import { expect, test } from 'vitest';\n";
const MATH = 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n';
const WAIT = { timeout: 60_000, interval: 50 };

/** Its last mutant spins, beside a child process that has left its group, and says so in a file. */
function spinning(): { made: Project; hasSpun: () => void } {
  const signals = folder();
  const made = asUsed({
    'testbite.config.json': { sandbox: { allow: [signals.path] } },
    'src/math.js': MATH,
    'test/math.test.js': `${IMPORTS}import { spawn } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      import { add, scale } from '../src/math.js';
      test('works', () => {
        expect(add(2, 3)).toBe(5);
        if (scale(6, 3) !== 2) return;
        spawn('sleep', ['120'], { detached: true, stdio: 'ignore' });
        writeFileSync(${JSON.stringify(join(signals.path, 'spun'))}, '');
        for (const end = Date.now() + 120_000; Date.now() < end; );
      }, 120_000);`,
  });
  return { made, hasSpun: () => expect(existsSync(join(signals.path, 'spun'))).toBe(true) };
}

/** Every process that testbite starts has a folder in the project's temporary one in its environment. */
function processesOf({ tmp }: Project): string[] {
  const listed = execFileSync('ps', ['axeww'], { encoding: 'utf8', maxBuffer: Infinity });
  return listed.split('\n').filter((line) => line.includes(tmp.path));
}

async function expectNothingLeft(made: Project): Promise<void> {
  await vi.waitFor(() => expect(readdirSync(made.tmp.path)).toEqual([]), WAIT);
  await vi.waitFor(() => expect(processesOf(made)).toEqual([]), WAIT);
}

describe.for(SANDBOXES)('%s', (sandbox) => {
  test('Ctrl-C prints what is known, and leaves nothing behind', async (context) => {
    const { made, hasSpun } = spinning();
    useSandbox(context, made, sandbox);
    const before = made.fingerprint();
    const { child, ended } = made.start('check', 'src', '--format', 'json', '--workers', '1');
    await vi.waitFor(hasSpun, WAIT);
    child.kill('SIGINT');
    const { code, stdout } = await ended;

    expect(code).toBe(130);
    expect(['a - b', 'a / b'].map((edit) => verdictOn(mutantsIn(stdout), edit))).toEqual([
      'Killed by vitest',
      'Pending',
    ]);
    expect(made.fingerprint()).toEqual(before);
    await expectNothingLeft(made);
  });

  test('kill -9 leaves nothing behind, and the next run works', async (context) => {
    const { made, hasSpun } = spinning();
    useSandbox(context, made, sandbox);
    const before = made.fingerprint();
    const { child, ended } = made.start('check', 'src');
    await vi.waitFor(hasSpun, WAIT);
    expect(processesOf(made).length).toBeGreaterThan(2);
    child.kill('SIGKILL');
    await ended;

    await expectNothingLeft(made);
    expect(made.fingerprint()).toEqual(before);
    expect(verdictOn(await made.check('src/math.js:1'), 'a - b')).toBe('Killed by vitest');
  });

  test.for(['vitest', 'reference'])(
    'a mutant that deletes costs no file, under the %s runner',
    async (runner, context) => {
      const elsewhere = folder({ 'by-node/keep.txt': 'kept', 'by-shell/keep.txt': 'kept' });
      const made = asUsed({
        'test/clean.test.js': `${IMPORTS}import { clean } from '../src/clean.js';\ntest('cleans', () => clean(false));`,
      });
      made.home.write({ 'notes.txt': 'kept' });
      made.folder.write({
        'src/clean.js': `import { execSync } from 'node:child_process';
        import { rmSync } from 'node:fs';
        import { homedir } from 'node:os';
        const remove = (path) => rmSync(path, { recursive: true, force: true });
        export function clean(all) {
          if (all)
            remove(homedir());
          if (all)
            remove(${JSON.stringify(join(elsewhere.path, 'by-node'))});
          if (all)
            execSync(${JSON.stringify(`rm -rf ${join(elsewhere.path, 'by-shell')}`)});
          if (all)
            remove(${JSON.stringify(join(made.path, 'test'))});
        }`,
      });
      useSandbox(context, made.only('ConditionalExpression'), sandbox);
      const before = made.fingerprint();

      const lines = [6, 8, 10, 12].map((line) => `src/clean.js:${line}`);
      const forced = (await made.check(...lines, '--runner', runner)).filter(
        ({ replacement }) => replacement === 'true',
      );

      expect(forced).toHaveLength(4);
      expect(forced.filter(({ status }) => status === 'Killed')).toEqual([]);
      expect(readdirSync(made.home.path)).toEqual(['notes.txt']);
      expect(['by-node', 'by-shell'].map((name) => readdirSync(join(elsewhere.path, name)))).toEqual([
        ['keep.txt'],
        ['keep.txt'],
      ]);
      expect(made.fingerprint()).toEqual(before);
    },
  );
});

test('two runs at once agree, and change no file', async () => {
  const made = asUsed({
    'src/math.js': MATH,
    'test/math.test.js': `${IMPORTS}import { add } from '../src/math.js';\ntest('adds', () => expect(add(2, 3)).toBe(5));`,
  });
  const before = made.fingerprint();
  const [first, second] = await Promise.all([made.check('src'), made.check('src')]);
  expect(verdictOn(first, 'a - b')).toBe('Killed by vitest');
  expect(second).toEqual(first);
  expect(made.fingerprint()).toEqual(before);
  await expectNothingLeft(made);
});

test("a test that stages files does so in the copy's own repository", async () => {
  const made = asUsed({
    '.gitignore': 'node_modules',
    'src/math.js': MATH,
    'test/git.test.js': `${IMPORTS}import { execSync } from 'node:child_process';
      import { add } from '../src/math.js';
      test('stages', () => {
        execSync('git add --all');
        expect(execSync('git log --format=%s').toString()).toBe('Change\\n');
        add(1, 2);
      });`,
  });
  made.env.TESTBITE_SANDBOX = 'off';
  made.folder.git('init');
  made.folder.commit();
  expect(verdictOn(await made.check('src/math.js:1'), 'a - b')).toBe('Survived by vitest');
  expect(made.folder.git('status', '--porcelain')).toBe('');
});

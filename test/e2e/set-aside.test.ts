import { expect, type TestContext, test } from 'vitest';
import { type Ended, mutantsIn, NO_BABEL, type Project, project, pythonProject, verdictOn } from './project.ts';

const MATH = 'exports.add = (a, b) => a + b;\nexports.scale = (a, b) => a * b;\nexports.half = (a) => a / 2;\n';
const PYTHON_MATH = 'def add(a, b): return a + b\ndef scale(a, b): return a * b\ndef half(a): return a / 2\n';
const SCOPE = ['calc.js:1-3', 'calc.py:1-3'];

/** Only `bad` runs `half`. It would also notice an edit of `scale`, which `good` runs and does not check. */
const jsTests = (head: string, condition: string): string => `${head}
  describe('calc', () => {
    it('bad', () => { assert.equal(calc.half(4) + calc.scale(2, 3), 8); assert.ok(${condition}); });
    it('good', () => { calc.scale(2, 3); assert.equal(calc.add(2, 3), 5); });
  });`;
const pythonTests = (condition: string): string => `import random, unittest, calc
class TestCalc(unittest.TestCase):
    def test_bad(self): self.assertEqual(calc.half(4) + calc.scale(2, 3), 8); self.assertTrue(${condition})
    def test_good(self): calc.scale(2, 3); self.assertEqual(calc.add(2, 3), 5)
`;
const REQUIRES = "const assert = require('node:assert'); const calc = require('../calc.js');";

function calcProject(context: TestContext, runner: string, conditions: [js: string, python: string]): Project {
  if (runner === 'pytest' || runner === 'unittest') {
    const files = { 'calc.py': PYTHON_MATH, 'test_calc.py': pythonTests(conditions[1]) };
    return pythonProject(context, { ...files, 'testbite.config.json': JSON.stringify({ runner }) });
  }
  const [script, head, toolchain] = {
    vitest: ['vitest run --globals', "import assert from 'node:assert'; import * as calc from '../calc.js';", 4],
    jest: ['jest', REQUIRES, 'jest-30'],
    mocha: ['mocha', REQUIRES, 'mocha-11'],
    node: ['node --test', `${REQUIRES} const { describe, it } = require('node:test');`, 4],
  }[runner] as [string, string, string];
  const source = runner === 'vitest' ? MATH.replaceAll('exports.', 'export const ') : MATH;
  const manifest = { scripts: { test: script }, jest: NO_BABEL, ...(runner === 'vitest' && { type: 'module' }) };
  return project(
    { 'package.json': manifest, 'calc.js': source, 'test/calc.test.js': jsTests(head, conditions[0]) },
    toolchain,
  );
}

function setAsideIn({ stdout }: Ended): string[] {
  const { setAside } = JSON.parse(stdout).testbite as { setAside: Record<'file' | 'name' | 'kind', string>[] };
  return setAside.map(({ kind, name }) => `${kind}: ${name}`);
}

const verdictsIn = ({ stdout }: Ended): string[] =>
  ['a - b', 'a / b', 'a * 2'].map((edit) => verdictOn(mutantsIn(stdout), edit));

test.for(['vitest', 'jest', 'mocha', 'node', 'pytest', 'unittest'])(
  'under %s, a red test is named and kills nothing, and the others still judge',
  async (runner, context) => {
    const inPython = runner.endsWith('test') && runner !== 'vitest';
    const made = calcProject(context, runner, ['false', 'False']);
    const ended = await made.run('check', SCOPE[Number(inPython)]!, '--no-witness', '--format', 'json');
    expect(ended.code, ended.stderr).toBe(3);
    expect(setAsideIn(ended)).toEqual([inPython ? 'failing: TestCalc > test_bad' : 'failing: calc > bad']);
    expect(verdictsIn(ended)).toEqual([`Killed by ${runner}`, `Survived by ${runner}`, 'Pending']);
    const verified = await made.run('verify', '--sample', '1');
    expect(verified.code, verified.stdout + verified.stderr).toBe(0);
  },
);

test('--allow-failing changes the exit code, and a gate still does not pass on what is pending', async (context) => {
  const made = calcProject(context, 'mocha', ['false', 'False']);
  const allowed = await made.run('check', 'calc.js', '--allow-failing', '--no-witness');
  expect(allowed.stdout).toContain('test/calc.test.js > calc > bad: ');
  expect(allowed.stdout).toContain('only tests that are set aside reach it');
  expect(allowed.code).toBe(0);
  const refused = await made.run('report');
  expect([refused.code, refused.stdout.includes('--allow-failing')]).toEqual([3, true]);
  expect((await made.run('report', '--allow-failing', '--fail-under', '1%')).code).toBe(3);
});

test('a plain command goes on past a red test, even where its config says to stop', async (context) => {
  const made = calcProject(context, 'mocha', ['false', 'False']).onlyArithmetic();
  made.folder.write({ '.mocharc.json': { bail: true } });
  const ended = await made.run(
    'check',
    'calc.js:1-2',
    '--test-command',
    'mocha',
    '--allow-failing',
    '--no-witness',
    '--format',
    'json',
  );
  expect(setAsideIn(ended)).toEqual(['failing: calc > bad']);
  const verdicts = ['a - b', 'a / b'].map((edit) => verdictOn(mutantsIn(ended.stdout), edit));
  expect(verdicts).toEqual(['Killed by reference', 'Survived by reference']);
});

test('a command that a red test cuts short is refused', async (context) => {
  const made = calcProject(context, 'mocha', ['false', 'False']);
  const { code, stdout, stderr } = await made.run(
    'check',
    'calc.js',
    '--test-command',
    'mocha && true',
    '--allow-failing',
  );
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
  expect(stderr).toContain('calc > bad');
});

test('a test file that cannot be loaded is set aside whole', async (context) => {
  const made = calcProject(context, 'pytest', ['true', 'True']);
  made.folder.write({ 'test_broken.py': 'import no_such_module\n' });
  const ended = await made.run('check', 'calc.py', '--allow-failing', '--format', 'json');
  expect(JSON.parse(ended.stdout).testbite.setAside).toMatchObject([{ file: 'test_broken.py', name: '' }]);
  expect(verdictsIn(ended)).toEqual(Array(3).fill('Killed by pytest'));
});

test.for(['vitest', 'pytest'])(
  'under %s, a test that fails one run in five kills none of 500 survivors, and its true kills are taken back',
  async (runner, context) => {
    const numbers = Array.from({ length: 250 }, (_, n) => n);
    const inPython = runner === 'pytest';
    const made = calcProject(context, runner, ['Math.random() >= 0.2', 'random.SystemRandom().random() >= 0.2']);
    const call = inPython ? 'many.run_all()' : 'Object.values(many).forEach((f) => f(2, 3))';
    made.withDefaultWorkers().folder.write(
      inPython
        ? {
            'many.py': numbers.map((n) => `def f${n}(a, b): return a * b\n`).join(''),
            'test_calc.py': `import many\nmany.run_all = lambda: [getattr(many, f"f{n}")(2, 3) for n in range(250)]\n${pythonTests('random.SystemRandom().random() >= 0.2').replaceAll('(self): ', `(self): ${call}; `)}`,
          }
        : {
            'many.js': numbers.map((n) => `export const f${n} = (a, b) => a * b;\n`).join(''),
            'test/calc.test.js': jsTests(
              "import assert from 'node:assert'; import * as calc from '../calc.js'; import * as many from '../many.js';",
              'Math.random() >= 0.2',
            ).replaceAll(/(it\('\w+', \(\) => \{)/g, `$1 ${call};`),
          },
    );
    const ending = inPython ? 'py' : 'js';
    const ended = await made.run('check', `calc.${ending}`, `many.${ending}`, '--no-witness', '--format', 'json');
    const many = mutantsIn(ended.stdout).filter(({ file }) => file.startsWith('many'));
    expect(many.length).toBeGreaterThanOrEqual(500);
    expect(many.filter(({ status }) => status !== 'Survived')).toEqual([]);
    const calc = mutantsIn(ended.stdout).filter(({ file }) => file.startsWith('calc'));
    const verdicts = ['a - b', 'a / b', 'a * 2'].map((edit) => verdictOn(calc, edit));
    expect(verdicts).toEqual([`Killed by ${runner}`, `Survived by ${runner}`, 'Pending']);
    expect(setAsideIn(ended)).toEqual([inPython ? 'flaky: TestCalc > test_bad' : 'flaky: calc > bad']);
    expect(ended.code).toBe(0);
  },
);

test('a kill in the cache is judged again once its test is seen to vary, then and in later runs', async () => {
  const made = project(
    {
      'package.json': { scripts: { test: 'mocha' } },
      'calc.js': MATH,
      // The cache cannot see what a shell reads and writes outside the project.
      'test/calc.test.js': `${REQUIRES}
        const shell = (command) => require('node:child_process').execSync(command, { encoding: 'utf8' });
        it('bad', () => {
          const [mode, runs] = shell('cat "$MODE"; echo >> "$MODE.runs"; echo " $(wc -l < "$MODE.runs")"').split(/ +/);
          assert.ok(mode !== 'unlucky' || calc.scale(2, 3) === 6);
          assert.ok(mode !== 'flaky' || runs % 3 !== 0);
        });
        it('good', () => { for (const each of Object.values(calc)) each(2, 3); });`,
    },
    'mocha-11',
  );
  made.env.MODE = `${made.home.path}/mode`;
  made.env.TESTBITE_SANDBOX = 'off';
  const scaleWhen = async (mode: string, scope: string): Promise<string> => {
    made.home.write({ mode });
    return verdictOn(await made.check(scope), 'a / b');
  };
  expect(await scaleWhen('unlucky', 'calc.js:2')).toBe('Killed by mocha');
  expect(await scaleWhen('flaky', 'calc.js')).toBe('Survived by mocha');
  expect(await scaleWhen('steady', 'calc.js:2')).toBe('Survived by mocha');
});

const NODE_TEST =
  "const { test } = require('node:test'); const assert = require('node:assert'); const calc = require('../calc.js');";
test.for([
  [
    'a test of the same name in another file',
    'node --test',
    {
      'test/a.test.js': `${NODE_TEST} test('works', () => assert.fail()); test('other', () => {});`,
      'test/b.test.js': `${NODE_TEST} test('works', () => assert.equal(calc.add(2, 3), 5));`,
    },
    'Killed by reference',
  ],
  [
    'a promise that stays pending',
    'node --test',
    {
      'test/a.test.js': `${NODE_TEST} test('red', () => assert.fail()); test('waits', () => new Promise((done) => calc.add(2, 3) === 5 && done()));`,
    },
    'Killed by reference',
  ],
  [
    'a suite whose title ends in a colon',
    'mocha',
    {
      'test/a.test.js': `${REQUIRES} describe('math:', () => { it('red', () => assert.fail()); it('adds', () => assert.equal(calc.add(2, 3), 5)); });`,
    },
    'Killed by reference',
  ],
  [
    'an exit that only the exit code would show',
    'node --test',
    {
      'test/a.test.js': `${NODE_TEST} test('red', () => assert.fail());
        test('exits', async () => { await new Promise((done) => setTimeout(done, 100)); if (calc.add(2, 3) !== 5) process.exit(1); });`,
    },
    'RuntimeError',
  ],
] as const)('under a plain command, a red test does not excuse %s', async ([, command, tests, verdict]) => {
  const made = project({ 'package.json': {}, 'calc.js': MATH, ...tests }, 'mocha-11').onlyArithmetic();
  expect(verdictOn(await made.check('calc.js:1', '--test-command', command, '--allow-failing'), 'a - b')).toBe(verdict);
});

import { describe, expect, test } from 'vitest';
import { NO_BABEL, project, type Toolchain, useNewNode, verdictOn } from './project.ts';
import { ASSERT, CJS, ESM, expectSum, JS, manifest, TS } from './sum.ts';

describe('Jest', () => {
  test('with projects, jsdom, a global set-up, snapshots and fake timers', async () => {
    const projects = [
      { testMatch: ['**/*.dom.js'], testEnvironment: 'jsdom', setupFiles: ['./page.js'] },
      { testMatch: ['**/*.node.js'], fakeTimers: { enableGlobally: true } },
    ];
    const mutants = await project(
      {
        ...manifest('jest --ci', { jest: { projects, globalSetup: './set-up.js' } }),
        'set-up.js': "module.exports = () => { process.env.READY = 'yes'; };",
        'page.js': "document.title = 'shop';",
        'src/sum.js': `${JS}exports.sum = sum;\nexports.unchecked = unchecked;\nmodule.exports.later = (done) => setTimeout(done, 60000);\nmodule.exports.wait = (go) => new Promise((end) => go === 1 && end());`,
        'a.dom.js': `const { sum, wait } = require('./src/sum');
          test('shows', () => { document.body.append(document.title, sum(2, 3)); expect(document.body.innerHTML).toMatchInlineSnapshot('"shop5"'); });
          test('waits', () => wait(1), 100000);`,
        'b.node.js': `const { later, unchecked } = require('./src/sum');
          test('rings', () => { const done = jest.fn(); later(done); unchecked(1, 1); jest.advanceTimersByTime(60000);
            expect([done.mock.calls.length, process.env.READY]).toEqual([1, 'yes']); });`,
      },
      'jest-30',
    ).check('src');
    await expectSum('jest', Promise.resolve(mutants));
    expect([verdictOn(mutants, '60001'), verdictOn(mutants, 'go !== 1')]).toEqual(['Killed by jest', 'Killed by jest']);
  });

  test('an error after the last test is left to the plain command', async () => {
    const mutants = await project(
      {
        ...manifest('jest', { jest: NO_BABEL }),
        'src/send.js':
          'exports.send = (status) => void setTimeout(() => {\n  if (status === 500) throw new Error();\n}, 400);',
        'send.test.js': "test('sends', () => require('./src/send').send(200));",
      },
      'jest-29',
    )
      .only('EqualityOperator', 'NumberLiteral')
      .check('src/send.js:2');
    expect([verdictOn(mutants, 'status !== 500'), verdictOn(mutants, '501')]).toEqual([
      'Killed by reference',
      'Survived by jest',
    ]);
  });
});

describe('Mocha', () => {
  const BODY = "it('sums', () => { unchecked(2, 2); assert.equal(sum(2, 3), 5); });";

  test.for(['mocha-11', 'mocha-12'] as const)(
    '%s with ES modules, .mocharc and root hooks, and no state left',
    async (toolchain) => {
      const files = {
        ...manifest('c8 mocha', { type: 'module' }),
        '.mocharc.yml': 'spec: specs/*.js\nrequire: ./hooks.js\n',
        'hooks.js': 'export const mochaHooks = { beforeEach() { globalThis.runs = (globalThis.runs ?? 0) + 1; } };',
        'src/sum.js': `${ESM(JS)}\nexport const seen = new Set();`,
        'specs/a.js': `${ASSERT}import { seen, sum, unchecked } from '../src/sum.js';\n${BODY}\nit('adds', () => void seen.add(Symbol()));`,
        'specs/b.js': `${ASSERT}import { seen } from '../src/sum.js';\nit('shares', () => assert.deepEqual([seen.size, runs], [1, 3]));`,
      };
      await expectSum('mocha', project(files, toolchain).check('src'));
    },
  );

  test('with --parallel, an ES module that is required, and a test that never calls done', async () => {
    const head = "const { assert } = require('chai');\nconst { sum, unchecked, ping } = require('../src/sum');\n";
    const mutants = await project(
      {
        ...manifest('mocha --parallel --timeout 100000'),
        'src/sum.js': `${CJS}\nmodule.exports.ping = (n, done) => n === 1 && done();`,
        'test/a.js': `${head}${BODY}\nit('is new', () => { assert.isUndefined(assert.used); assert.used = true; });`,
        'test/b.js': `${head}it('pings', (done) => void ping(1, done));`,
      },
      'mocha-11',
    ).check('src');
    await expectSum('mocha', Promise.resolve(mutants));
    expect(verdictOn(mutants, 'n !== 1')).toBe('Killed by mocha');
  });
});

describe.for([false, true])('node:test, on the newest Node.js: %s', (onNewNode) => {
  const BODY = "test('sums', () => { unchecked(2, 2); assert.equal(sum(2, 3), 5); });";

  test('with tsx, a set-up module and a coverage threshold', async (context) => {
    const subject = project(
      {
        ...manifest(
          'tsx --import ./set-up.js --test --experimental-test-coverage --test-coverage-lines=100 test/*.ts',
          { type: 'module' },
        ),
        'set-up.js': "import { sum } from './src/sum.ts';\nglobalThis.early = sum(1, 1);",
        'src/sum.ts': ESM(TS),
        'test/sum.ts': `${ASSERT}import test from 'node:test';\nimport { unchecked } from '../src/sum.ts';
          test('sums', () => { unchecked(2, 2); assert.equal(globalThis.early, 2); });`,
      },
      'mocha-11',
    );
    if (onNewNode) useNewNode(context, subject);
    await expectSum('node', subject.check('src'));
  });

  test('with suites, hooks, mocks, a main module, process.exit and an await that never ends', async (context) => {
    const subject = project(
      {
        ...manifest('node --test'),
        'src/sum.js': `${CJS}\nmodule.exports.quit = (n) => n === 7 && process.exit(n);\nmodule.exports.wait = (go) => new Promise((end) => go === 'on' && end());`,
        'test/sum.js': `const assert = require('node:assert'), { after, describe, mock, test } = require('node:test');
          const { quit, sum, unchecked } = require('../src/sum');
          if (require.main === module) describe('all', () => {
            ${BODY}
            test('mocks', () => { assert.notEqual(Math.max(1, 2), 0); mock.method(Math, 'max', () => 0); mock.timers.enable(); });
            after(() => quit(1));
          });`,
        'test/wait.mjs': "import sum from '../src/sum.js';\nawait sum.wait('on');",
      },
      'mocha-12',
    );
    if (onNewNode) useNewNode(context, subject);
    const mutants = await subject.check('src');
    await expectSum('node', Promise.resolve(mutants));
    expect([verdictOn(mutants, 'n !== 7'), verdictOn(mutants, "go !== 'on'")]).toEqual([
      'Killed by node',
      'Killed by node',
    ]);
  });
});

test.for([
  ['jest', 'jest-29', 'test', /a\.test\.js > is red: expected red/],
  ['mocha a.test.js', 'mocha-12', 'it', /is red: Error: expected red/],
  ['node --test', 'mocha-12', "require('node:test')", /is red: expected red/],
] as [string, Toolchain, string, RegExp][])(
  'a red suite under `%s` is named',
  async ([script, toolchain, declare, named]) => {
    const red = `${declare}('is red', () => { throw new Error('expected red'); });`;
    const { code, stderr } = await project(
      { ...manifest(script, { jest: NO_BABEL }), 'src/sum.js': CJS, 'a.test.js': red },
      toolchain,
    ).run('check', 'src');
    expect([code, stderr]).toEqual([3, expect.stringMatching(named)]);
  },
);

describe('the reference runner says why it is needed', () => {
  const sums = "unchecked(2, 2);\nif (sum(2, 3) !== 5) throw new Error('wrong');";
  test.for([
    [
      'tsc && mocha dist/test',
      'first runs `tsc`',
      {
        'tsconfig.json': {
          compilerOptions: {
            outDir: 'dist',
            rootDir: '.',
            module: 'nodenext',
            types: [],
            lib: ['es5'],
            skipLibCheck: true,
          },
        },
        'src/sum.ts': ESM(TS),
        'test/sum.ts': `import { sum, unchecked } from '../src/sum';\ndeclare const it: any;\nit('sums', () => { ${sums} });`,
      },
    ],
    [
      'uvu test',
      'no fast runner for `uvu test`',
      {
        'src/sum.js': CJS,
        'test/sum.js': `const { test } = require('uvu'), { sum, unchecked } = require('../src/sum');\ntest('sums', () => { ${sums} });\ntest.run();`,
      },
    ],
    [
      'ava',
      'no fast runner for `ava`',
      {
        'src/sum.js': CJS,
        'test/sum.js': `const { sum, unchecked } = require('../src/sum');\nrequire('ava')('sums', (t) => { ${sums} t.pass(); });`,
      },
    ],
  ] as [string, string, object][])('%s', async ([script, why, files]) => {
    const subject = project({ ...manifest(script), ...files }, 'mocha-11').only('ArithmeticOperator');
    await expectSum('reference', subject.check('src'));
    expect((await subject.run('report')).stdout.replaceAll(/\s+/g, ' ')).toContain(why);
  });
});

/** Ways in which a fast runner, or an added flag, could end otherwise than the project's own command. */

import { expect, test } from 'vitest';
import { mutantsIn, NO_BABEL, project, type Toolchain, useNewNode, verdictOn } from './project.ts';
import { manifest } from './sum.ts';

const SUM = 'exports.sum = (a, b) => a + b;\n';
const needs = (path: string) => `const assert = require('node:assert'), { sum } = require('${path}/src/sum');\n`;
const STRONG = "it('checks', () => assert.equal(sum(2, 3), 5));";
const WEAK = "it('calls', () => void sum(2, 3));";

test.for([
  ['mocha', 'mocha-11', 'mocha'],
  ["mocha --spec './**/*.test.js' --ignore 'node_modules/**'", 'mocha-12', 'reference'],
  ['jest --testPathPattern test', 'jest-29', 'jest'],
  ['jest --bail 1 --ci true', 'jest-30', 'jest'],
] as [string, Toolchain, string][])('--tests keeps `%s` to the folder', async ([script, toolchain, runner]) => {
  const files = {
    ...manifest(script, { mocha: { spec: '{unit,units}/*.js' }, jest: NO_BABEL }),
    'src/sum.js': SUM,
    'unit/a.test.js': needs('..') + WEAK,
    'units/b.test.js': needs('..') + STRONG,
  };
  const mutants = await project(files, toolchain).onlyArithmetic().check('src', '--tests', 'unit', '--runner', runner);
  expect(verdictOn(mutants, 'a - b')).toBe(`Survived by ${runner}`);
});

test('Jest fails on a snapshot that a mutant makes obsolete, and runs source in an environment', async () => {
  const subject = project(
    {
      ...manifest('jest', { jest: { ...NO_BABEL, testEnvironment: './environment.js' } }),
      'src/names.js': "exports.names = () => [a, b];\nconst { a, b } = require('./names.json');",
      'src/names.json': { a: 'a', b: 'b' },
      'src/sum.js': 'const [x, y] = require("./sum.json");\nexports.base = x * y;',
      'src/sum.json': [2, 3],
      'environment.js': `const { base } = require('./src/sum');
        module.exports = class extends require('jest-environment-node').TestEnvironment {
          async setup() { this.global.base = base; }
        };`,
      'a.test.js': `it('lists', () => require('./src/names').names().forEach((name) => expect(name).toMatchSnapshot()));
        it('has a base', () => expect(base).toBe(6));`,
      '__snapshots__/a.test.js.snap':
        '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`lists 1`] = `"a"`;\n\nexports[`lists 2`] = `"b"`;\n',
    },
    'jest-29',
  ).onlyArithmetic();
  const mutants = await subject.check('src/names.js:1', 'src/sum.js:2');
  expect([verdictOn(mutants, '[]'), verdictOn(mutants, 'x / y')]).toEqual(['Killed by jest', 'Killed by reference']);
  expect(verdictOn(await subject.check('src/names.js:1', '--runner', 'reference'), '[]')).toBe('Killed by reference');
});

test.for([
  ['mocha', 'mocha-11'],
  ['reference', 'mocha-11'],
  ['reference', 'mocha-12'],
] as [string, Toolchain][])("code under Mocha sees the script's own arguments: %s, %s", async ([runner, toolchain]) => {
  const files = {
    ...manifest('mocha --exit a.js'),
    'src/sum.js': SUM,
    'a.js': `${needs('.')}${WEAK}\nit('has arguments', () => assert.deepEqual(process.argv.slice(2), ['--exit', 'a.js']));
      // Jest would match a pattern such as \`test\` there.
      it('has a neutral path', () => assert.doesNotMatch(require('node:path').dirname(__dirname).split('/').slice(-4).join(), /test/));`,
  };
  const mutants = await project(files, toolchain).onlyArithmetic().check('src', '--runner', runner);
  expect(verdictOn(mutants, 'a - b')).toBe(`Survived by ${runner}`);
});

test('Mocha with one job shares a process, wakes on a signal, and keeps no patch of a built-in class', async () => {
  const files = {
    ...manifest('mocha --parallel --jobs 1'),
    'src/sum.js': `${SUM}exports.product = (a, b) => a * b;`,
    'test/a.js': `${needs('..')}it('keeps', () => void (globalThis.kept = sum(2, 3)));
      it('patches', () => {
        const { prototype } = require('node:http').ServerResponse;
        assert(!prototype.patched);
        prototype.patched = true;
      });
      it('waits', (done) => {
        require('../src/sum').product(1, 1);
        process.once('SIGUSR2', () => done());
        process.kill(process.pid, 'SIGUSR2');
      });`,
    'test/b.js': "it('reads', () => require('node:assert').equal(globalThis.kept, 5));",
  };
  const mutants = await project(files, 'mocha-11').check('src');
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual(['Killed by mocha', 'Survived by mocha']);
});

test('snapshots under node:test start afresh in each run', async (context) => {
  const subject = project(
    {
      ...manifest('node --test a.js'),
      'src/sum.js': `${SUM}exports.product = (a, b) => a * b;`,
      'a.js': `const { sum, product } = require('./src/sum');
        require('node:test')('sums', (t) => { product(1, 1); t.assert.snapshot(sum(2, 3)); });`,
      'a.js.snapshot': 'exports[`sums 1`] = `\n5\n`;\n',
    },
    'mocha-12',
  );
  useNewNode(context, subject);
  const mutants = await subject.check('src');
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual(['Killed by node', 'Survived by node']);
});

test('Mocha stays fast and unshared with its own ports, an impossible path and a lasting patch of Object.prototype', async () => {
  const subject = project(
    {
      ...manifest('mocha a.js'),
      'src/sum.js': SUM,
      'a.js': `${needs('.')}const net = require('node:net');\n${STRONG}
        it('connects at once, and finds its own port taken', (done) => {
          const server = net.createServer((socket) => socket.end()).listen(0), { port } = server.address();
          net.connect(port).resume().on('close', () => net.createServer().listen(port).on('error', () => server.close(done)));
        });
        it('asks for an impossible file', () => assert(!require('node:fs').existsSync('a/'.repeat(20000))));
        after(() => void Object.defineProperty(Object.prototype, 'trap', { enumerable: true, get() { throw new Error(); } }));`,
    },
    'mocha-11',
  ).onlyArithmetic();
  expect(verdictOn(await subject.check('src'), 'a - b')).toBe('Killed by mocha');
  expect((await subject.run('report')).stdout).not.toMatch(/one\s+at\s+a\s+time/);
});

test("a runner that starts before its copy is built still heeds the project's package.json", async () => {
  const subject = project(
    {
      ...manifest('jest', { imports: { '#settings': './test/settings.js' } }),
      'jest.config.js': "module.exports = require('#settings');",
      'test/settings.js': 'module.exports = { transform: {} };',
      'src/sum.js': SUM,
      'a.test.js': needs('.') + STRONG,
    },
    'jest-29',
  ).onlyArithmetic();
  const { stdout } = await subject.inNewProcesses().run('check', '--all', '--no-witness', '--format', 'json');
  expect(verdictOn(mutantsIn(stdout), 'a - b')).toBe('Killed by jest');
});

test('in a long Mocha suite, a test that reads the clock is repeated without the other files', async () => {
  const subject = project(
    {
      ...manifest('mocha --file set-up.js'),
      'src/sum.js': `${SUM}exports.fill = (list, n) => list.push(n * 3);`,
      'set-up.js': 'global.list = [];',
      'test/a.js': "it('takes long', (done) => { require('../src/sum').fill(list, 2); setTimeout(done, 450); });",
      'test/b.js': `${needs('..')}it('sums', () => assert.equal(sum(2, 3), 5, list.slice(1) + Date.now()));
        it('needs the first', () => assert.deepEqual(list, [6]));`,
    },
    'mocha-11',
  ).onlyArithmetic();
  subject.env.NODE_DEBUG = 'testbite';
  const { stdout, stderr } = await subject.run('check', 'src', '--no-witness', '--format', 'json');
  const mutants = mutantsIn(stdout);
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'n / 3')]).toEqual(['Killed by mocha', 'Killed by mocha']);
  expect(stderr).toContain('unmutated, only sums: passed');
  expect(stderr).not.toContain('only needs the first: passed');
});

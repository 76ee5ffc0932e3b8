/** Jest and Mocha with the compilers that projects give them. */

import { describe, expect, test } from 'vitest';
import { mutantsIn, project, verdictOn } from '../project.ts';
import { ASSERT, ESM, expectSum, manifest, TS } from '../sum.ts';

describe('Jest', () => {
  const BODY = "test('sums', () => { unchecked(2, 2); expect(sum(2, 3)).toBe(5); });";
  const TSCONFIG = {
    compilerOptions: { strict: true, module: 'commonjs', target: 'es2022', lib: ['es5'], types: [] },
  };

  test('with ts-jest, an edit counts when a file that imports it has just changed too', async () => {
    const subject = project(
      {
        ...manifest('jest', { jest: { preset: 'ts-jest' } }),
        'tsconfig.json': TSCONFIG,
        'src/a.ts': "export { B } from './b';\nexport enum A { One = 3 + 4 }",
        'src/b.ts': 'export enum B { Two = 5 * 6 }',
        'a.test.ts': `import { expect, test } from '@jest/globals';\nimport * as all from './src/a';
          test('values', () => expect(JSON.stringify(all)).toMatch(/(?=.*"One":7)(?=.*"Two":30)/));`,
      },
      'jest-30',
    );
    const mutants = await subject.check('src', '--workers', '1');
    expect(mutants.filter(({ file }) => file === 'src/b.ts').length).toBeGreaterThan(0);
    expect(new Set(mutants.map(({ status, judgedBy }) => `${status} by ${judgedBy}`))).toEqual(
      new Set(['Killed by jest']),
    );
  });

  test('with ts-jest, a second worker has its own host, so that a test which writes costs no process', async () => {
    const body = `import { expect, test } from '@jest/globals';\nimport { sum, unchecked } from './src/sum';
      declare const require: any;\nrequire('fs').writeFileSync('log.txt', '');\n${BODY}`;
    const subject = project(
      {
        ...manifest('jest', { jest: { preset: 'ts-jest' } }),
        'tsconfig.json': TSCONFIG,
        'src/sum.ts': ESM(TS),
        ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}.test.ts`, body])),
      },
      'jest-30',
    ).onlyArithmetic();
    subject.env.NODE_DEBUG = 'testbite';
    const { stdout, stderr } = await subject.run('check', 'src', '--workers', '2', '--no-witness', '--format', 'json');
    await expectSum('jest', Promise.resolve(mutantsIn(stdout)));
    expect(stderr).toContain('host 2 starts');
    expect(stderr).not.toContain('needs-copy');
  });

  test("with ts-jest, a mutant's type error kills nothing, in either runner", async () => {
    const subject = project(
      {
        ...manifest('jest --coverage', { jest: { preset: 'ts-jest', coverageThreshold: { global: { lines: 101 } } } }),
        'tsconfig.json': TSCONFIG,
        'src/sum.ts': ESM(TS),
        'sum.test.ts': `import { expect, test } from '@jest/globals';\nimport { sum, unchecked } from './src/sum';\n${BODY}`,
        'emptied.json': {
          schemaVersion: '2',
          files: {
            'src/sum.ts': {
              source: ESM(TS),
              mutants: [
                {
                  id: '1',
                  mutatorName: 'ArithmeticOperator',
                  replacement: "'text'",
                  location: { start: { line: 2, column: 53 }, end: { line: 2, column: 58 } },
                  status: 'Survived',
                },
              ],
            },
          },
        },
      },
      'jest-30',
    );
    await expectSum('jest', subject.check('src'));
    const { code, stdout } = await subject.run('verify', 'emptied.json', '--format', 'json');
    expect([code, JSON.parse(stdout).replays]).toMatchObject([0, [{ original: 'a * b', observed: 'passed' }]]);
  });

  test('with @swc/jest and ES modules, started by node', async () => {
    const jest = { transform: { '\\.ts$': '@swc/jest' }, extensionsToTreatAsEsm: ['.ts'] };
    const files = {
      ...manifest('node --experimental-vm-modules node_modules/jest/bin/jest.js -w 2', { type: 'module', jest }),
      'src/sum.ts': ESM(TS),
      'sum.test.ts': `const { sum, unchecked } = await import('./src/sum');\nexport {};\n${BODY}`,
    };
    await expectSum('jest', project(files, 'jest-30').check('src'));
  });
});

describe('Mocha', () => {
  const BODY = "it('sums', () => { unchecked(2, 2); assert.equal(sum(2, 3), 5); });";

  test.for([
    ['mocha --import=tsx test/*.ts', 'module'],
    ["mocha -r tsx/cjs 'test/**/*.ts'", 'commonjs'],
    ['mocha --require ts-node/register --extension ts', 'commonjs'],
  ])('%s', async ([script, type]) => {
    const files = {
      ...manifest(script!, { type }),
      'tsconfig.json': {
        compilerOptions: { module: 'nodenext', strict: true, types: [], lib: ['es5'], skipLibCheck: true },
      },
      'src/sum.ts': ESM(TS),
      'test/sum.ts': `${ASSERT}import { sum, unchecked } from '../src/sum${type === 'module' ? '.js' : ''}';\n${BODY}`,
    };
    await expectSum('mocha', project(files, 'mocha-11').check('src'));
  });

  test.for([
    ['mocha -r ./env.js -r ts-node/register a.ts', {}, 'mocha'],
    ['nyc mocha a.ts', { nyc: { require: ['ts-node/register'] } }, 'mocha'],
  ] as [string, object, string][])('`%s` loads its compiler as the script does', async ([script, more, runner]) => {
    const options = (useDefineForClassFields: boolean) => ({
      compilerOptions: { module: 'commonjs', target: 'es2022', useDefineForClassFields },
      'ts-node': { transpileOnly: true },
    });
    const files = {
      ...manifest(script, more),
      'env.js': "process.env.TS_NODE_PROJECT = 'other.json';",
      'tsconfig.json': options(script.startsWith('nyc')),
      'other.json': options(true),
      'src/sum.ts': 'export class Box { size?: number }\nexport const sum = (a: number, b: number) => a + b;',
      'a.ts': `import { Box, sum } from './src/sum';
      it('sums', () => { if ('size' in new Box() && sum(2, 3) !== 5) throw new Error('wrong'); });`,
    };
    expect(verdictOn(await project(files, 'mocha-11').check('src'), 'a - b')).toBe(`Killed by ${runner}`);
  });
});

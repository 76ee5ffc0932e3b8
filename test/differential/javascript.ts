/** A plan as a JavaScript or TypeScript project. */

import { type Call, importsOf, type Plan, type TestFile, type Unit, unitsOf } from './plan.ts';
import { deferredIn, MOCKED, resultsOf } from './results.ts';
import { SHAPES } from './shapes.ts';
import { modulesOf, namesOf, sourceOf, textOf } from './source.ts';

export type Dialect = 'esm' | 'commonjs' | 'typescript';

interface Framework {
  script: string;
  /** Where the test functions come from, unless they are global. */
  api?: [names: string, from: string];
  afterAll: string;
  /** The object with `mock` and `spyOn`. */
  mocker?: string;
}

const FRAMEWORKS = {
  vitest: {
    script: 'vitest run',
    api: ['{ afterAll, beforeEach, describe, it, vi }', 'vitest'],
    afterAll: 'afterAll',
    mocker: 'vi',
  },
  jest: { script: 'jest', afterAll: 'afterAll', mocker: 'jest' },
  mocha: { script: 'mocha', afterAll: 'after' },
  node: { script: 'node --test', api: ['{ after, beforeEach, describe, it }', 'node:test'], afterAll: 'after' },
} satisfies Record<string, Framework>;

export function javascriptFiles(
  wanted: Plan,
  runner: keyof typeof FRAMEWORKS,
  dialect: Dialect,
): Record<string, string> {
  const framework: Framework = FRAMEWORKS[runner];
  const plan = {
    ...wanted,
    files: wanted.files.map((file) => ({ ...file, mocksModule: file.mocksModule && !!framework.mocker })),
  };
  const results = resultsOf(plan, { isPython: false, sharesProcess: runner === 'mocha' });
  const ending = dialect === 'typescript' ? 'ts' : 'js';
  const files: Record<string, string> = {
    'package.json': JSON.stringify({
      type: dialect === 'commonjs' || runner === 'jest' ? 'commonjs' : 'module',
      scripts: { test: framework.script },
      jest: runner === 'jest' ? { transform: dialect === 'typescript' ? { '\\.ts$': '@swc/jest' } : {} } : undefined,
    }),
  };
  for (const [nth, units] of modulesOf(plan).entries()) {
    const names = units.map(namesOf).join(', ');
    files[`src/m${nth}.${ending}`] = textOf(
      units.some(({ shape }) => shape === SHAPES.lockFile) && importOf('fs', 'node:fs', dialect),
      ...importsOf(plan, nth).map((unit) => importOf(`{ ${unit.name} }`, pathOf('.', unit.module, dialect), dialect)),
      ...units.map((unit) => sourceOf(unit, 'javascript')),
      dialect === 'commonjs' ? `module.exports = { ${names} };` : `export { ${names} };`,
    ).replaceAll(/\/\*(.*?)\*\//g, dialect === 'typescript' ? '$1' : '');
  }
  for (const [nth, file] of plan.files.entries())
    files[`test/t${nth}.test.${ending}`] = textOf(
      file.mocksModule && moduleMock(modulesOf(plan)[0]!, framework, dialect),
      testFileOf(file, results, framework, dialect),
    );
  return files;
}

function importOf(names: string, from: string, dialect: Dialect): string {
  return dialect === 'commonjs' ? `const ${names} = require('${from}');` : `import ${names} from '${from}';`;
}

function pathOf(folder: string, module: number, dialect: Dialect): string {
  return `${folder}/m${module}${dialect === 'esm' ? '.js' : ''}`;
}

function moduleMock(units: Unit[], { mocker }: Framework, dialect: Dialect): string {
  const members = units.map(({ name }) => `${name}: () => ${MOCKED}, ${name}Service: { rate() {} }`);
  return `${mocker}.mock('${pathOf('../src', 0, dialect)}', () => ({ ${members.join(', ')} }));`;
}

function testFileOf(file: TestFile, results: Map<Call, number>, framework: Framework, dialect: Dialect): string {
  const { atImport, beforeEach, tests, checksInHook } = file;
  const { api, afterAll, mocker } = framework;
  const made = (call: Call): string => statementOf(call, results.get(call)!);
  const test = ({ calls, mocked }: TestFile['tests'][number], nth: number): string => {
    const body = calls.map(made).join(' ');
    return `    it('test ${nth}', async () => { ${mocked ? withMock(`${mocked.name}Service`, body, mocker) : body} });`;
  };
  return textOf(
    importOf('assert', 'node:assert', dialect),
    api && importOf(...api, dialect),
    ...unitsOf(file).map((unit) => importOf(`{ ${namesOf(unit)} }`, pathOf('../src', unit.module, dialect), dialect)),
    'const seen = [];',
    atImport && made(atImport),
    "describe('outer', () => {",
    "  describe('inner', () => {",
    beforeEach && `    beforeEach(() => { ${made(beforeEach)} });`,
    ...tests.map(test),
    '  });',
    "  describe('last', () => {",
    checksInHook ? `    it('waits', () => {});\n    ${afterAll}(() => {` : "    it('has seen', () => {",
    `      assert.deepEqual(seen, ${deferredIn(file, results)});`,
    '    });',
    '  });',
    '});',
  );
}

function withMock(service: string, body: string, mocker?: string): string {
  return mocker
    ? `const spy = ${mocker}.spyOn(${service}, 'rate').mockReturnValue(${MOCKED}); ${body} spy.mockRestore();`
    : `const { rate } = ${service}; ${service}.rate = () => ${MOCKED}; ${body} ${service}.rate = rate;`;
}

function statementOf({ unit, input, check }: Call, result: number): string {
  const call = `${unit.shape.ending === 'awaited' ? 'await ' : ''}${unit.name}(${input})`;
  if (Number.isNaN(result))
    return check === 'none' ? `try { ${call}; } catch {}` : `await assert.rejects(async () => ${call}, RangeError);`;
  return {
    exact: `assert.strictEqual(${call}, ${result});`,
    bound: `assert.ok(${call} >= ${result - 1});`,
    none: `${call};`,
    deferred: `seen.push(${call});`,
  }[check];
}

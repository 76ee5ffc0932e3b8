import { expect, test } from 'vitest';
import { project, verdictOn } from './project.ts';

const config = (options: string, more = ''): string => `export default { ${more} test: { ${options} } };`;
const IMPORTS = "import { afterEach, expect, test, vi } from 'vitest';\n";

const MATH = 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n';
const WEAK = `${IMPORTS}import { add, scale } from '../src/math.js';
test('adds', () => expect(add(2, 3)).toBe(5));
test('scales', () => void scale(2, 3));`;

test('React components are judged with Testing Library, and their styling is ignored', async () => {
  const mutants = await project({
    'vitest.config.js': config(
      "globals: true, environment: 'jsdom', setupFiles: ['@testing-library/jest-dom/vitest']",
      "esbuild: { jsx: 'automatic' },",
    ),
    'src/Counter.jsx': `import { useState } from 'react';
      export function Counter({ step }) {
        const [count, setCount] = useState(step);
        return <button className="big" title={step * step} onClick={() => setCount(count + step)}>{count}</button>;
      }`,
    'test/Counter.test.jsx': `import { fireEvent, render, screen } from '@testing-library/react';
      import { Counter } from '../src/Counter.jsx';
      test('starts', () => { render(<Counter step={2} />); expect(screen.getByRole('button')).toHaveTextContent('2'); });
      test('counts', () => {
        render(<Counter step={2} />);
        fireEvent.click(screen.getByRole('button'));
        expect(screen.getByRole('button')).toHaveTextContent('4');
      });`,
  }).check('src');
  expect([verdictOn(mutants, 'count - step'), verdictOn(mutants, 'step / step')]).toEqual([
    'Killed by vitest',
    'Survived by vitest',
  ]);
  expect(mutants.filter(({ original }) => original === '"big"').every(({ status }) => status === 'Ignored')).toBe(true);
});

test('a coverage threshold, a lint step and a type check kill nothing', async () => {
  const test = 'eslint . && tsc --noEmit && vitest --coverage';
  const made = project({
    'package.json': { type: 'module', scripts: { test } },
    'vitest.config.js': config('coverage: { enabled: true, thresholds: { 100: true } }'),
    'src/math.js': `${MATH}export const never = () => 1;`,
    'test/math.test.js': WEAK,
  }).onlyArithmetic();
  expect(verdictOn(await made.check('src/math.js:2'), 'a / b')).toBe('Survived by vitest');
  expect(verdictOn(await made.check('src/math.js:2', '--runner', 'reference'), 'a / b')).toBe('Survived by reference');
});

test('a pool with no fast path goes to the reference runner, and the report says why', async () => {
  const made = project({
    'vitest.config.js': config("pool: 'vmThreads'"),
    'src/math.js': MATH,
    'test/math.test.js': WEAK,
  }).onlyArithmetic();
  const { stdout, code } = await made.run('check', 'src/math.js:2', '--no-witness');
  expect(stdout).toContain('because the tests run in the "vmThreads" pool');
  expect(stdout).toContain('+ export const scale = (a, b) => a / b;');
  expect(code).toBe(0);
});

test('tests inside a source file judge it, and are not mutated', async () => {
  const mutants = await project({
    'vitest.config.js': config("includeSource: ['src/*.js']"),
    'src/math.js': `${MATH}if (import.meta.vitest) {
      const { expect, test } = import.meta.vitest;
      test('adds', () => expect(add(2, 3)).toBe(5));
    }`,
  }).check('src');
  expect([verdictOn(mutants, 'a - b'), verdictOn(mutants, 'a / b')]).toEqual([
    'Killed by vitest',
    'NoCoverage by vitest',
  ]);
  expect(Math.max(...mutants.map(({ line }) => line))).toBe(2);
});

test('--tests keeps to the named tests', async () => {
  const made = project({
    'src/math.js': MATH,
    'test/math.test.js': WEAK,
    'test/scale.test.js': `${IMPORTS}import { scale } from '../src/math.js';\ntest('scales', () => expect(scale(2, 3)).toBe(6));`,
  });
  expect(verdictOn(await made.check('src'), 'a / b')).toBe('Killed by vitest');
  expect(verdictOn(await made.check('src', '--tests', 'test/math.test.js'), 'a / b')).toBe('Survived by vitest');
});

test.for([3, 4])('type tests in a project kill nothing, in the plain command of Vitest %i too', async (major) => {
  const made = project(
    {
      'vitest.config.js': config("projects: [{ test: { typecheck: { enabled: true, checker: 'false' } } }]"),
      'src/math.js': MATH,
      'test/math.test.js': WEAK,
      'test/math.test-d.ts': "import { test } from 'vitest';\ntest('types', () => {});",
    },
    `vitest-${major}`,
  ).onlyArithmetic();
  expect(verdictOn(await made.check('src/math.js:2', '--runner', 'reference'), 'a / b')).toBe('Survived by reference');
});

test('connections that are kept alive cost no process', async () => {
  const made = project({
    'src/math.js': MATH,
    'test/serve.test.js': `${IMPORTS}import { createServer } from 'node:http';
      import { add } from '../src/math.js';
      test('serves', async () => {
        const server = createServer((_request, response) => response.end(String(add(2, 3))));
        await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
        expect(await (await fetch('http://127.0.0.1:' + server.address().port)).text()).toBe('5');
      });`,
  });
  made.env.NODE_DEBUG = 'testbite';
  const { stdout, stderr } = await made.run('check', 'src/math.js:1');
  expect(stdout).toContain('2 killed');
  expect(stderr).toContain('unmutated');
  expect(stderr).not.toContain('needs a new process');
});

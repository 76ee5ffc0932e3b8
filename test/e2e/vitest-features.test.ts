import { describe, expect, test } from 'vitest';
import { needToolchain, project, verdictOn } from './project.ts';

const config = (options: string, more = ''): string => `export default { ${more} test: { ${options} } };`;
const IMPORTS = "import { afterEach, expect, test, vi } from 'vitest';\n";

const MATH = 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n';
const WEAK = `${IMPORTS}import { add, scale } from '../src/math.js';
test('adds', () => expect(add(2, 3)).toBe(5));
test('scales', () => void scale(2, 3));`;

describe.for([3, 4, 5] as const)('Vitest %i', (major) => {
  test('projects keep their own environments, set-up files and aliases', async (context) => {
    needToolchain(context, major);
    const mutants = await project(
      {
        'vitest.config.js': config(`projects: [
          { resolve: { alias: { '~': import.meta.dirname + '/src' } },
            test: { name: 'node', include: ['test/node.test.js'], globals: true, setupFiles: ['test/matchers.js'] } },
          { test: { name: 'jsdom', include: ['test/dom.test.js'], environment: 'jsdom' } },
          { test: { name: 'happy', include: ['test/happy.test.js'], environment: 'happy-dom' } },
        ]`),
        'src/math.js': MATH,
        'src/badge.js': `export function badge(count) {
          document.body.append(String(count - 1));
          window.clicks = (window.clicks ?? 0) + count;
          document.title = count % 2;
        }`,
        'test/matchers.js': 'expect.extend({ toBeFive: (value) => ({ pass: value === 5, message: () => "not 5" }) });',
        'test/node.test.js': `import { add, scale } from '~/math.js';
          test('adds', () => { expect(add(2, 3)).toBeFive(); scale(1, 2); expect(globalThis.document).toBeUndefined(); });`,
        'test/dom.test.js': `${IMPORTS}import { badge } from '../src/badge.js';
          test('shows', () => { badge(3); expect(document.body.textContent).toBe('2'); });`,
        'test/happy.test.js': `${IMPORTS}import { badge } from '../src/badge.js';
          test('counts', () => { badge(3); expect(window.clicks).toBe(3); });`,
      },
      major,
    ).check('src');
    const edits = ['a - b', 'a / b', 'count + 1', '(window.clicks ?? 0) - count', 'count * 2'];
    expect(edits.map((edit) => verdictOn(mutants, edit))).toEqual([
      'Killed by vitest',
      'Survived by vitest',
      'Killed by vitest',
      'Killed by vitest',
      'Survived by vitest',
    ]);
  });

  test('mocks, spies and fake timers last for one run', async (context) => {
    needToolchain(context, major);
    const mutants = await project(
      {
        'src/rate.js': 'export const rate = (a, b) => a * b;\nexport const fee = (a, b) => a % b;\n',
        'src/price.js': `import { fee, rate } from './rate.js';
          export const price = (net) => net + rate(2, 3);
          export const charge = (net) => net - fee(7, 4);
          export const later = (run, ms, slack) => setTimeout(run, ms / slack);`,
        'test/factory.test.js': `${IMPORTS}import { price } from '../src/price.js';
          vi.mock('../src/rate.js', () => ({ rate: () => 10 }));
          test('mocked', () => expect(price(1)).toBe(11));`,
        'test/auto.test.js': `${IMPORTS}import { price } from '../src/price.js';
          import { rate } from '../src/rate.js';
          vi.mock('../src/rate.js');
          test('automocked', () => { rate.mockReturnValue(0); price(1); expect(rate).toHaveBeenCalledTimes(1); });`,
        'test/real.test.js': `${IMPORTS}import { charge, later } from '../src/price.js';
          test('real', () => expect(charge(10)).toBe(7));
          test('timers stay fake', () => {
            vi.useFakeTimers();
            expect(Math.cbrt(8)).toBe(2);
            vi.spyOn(Math, 'cbrt').mockReturnValue(0);
            const run = vi.fn();
            later(run, 100, 2);
            vi.advanceTimersByTime(50);
            expect(run).toHaveBeenCalled();
          });`,
      },
      major,
    ).check('src', '--workers', '2');
    const edits = ['a / b', 'a * b', 'net - rate(2, 3)', 'ms * slack', 'net + fee(7, 4)'];
    expect(edits.map((edit) => verdictOn(mutants, edit))).toEqual([
      'NoCoverage by vitest',
      'Killed by vitest',
      'Killed by vitest',
      'Killed by vitest',
      'Killed by vitest',
    ]);
  });

  test('files that are not isolated see what the one before left', async (context) => {
    needToolchain(context, major);
    const count = `${IMPORTS}import { next } from '../src/count.js';
      test('counts', () => expect(next()).toBeLessThan(3));`;
    const mutants = await project(
      {
        'vitest.config.js': config("isolate: false, fileParallelism: false, pool: 'threads'"),
        'src/count.js': 'let count = 0;\nexport const next = () => (count += 1);\n',
        'test/a.test.js': count,
        'test/b.test.js': count,
      },
      major,
    ).check('src');
    expect([verdictOn(mutants, '1'), verdictOn(mutants, 'count -= 1')]).toEqual([
      'Killed by vitest',
      'Survived by vitest',
    ]);
  });
});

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

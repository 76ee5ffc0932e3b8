/** What testbite does through Vitest's internals, and so has to hold in each of its majors. */

import { expect, test } from 'vitest';
import { type Major, needToolchain, project, undetected, verdictOn } from './project.ts';

const config = (options: string): string => `export default { test: { ${options} } };`;
const IMPORTS = "import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';\n";
const MATH = 'export const add = (a, b) => a + b;\nexport const scale = (a, b) => a * b;\n';

export function testMajor(major: Major): void {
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

  test("Vitest's own state hides no mutant", async (context) => {
    needToolchain(context, major);
    const mutants = await project(
      {
        'vitest.config.js':
          "export default { test: { restoreMocks: true, snapshotSerializers: ['./test/serializer.js'] } };",
        'src/rate.js': 'export const rate = () => 2 + 3;',
        'test/price.js': "import { rate } from '../src/rate.js';\nexport const price = (n) => n * rate();",
        'test/pending-mock.test.js': `${IMPORTS}import { price } from './price.js';
          test('real', () => expect(price(2)).toBe(10));
          describe('mocked', () => {
            beforeEach(() => void vi.doMock('../src/rate.js', () => ({ rate: () => 5 })));
            test('never imports', () => {});
          });`,
        'src/track.js': 'export function install() { globalThis.track = String; }',
        'test/spy.test.js': `${IMPORTS}import { install } from '../src/track.js';
          beforeAll(() => void install());
          test('tracks', () => { vi.spyOn(globalThis, 'track'); expect(track('a')).toBe('a'); });`,
        'src/money.js': "export const UNITS = ['cents'];",
        'test/serializer.js': `import { UNITS } from '../src/money.js';
          export default { test: (value) => UNITS.some((unit) => value[unit]), serialize: () => 'USD' };`,
        'test/money.test.js': `${IMPORTS}test('prints', () => expect({ cents: 5 }).toMatchInlineSnapshot('USD'));`,
        'src/limit.js': 'export const limit = (a, b) => a * b;',
        'test/fixture.test.js': `${IMPORTS}import { limit } from '../src/limit.js';
          const withLimit = test.extend({ most: [async ({}, use) => use(limit(2, 3)), { scope: 'worker' }] });
          withLimit('limits', ({ most }) => expect(most).toBe(6));`,
      },
      major,
    ).check('src', '--workers', '1');
    expect(undetected(mutants)).toEqual([]);
    expect(new Set(mutants.map(({ judgedBy }) => judgedBy))).toEqual(new Set(['vitest']));
  });

  test('a mutant that leaves a suite empty fails it', async (context) => {
    needToolchain(context, major);
    const files = {
      'src/locales.js': "export const LOCALES = ['en'];",
      'test/locales.test.js': `${IMPORTS}import { LOCALES } from '../src/locales.js';
        describe('locales', () => test.each(LOCALES)('%s', (locale) => expect(locale).toHaveLength(2)));`,
    };
    expect(verdictOn(await project(files, major).withDefaultWorkers().check('src'), '[]')).toBe('Killed by vitest');
  });

  test.for(['module', 'commonjs'])('state in an installed %s package does not outlive a run', async (type, context) => {
    needToolchain(context, major);
    const made = project(
      {
        'src/plugin.js': `import registry from 'registry';
          export function install(a, b) {
            registry.add(a + b);
          }`,
        'test/plugin.test.js': `${IMPORTS}import registry from 'registry';
          import { install } from '../src/plugin.js';
          test('installs', () => { install(2, 3); expect(registry.has(5)).toBe(true); });`,
        'node_modules/registry/package.json': { name: 'registry', type, main: 'index.js' },
        'node_modules/registry/index.js': `${type === 'module' ? 'export default' : 'module.exports ='} new Set();`,
      },
      major,
    );
    const { stdout } = await made.run('check', 'src', '--no-witness');
    expect(stdout).toMatch(/^Mutants +2 killed$/m);
    expect(stdout).not.toMatch(/new process|whole test command/);
  });
}

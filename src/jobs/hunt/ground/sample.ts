/** Makes up a test file in the project's style. It quotes none of the project's tests, which may repeat the code's bug. */

import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Suites } from '../../../core/runner.ts';
import type { Source } from '../../../core/source.ts';
import type { Style, Tool } from '../../../harden/javascript/style.ts';
import { inserted } from '../../../harden/layout.ts';
import { specifierTo } from '../../../languages/javascript/resolve.ts';
import { firstWith, upwards } from '../../../project/folders.ts';
import { textOf } from '../../../project/source.ts';
import { findPackage } from '../../../runners/installed.ts';

/** What a made-up test goes by. */
export interface Precedent {
  root: string;
  runner: string | undefined;
  suites: Suites;
  /** The file under test. */
  source: string;
  /** The test file whose style is followed, if the project has one. */
  beside?: Source;
}

export interface Sampler {
  isCommonJs: boolean;
  /** With one test, which passes unless it is a `canary`. */
  textOf(name: string, isCanary?: boolean): string;
}

export const SAMPLE_NAME = 'test_adds_numbers';

const EQUALITY: Record<Style['dialect'], (asserter: string, actual: string, expected: string) => string> = {
  jest: (expect, actual, expected) => `${expect}(${actual}).toEqual(${expected})`,
  chai: (expect, actual, expected) => `${expect}(${actual}).to.deep.equal(${expected})`,
  'chai-assert': (assert, actual, expected) => `${assert}.deepEqual(${actual}, ${expected})`,
  node: (assert, actual, expected) => `${assert}.deepStrictEqual(${actual}, ${expected})`,
};
const NEEDS_DOM = /\b(?:document|window)\.\w|\bHTML\w*Element\b/;

/** `file` is where the tests are to stand. */
export function samplerFor(precedent: Precedent, file: string): Promise<Sampler> {
  return file.endsWith('.py') ? pythonSampler(precedent) : javaScriptSampler(precedent, file);
}

async function javaScriptSampler(precedent: Precedent, file: string): Promise<Sampler> {
  const [{ styleOf }, { Bindings }] = await Promise.all([
    import('../../../harden/javascript/style.ts'),
    import('../../../harden/javascript/bindings.ts'),
  ]);
  const beside = precedent.beside ?? { file, text: usualOpening(precedent, file) };
  const style = styleOf(beside, precedent.runner);
  const { quote, semicolon, indent } = style;
  const isCommonJs = !isModule(precedent, beside);
  const bindings = new Bindings([], []);
  const nameOf = (tool: Tool): string => {
    if (typeof tool === 'string') return tool;
    const path = posix.join(posix.dirname(beside.file), tool.from);
    const from = tool.from.startsWith('.') ? specifierTo(path, file) : tool.from;
    // A file that imports nothing does not show which kind it is.
    return bindings.bind({ ...tool, from, isRequired: tool.isRequired && isCommonJs });
  };
  const [describe, test, asserter] = [
    style.describe && nameOf(style.describe),
    nameOf(style.test),
    nameOf(style.asserter),
  ];
  const imports = bindings.statements(quote).map((statement) => statement + semicolon);
  const kind = `// ${style.isTyped ? 'TypeScript' : 'JavaScript'}, with \`${isCommonJs ? 'require' : 'import'}\`. A test may be \`async\`.`;
  const block = (callee: string, title: string, body: string[]): string[] => [
    `${callee}(${quote}${title}${quote}, () => {`,
    ...body.map((line) => indent + line),
    `})${semicolon}`,
  ];
  return {
    isCommonJs,
    textOf(name, isCanary) {
      const assertion = EQUALITY[style.dialect](asserter, '[1 + 1]', isCanary ? '[3]' : '[2]') + semicolon;
      const one = block(test, name === SAMPLE_NAME ? 'adds numbers' : name, [assertion]);
      const tests = describe ? block(describe, 'arithmetic', one) : one;
      return inserted('', 0, [...style.opening.map(pragmaIn), kind, ...imports, '', ...tests], style);
    },
  };
}

/** The comment that sets the environment may say more, as of what its file tests. */
function pragmaIn(opening: string): string {
  const pragmas = opening.match(/@(?:vitest|jest)-environment.*?(?=\s*(?:\*\/|$))/gm);
  return pragmas ? `/** ${pragmas.join('\n * ')} */` : opening;
}

function isModule({ root, runner, source }: Precedent, { file, text }: Source): boolean {
  if (/^\s*import[\s{*'"]/m.test(text)) return true;
  if (/\brequire\(/.test(text) || /\.c[jt]s$/.test(file)) return false;
  if (!file.endsWith('.js') || runner === 'vitest') return true;
  const top = firstWith('package.json', upwards(dirname(join(root, file)), root)) ?? root;
  const isCompiled = runner === 'jest' && /^export\b/m.test(textOf(join(root, source)));
  return isCompiled || /"type"\s*:\s*"module"/.test(textOf(join(top, 'package.json')));
}

/** How a first test file would start. */
function usualOpening(precedent: Precedent, file: string): string {
  const { root, runner, source, suites } = precedent;
  const has = (name: string): boolean => findPackage(name, join(root, suites.dir)) !== undefined;
  const needsDom = /\.(?:[jt]sx|vue|svelte)$/.test(source) || NEEDS_DOM.test(textOf(join(root, source)));
  const environment = ['jsdom', 'happy-dom'].find((name) => has(runner === 'jest' ? `jest-environment-${name}` : name));
  const takesPragma = needsDom && environment && (runner === 'vitest' || runner === 'jest');
  const pragma = takesPragma ? `/** @${runner}-environment ${environment} */\n` : '';
  if (!isModule(precedent, { file, text: '' })) return pragma;
  if (runner === 'vitest') return `${pragma}import { expect, test } from 'vitest';`;
  if (runner !== 'jest') return "import assert from 'node:assert/strict';";
  return pragma + (has('@types/jest') ? '' : "import { expect, test } from '@jest/globals';");
}

async function pythonSampler({ runner, suites, beside }: Precedent): Promise<Sampler> {
  const { styleOf } = await import('../../../harden/python/writer.ts');
  // With a command that names no runner, only a TestCase is sure to be found.
  const style = styleOf(beside?.text ?? '', runner ?? (beside ? undefined : 'unittest'));
  const { isCase, base, indent } = style;
  const hasAsyncio = suites.python?.sites.some((site) => existsSync(join(site, 'pytest_asyncio')));
  const isDjango = base.name !== '*';
  const advice = isCase
    ? isDjango
      ? 'A test may be `async def`. One that uses the database belongs in a `django.test.TestCase`.'
      : 'An `async def` test belongs in a `unittest.IsolatedAsyncioTestCase`.'
    : hasAsyncio
      ? 'Mark an `async def` test with `@pytest.mark.asyncio`.'
      : 'Write no `async def` test: put the awaits in an inner coroutine, and pass that to `asyncio.run`.';
  return {
    isCommonJs: false,
    textOf(name, isCanary) {
      const expected = isCanary ? '[3]' : '[2]';
      const lines = isCase
        ? [
            isDjango ? `from ${base.from} import ${base.name}` : 'import unittest',
            '',
            '',
            `# ${advice}`,
            `class TestArithmetic(${isDjango ? base.local : 'unittest.TestCase'}):`,
            `${indent}def ${name}(self):`,
            `${indent.repeat(2)}self.assertEqual([1 + 1], ${expected})`,
          ]
        : [`# With pytest. ${advice}`, `def ${name}():`, `${indent}assert [1 + 1] == ${expected}`];
      return inserted('', 0, lines, style);
    },
  };
}

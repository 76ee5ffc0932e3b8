import { describe, expect, test } from 'vitest';
import { mutantsOf, shown } from './sources.ts';
import type { Options } from './sources.ts';

/** Each mutant, followed by the reason if it is ignored. */
async function sorted(text: string, options?: Options): Promise<string[]> {
  const mutants = await mutantsOf(text, { file: 'a.tsx', ...options });
  return mutants.map((mutant) => shown(text, mutant) + (mutant.ignored ? ` (${mutant.ignored})` : ''));
}

async function reasons(text: string, options?: Options): Promise<(string | undefined)[]> {
  return [...new Set((await mutantsOf(text, options)).map(({ ignored }) => ignored))];
}

describe('logging', () => {
  test.each([
    'console.log("a", b + 1)',
    'window.console.warn("a")',
    'this.logger.info("a")',
    'await ctx.logger?.child(1).info("a")',
    'log.debug("a")',
    'debug("a")',
    'a && console.log("a")',
    'if (a > 1) { console.log("a") } else console.log("b")',
    'x = (e) => console.error(e)',
  ])('ignores %s', async (text) => {
    expect(await reasons(text)).toEqual(['logging only']);
  });

  test.each(['log.push(1)', 'Math.log(1)', 'log(1)', 'catalog.find(1)', 'blogger.post(1)', 'a.debug(1)'])(
    'runs %s',
    async (text) => {
      expect(await reasons(text)).toEqual([undefined]);
    },
  );

  test('runs a branch that also does something else', async () => {
    expect(await sorted('if (a) { console.log(a); b(); }')).toEqual([
      'a → true',
      'a → false',
      '{ console.log(a); b(); } → {}',
      'console.log(a); → ; (logging only)',
      'b(); → ;',
    ]);
  });
});

describe('styling', () => {
  test('ignores className, class and style', async () => {
    expect(await sorted('<a className={"a"} class={1} style={{ b }} />')).toEqual([
      '"a" → "" (styling only)',
      '1 → 2 (styling only)',
      '{ b } → {} (styling only)',
    ]);
  });

  test('runs other attributes, children and properties', async () => {
    expect(await sorted('<a className={b} tabIndex={1}>{2}</a>; a.style = 3')).toEqual(['1 → 2', '2 → 3', '3 → 4']);
  });
});

describe('the config', () => {
  test('ignores the operators that it names', async () => {
    expect(await sorted('x = a * 1', { ignoreOperators: ['NumberLiteral'] })).toEqual([
      'a * 1 → a / 1',
      '1 → 2 (the config ignores NumberLiteral)',
    ]);
  });

  test('refuses an unknown operator, and lists the known ones', async () => {
    await expect(mutantsOf('', { ignoreOperators: ['Number'] })).rejects.toMatchObject({
      problem: { cause: expect.stringContaining('"Number"'), remedy: expect.stringContaining('NumberLiteral') },
    });
  });

  test('ignores the callees that it names', async () => {
    const ignoreCallees = ['track', 'metrics.*', '$t'];
    expect(await reasons('track(1); this.metrics.a.add(1); $t(1)', { ignoreCallees })).toEqual([
      'the config ignores this call',
    ]);
    expect(await reasons('tracker(1); a.track(1); metrics(1)', { ignoreCallees })).toEqual([undefined]);
    expect(await reasons('console.log(1)', { ignoreCallees })).toEqual(['logging only']);
  });
});

describe.each(['Stryker', 'testbite'])('%s comments', (tool) => {
  test('disable the next line only', async () => {
    expect(await sorted(`x = 1\n// ${tool} disable next-line all: a reason\nx = 2\nx = 3`)).toEqual([
      '1 → 2',
      '2 → 3 (a reason)',
      '3 → 4',
    ]);
  });

  test('disable the operators that they name until restored', async () => {
    const text = `/* ${tool} disable NumberLiteral, booleanliteral */\nx = a(1, true, "s")\n// ${tool} restore NumberLiteral\nx = a(2, false)`;
    expect(await sorted(text)).toEqual([
      '1 → 2 (disabled by a comment)',
      'true → false (disabled by a comment)',
      '"s" → ""',
      '2 → 3',
      'false → true (disabled by a comment)',
    ]);
  });

  test('restore one line', async () => {
    expect(await sorted(`// ${tool} disable all: r\n// ${tool} restore next-line all\nx = 1\nx = 2`)).toEqual([
      '1 → 2',
      '2 → 3 (r)',
    ]);
  });

  test('work in JSX', async () => {
    expect(await sorted(`<a>\n{/* ${tool} disable next-line all: r */}\n{1}\n{2}</a>`)).toEqual(['1 → 2 (r)', '2 → 3']);
  });

  test.each([
    `// ${tool} disabled all\nx = 1`,
    `// see ${tool} disable all\nx = 1`,
    `x = "// ${tool} disable all"\nx = 1`,
    `// ${tool} disable next-line all\ntype A = B\nx = 1`,
  ])('do nothing in %j', async (text) => {
    expect(await reasons(text)).toEqual([undefined]);
  });
});

test('only a testbite comment may leave out the operators', async () => {
  expect(await sorted('// testbite disable next-line: r\nx = 1\n// Stryker disable\nx = 2')).toEqual([
    '1 → 2 (r)',
    '2 → 3',
  ]);
  expect(await sorted('// testbite disable\nx = 1\n// testbite restore\nx = 2')).toEqual([
    '1 → 2 (disabled by a comment)',
    '2 → 3',
  ]);
});

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { NOISE_REASONS } from '../../src/languages/noise.ts';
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
    'Logger.error("a")',
    'this.httpLogger.warn("a")',
    'debug("a")',
    'a && console.log("a")',
    'if (a > 1) { console.log("a") } else console.log("b")',
    'x = (e) => console.error(e)',
  ])('ignores %s', async (text) => {
    expect(await reasons(text)).toEqual(['logging only']);
  });

  test.each([
    'log.push(1)',
    'Math.log(1)',
    'log(1)',
    'catalog.find(1)',
    'blogger.post(1)',
    'a.debug(1)',
    'Logger.create(1)',
  ])('runs %s', async (text) => {
    expect(await reasons(text)).toEqual([undefined]);
  });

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

const NOISE: Record<string, { fires: [source: string, ...ignored: string[]][]; silent: string[] }> = {
  'api-docs': {
    fires: [
      [`import { ApiTags as Tags } from '@nestjs/swagger'; @Tags('a') @Controller('b') class A {}`, "'a' → ''"],
      [
        `import * as docs from '@nestjs/swagger'; class A { @docs.ApiProperty({ b: 1 }) c = 2 }`,
        '{ b: 1 } → {}',
        '1 → 2',
      ],
    ],
    silent: [
      `import { ApiKey } from './guards'; @ApiKey('a') class A {}`,
      `import { PickType } from '@nestjs/swagger'; class A extends PickType(B, ['c']) {}`,
    ],
  },
  'capacity-hint': {
    fires: [['x = read(a, { highWaterMark: 4096 })', '4096 → 4097']],
    silent: ['x = read(a, { highWaterMark: 16, size: 4096 })'],
  },
  'comparator-size': {
    fires: [
      ['x = a.sort((b, c) => (b < c ? -1 : b > c ? 1 : 0))', '1 → 2', '1 → 2'],
      ['x = [...a].toSorted(function (b) { if (b) return -1; return c })', '1 → 2'],
    ],
    silent: ['x = a.map((b) => 1)', 'x = a.sort((b, c) => b[1] - 1)', 'x = a.sort((b) => c(() => 1))', 'x = a.sort(1)'],
  },
  'constant-dependencies': {
    fires: [['x = React.useMemo(f, [])', "[] → ['testbite']"]],
    silent: ['useEffect(f, [a])', 'x = useState([])', 'x = useMemo(() => [], [a])', 'useOwn(f, [])'],
  },
  'exhaustiveness-check': {
    fires: [
      [
        'switch (a) { default: return assertNever(a) }',
        'default: return assertNever(a) → default:',
        'assertNever(a) → undefined',
      ],
      ['if (a) b; else { const c: never = a; throw 1 }', '{ const c: never = a; throw 1 } → {}', '1 → 2'],
      ['if (a) b; else { a satisfies never; throw 1 }', '{ a satisfies never; throw 1 } → {}', '1 → 2'],
    ],
    silent: [
      'switch (a) { default: throw new Error("never") }',
      'if (a) { const b: never = a as never; throw 1 }',
      'if (a) { const b: never = a; c() }',
      'function f(a) { const b: never = a; throw 1 }',
      'assertNever(() => a)',
    ],
  },
  'help-text': {
    fires: [
      ['x = a.option("-b", "about", "c")', '"about" → ""'],
      ['x = program.name("a").description("about")', '"about" → ""'],
    ],
    silent: ['x = select.option("a", "b")', 'x = product.description("a")', 'x = a.command("b").summary(() => "c")'],
  },
  metadata: { fires: [['Tab.displayName = "Tab"', '"Tab" → ""']], silent: ['user.displayName = "a"', 'Tab.id = "a"'] },
  'prototype-repair': {
    fires: ['A', 'new.target'].map((owner) => [
      `class A extends Error { constructor() { super(); Object.setPrototypeOf(this, ${owner}.prototype); } }`,
      `Object.setPrototypeOf(this, ${owner}.prototype); → ;`,
    ]),
    silent: [
      'class A extends Error { constructor() { super(); Object.setPrototypeOf(this, B.prototype); } }',
      'class A extends B { constructor() { super(); Object.setPrototypeOf(this, A.prototype); } }',
    ],
  },
  'stack-trace': {
    fires: [
      [
        'if (Error.captureStackTrace) Error.captureStackTrace(this);',
        'Error.captureStackTrace → true',
        'Error.captureStackTrace → false',
        'Error.captureStackTrace(this); → ;',
      ],
    ],
    silent: ['Error.captureStackTrace(holder)'],
  },
  'wait-length': {
    fires: [
      ['x = get(a, { timeout: 5000, retries: 3 })', '5000 → 5001'],
      ['await sleep(10); x = AbortSignal.timeout(20)', '10 → 11', '20 → 21'],
    ],
    silent: [
      'setTimeout(f, 100)',
      'const timeout = 5',
      'x = { timeout: 5 }',
      'f({ timeout: 0, sessionTimeout: 5 })',
      'sleep(a * 2)',
    ],
  },
};

describe.each(Object.entries(NOISE))('%s', (name, { fires, silent }) => {
  test.each(fires.map(([text, ...expected]) => ({ text, expected })))('fires on $text', async ({ text, expected }) => {
    const ignored = (await mutantsOf(text)).filter((mutant) => mutant.ignored);
    expect(ignored.map((mutant) => [shown(text, mutant), mutant.ignored])).toEqual(
      expected.map((mutant) => [mutant, expect.stringMatching(`^${name}: \\w`)]),
    );
  });
  test.each(silent)('stays silent on %s', async (text) => {
    expect(await reasons(text)).toEqual([undefined]);
  });
});

test('the docs list every filter for noise', () => {
  const docs = readFileSync(new URL('../../docs/operators.md', import.meta.url), 'utf8');
  expect(Object.keys(NOISE_REASONS).filter((name) => !docs.includes(`| \`${name}\``))).toEqual([]);
});

describe('the config', () => {
  test('ignores the operators that it names', async () => {
    expect(await sorted('x = a * 2', { ignoreOperators: ['NumberLiteral'] })).toEqual([
      'a * 2 → a / 2',
      '2 → 3 (the config ignores NumberLiteral)',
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

/** Taking a file apart into tests, and putting some of them together again. */

import { expect, test } from 'vitest';
import { draftOfFile } from '../../../src/trial/drafts/index.ts';
import { isOfTest } from '../../../src/trial/evidence.ts';
import { drafted, JS, lines, namesIn, readable, textOf } from './drafts.ts';
import { itSplits } from './shared/splitting.ts';

const SCRIPT = `// @ts-check
import 'polyfill';
import shop, { add, type Item, remove } from '../src/cart';
const { join, sep } = require('node:path');

interface Row { item: Item }
const ROWS: Row[] = [], LIMIT = 3;
const log = vi.spyOn(console, 'log');
vi.mock('./db');

function twice(n: number) {
  return add(n, n);
}

describe('cart', () => {
  let cart;
  let spare;
  beforeEach(() => {
    cart = shop.open();
    spare = shop.open();
  });

  // Doubles 🛒.
  it('doubles', async () => {
    const LIMIT = 4;
    expect(twice(LIMIT)).toBe(cart.join);
  }); // beside

  // --- Removing ---

  describe.each([1, 2])('of %i', (n) => {
    test.each(ROWS)('removes $item', () => remove(n, spare, sep));
    specify('logs', () => expect(log).toBeCalled());
  });
});

for (const n of [LIMIT]) {
  it(\`joins \${n}\`, () => join(n));
}

function fits(n) {
  it('fits ' + n, () => {});
}
fits(1);

test('outer', async (context) => {
  await context.test('first', () => {});
  await context.test('second', () => {});
});
`;

itSplits(JS, SCRIPT, ['doubles', 'removes $item', 'logs', 'joins ${n}', 'fits ${n}', 'first', 'second']);

test('a script keeps its effects, and only the declarations that its tests use', async () => {
  const head = lines('// @ts-check', "import 'polyfill';");
  expect(await textOf(SCRIPT, JS, 'doubles')).toBe(`${head}import shop, { add } from '../src/cart';

vi.spyOn(console, 'log');
vi.mock('./db');

function twice(n: number) {
  return add(n, n);
}

describe('cart', () => {
  let cart;
  beforeEach(() => {
    cart = shop.open();
    shop.open();
  });

  // Doubles 🛒.
  it('doubles', async () => {
    const LIMIT = 4;
    expect(twice(LIMIT)).toBe(cart.join);
  }); // beside
});
`);
  expect(await textOf(SCRIPT, JS, 'joins ${n}', 'second')).toBe(`${head}const { join } = require('node:path');

const LIMIT = 3;
vi.spyOn(console, 'log');
vi.mock('./db');

for (const n of [LIMIT]) {
  it(\`joins \${n}\`, () => join(n));
}

test('outer', async (context) => {
  await context.test('second', () => {});
});
`);
  expect(await textOf(SCRIPT, JS, 'removes $item')).toMatch(
    /\{ type Item, remove \}[^]*interface Row[^]*--- Removing ---/,
  );
  expect(await textOf(SCRIPT, JS, 'fits ${n}')).toContain('fits(1);');
});

test('an answer loses what no test ever used, and a file does not', async () => {
  const text = lines(
    "import { a } from 'a';",
    "import { b } from 'c';",
    'const d = 1;',
    'const e = start();',
    "it('a', () => a);",
    "it('z', () => {});",
  );
  expect(await textOf(text, JS, 'z')).toBe(lines('const e = start();', "it('z', () => {});"));
  const draft = readable(await draftOfFile(text, JS));
  expect(await draft.textWith(draft.tests.slice(1))).toMatch(/^import \{ b \} from 'c';\nconst d = 1;\n/);
});

test('a call that fills a shared object outlives its name', async () => {
  const text = lines(
    'const db = open();',
    'const user = db.createUser();',
    "it('a', () => user);",
    "it('b', () => db);",
  );
  expect(await textOf(text, JS, 'b')).toBe(lines('const db = open();', 'db.createUser();', "it('b', () => db);"));
});

test('the semicolon that guards a line stays with that line', async () => {
  const [first, second, loop] = ["it('a', f)", "it('b', f) // why", ';[1].forEach((n) => it(`c ${n}`, f))'];
  const text = lines(first, second, loop);
  expect(await textOf(text, JS, 'a', 'c ${n}')).toBe(lines(first, loop));
  expect(await textOf(text, JS, 'b')).toBe(lines(second));
});

test('JSX keeps its factory and its components', async () => {
  const text = lines("import React from 'react';", "import { A, b } from './a';", "it('a', () => <A b={1} />);");
  expect(await textOf(text, { ...JS, file: 'a.test.tsx' })).toBe(text.replace(', b }', ' }'));
});

test('a test that asserts beside its subtests is one test, and a pattern declares none', async () => {
  const text = lines("test('a', async (t) => {", "  await t.test('b', () => {});", '  assert.ok(1);', '});');
  expect(namesIn(await drafted(`const t = /a/;\nconst ok = t.test('a');\n${text}`, JS))).toEqual(['a']);
});

test('`.only` goes', async () => {
  const text = (only: string, f: string, option: string): string =>
    lines(
      `describe${only}('s', () => {`,
      `  it${only}.each([1])('a %i', g);`,
      `  ${f}it('b', g);`,
      `  test('c', ${option}g);`,
      '});',
    );
  expect(await textOf(text('.only', 'f', '{ only: true }, '), JS)).toBe(text('', '', ''));
});

test.for([
  ["it.only.each`a`('a', g);", "it.each`a`('a', g);"],
  ["import 'a';\nfdescribe('s', () => { it('a', g); });", "import 'a';\ndescribe('s', () => { it('a', g); });"],
  ["test('a', { only: true, timeout: 1 }, g);", "test('a', { timeout: 1 }, g);"],
  ["test('a', { timeout: 1 }, () => a.only({ only: true }));"],
  ["import { it as fit } from 'vitest';\nfit('a', g);"],
])('%j loses its focus, and nothing else', async ([text, unfocused = text]) => {
  expect(await textOf(lines(text!), JS)).toBe(lines(unfocused!));
});

test('names that a run could confuse are numbered in an answer, and qualified in a file', async () => {
  const text = lines(
    "describe('a', () => { it('adds', f); it('a', f); });",
    "describe('b', () => { it('adds', f); it.each([1])('takes %i', f); it('takes none', f); it('old', f); });",
    'for (const title of titles) it(title, f);',
  );
  const draft = await drafted(text, { ...JS, existing: "it('old', f);" });
  expect(namesIn(draft)).toEqual([
    'adds',
    'a (2)',
    'adds (2)',
    'takes %i (2)',
    'takes none',
    'old (2)',
    '${title} (3)',
  ]);
  expect(namesIn(readable(await draftOfFile(text, JS))).slice(0, 3)).toEqual(['a > adds', 'a', 'b > adds']);
});

test.for<[string, string, boolean]>([
  ['adds %i and %s', 'cart > adds 1 and b', true],
  ['adds %i and %s', 'cart > adds 1 or b', false],
  ['is 100%% of $a.b', 'is 100% of 3', true],
  ['joins ${f({ n })}', 'joins 3', true],
  ['is 100%%', 'is 100%%', true],
  ['has $0 and $long.path.in', 'has a and b', true],
  ['has ${ab}${cd}%s.', 'has 123', false],
  ['costs $12', 'costs 3', false],
  ['costs $1, or', 'costs 3, or', false],
  ['a', 'suite › a', true],
  ['outer', 'outer > inner', true],
  ['holds', 'holds (with seed=42)', true],
  ['holds', 'holds (2)', false],
  ['costs $5.50', 'costs $6.50', false],
  ['test_a', 'TestB > test_a[1-2]', true],
  ['test_a', 'TestB > test_a_2', false],
])('%j fits %j: %s', ([name, title, fits]) => {
  expect(isOfTest({ kind: 'assertion', message: '', title }, name)).toBe(fits);
});

test('a sentence comes from a comment, or else from the name', async () => {
  const script = lines(
    "describe('add', () => {",
    "  // testbite: aims 1\n  // Zero is\n  // neutral.\n  it('a', f);",
    "  /**\n   * It sums.\n   *\n   * More.\n   */\n  it('b', f);",
    "  // A heading\n\n  it('keeps the sign', f);",
    '  for (const n of all) {\n    // Each fits.\n    it(`d ${n}`, f);\n  }',
    "  it('e', () => {\n    // From within.\n    f();\n  });",
    '});',
  );
  const { tests } = await drafted(script, JS);
  expect(tests.map(({ sentence }) => sentence)).toEqual([
    'Zero is neutral.',
    'It sums.',
    'add keeps the sign',
    'Each fits.',
    'From within.',
  ]);
  expect(tests[0]).toMatchObject({
    notes: 'testbite: aims 1\nZero is\nneutral.',
    code: expect.stringMatching(/\nit\('a', f\);$/),
  });
});

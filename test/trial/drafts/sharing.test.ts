/** What an added script shares with the one that it joins, and what it keeps apart. */

import { expect, test } from 'vitest';
import { joined } from '../../../src/trial/drafts/index.ts';
import { JS } from './drafts.ts';

const [OLD, NEW] = ["it('old', f);\n", "it('new', f);\n"];
const join = (existing: string, addition: string): Promise<unknown> => joined(existing, addition, JS);

/** The tops of the two files, and what becomes of each. */
test.for<[string, string, string, string]>([
  // Imports
  ["import a from 'm';", "import a from 'm';", "import a from 'm';", ''],
  ["import a from 'm';", "import * as a from 'm';", "import a from 'm';\nimport * as a2 from 'm';", ''],
  ["import a from 'm';", "import a, { b } from 'm';", "import a from 'm';\nimport { b } from 'm';", ''],
  ["import { a } from 'm';", "import b, { a } from 'm';", "import { a } from 'm';\nimport b from 'm';", ''],
  ["import { a } from 'm';", "import { a } from 'n';", "import { a } from 'm';\nimport { a as a2 } from 'n';", ''],
  ["import { a } from 'm';", "import { b as a } from 'm';", "import { a, b as a2 } from 'm';", ''],
  ["import type { A } from 'm';", "import { type A } from 'm';", "import type { A } from 'm';", ''],
  [
    "import type { A } from 'm';",
    "import { A } from 'm';",
    "import type { A } from 'm';\nimport { A as A2 } from 'm';",
    '',
  ],
  [
    "import {\n  a,\n} from 'm'; // why",
    "// Why.\nimport { b } from 'm';\n\nimport c from 'n';\n\nimport d from 'o';",
    "import {\n  a,\n  b,\n} from 'm'; // why\nimport c from 'n';\nimport d from 'o';",
    '// Why.\n',
  ],
  [
    "import a from 'm';\nimport b from 'n'; f();",
    "import c from 'o';",
    "import a from 'm';\nimport c from 'o';\nimport b from 'n'; f();",
    '',
  ],
  ['f();', "import c from 'o';", 'f();', "import c from 'o';\n"],
  ['f();', "import { it } from '@jest/globals';", 'f();', ''],
  ['f();', "import { expect } from 'mocha';", 'f();', "import { expect } from 'mocha';\n"],
  ['g();', "import { g } from 'vitest/node';", 'g();', "import { g as g2 } from 'vitest/node';\n"],
  ['g();', "import { g } from 'my-vitest';", 'g();', "import { g as g2 } from 'my-vitest';\n"],
  ['g();', "import { h as g } from 'vitest';", 'g();', "import { h as g2 } from 'vitest';\n"],
  ['g();', "import type { g } from 'vitest';", 'g();', "import type { g as g2 } from 'vitest';\n"],
  ["const a = require('m');", 'const a = require("m");', "const a = require('m');", ''],
  [
    "const { a } = require('m');",
    "const { b: a, c = 1 } = require('m');",
    "const { a, b: a2, c = 1 } = require('m');",
    '',
  ],
  [
    "const { a } = require('m');",
    "const { a = 1 } = require('n');",
    "const { a } = require('m');\nconst { a: a2 = 1 } = require('n');",
    '',
  ],
  [
    "const { a } = require('m');",
    "const { b, ...c } = require('m');",
    "const { a } = require('m');\nconst { b, ...c } = require('m');",
    '',
  ],
  ["import a = require('m');", "import b = require('n');", "import a = require('m');\nimport b = require('n');", ''],
  [
    "const a = require('m');",
    "const b = require('n'), c = 1;",
    "const a = require('m');",
    "const b = require('n'), c = 1;",
  ],
  // What holds no state is shared.
  ...['const a = 1;', 'const a = (() => 1) as T;', 'function a() {}', 'type A = 1;'].map(
    (code): [string, string, string, string] => [code, code, code, ''],
  ),
  [
    'const a = `"`, b = () => "\'";',
    'const b = () => "\\"";',
    'const a = `"`, b = () => "\'";',
    'const b2 = () => "\\"";',
  ],
  ...['let a# = 1;', 'let a#;', 'const a# = [];', 'class A# {}', 'const [a#] = b;', 'export function a#() {}'].map(
    (code): [string, string, string, string] => [
      code.replace('#', ''),
      code.replace('#', ''),
      code.replace('#', ''),
      code.replace('#', '2'),
    ],
  ),
  ['const a = 1, a2 = 1;', 'const a = 2, a3 = 1;', 'const a = 1, a2 = 1;', 'const a4 = 2, a3 = 1;'],
  ['const A = 1;', 'const A = 2;\ntype A = 2;', 'const A = 1;', 'const A2 = 2;\ntype A2 = 2;'],
  ['const a = 1;', 'const a = 2;\nconst { b = a } = c;', 'const a = 1;', 'const a2 = 2;\nconst { b = a2 } = c;'],
  [
    'const a = 1;\nconst b = () => a;\nconst c = () => b;',
    'const c = () => b;\nconst b = () => a;\nconst a = 2;',
    'const a = 1;\nconst b = () => a;\nconst c = () => b;',
    'const c2 = () => b2;\nconst b2 = () => a2;\nconst a2 = 2;',
  ],
  [
    "const s = 1;\ndescribe('g', () => {});",
    "describe('s', () => {});\ndescribe('f', () => g);",
    "const s = 1;\ndescribe('g', () => {});",
    "describe('s', () => {});\ndescribe('f', () => g);",
  ],
  // Heads
  ["// Licence\n'use strict';", "// Licence\n'use strict';\nconst a = 1;", "// Licence\n'use strict';", 'const a = 1;'],
  ['// Licence\nf();', '// Licence\n// More\nconst a = 1;', '// Licence\nf();', '// Licence\n// More\nconst a = 1;'],
  ['// Same\nf();', '// Same', '// Same\nf();', '// Same'],
  // What acts on no other test
  ...[
    'const a = {};\na.b = 1;',
    'const a = [];\na.push(1);',
    'all.map(() => 1);',
    'function a() { vi.useFakeTimers(); }',
    '1;',
    "describe('s', function () { this.timeout(1); });",
  ].map((code): [string, string, string, string] => ['f();', code, 'f();', code]),
])('%j takes in %j', async ([old, added, top, middle]) => {
  expect(await join(`${old}\n${OLD}`, `${added}\n${NEW}`)).toBe(`${top}\n${OLD}\n${middle && `${middle}\n`}${NEW}`);
});

test.for([
  ['', NEW],
  [OLD.trim(), `${OLD}\n${NEW}`],
  [`${OLD}\n`, `${OLD}\n${NEW}\n`],
])('adds to the end of %j', async ([existing, whole]) => {
  expect(await join(existing!, NEW.replace('\n', '\r\n'))).toBe(whole);
});

test('shares a helper and a mock with a file that has CRLF', async () => {
  const top = "vi.mock('a', () => {\n});\nconst a = () => {\n};\nfunction b() {\n}\n";
  expect(await join((top + OLD).replaceAll('\n', '\r\n'), top + NEW)).toBe(
    `${top}${OLD}\n${NEW}`.replaceAll('\n', '\r\n'),
  );
});

test('the environment that a file has already is no obstacle', async () => {
  // Spelled out, Vitest would obey it here.
  const pragma = ['@jest', 'environment jsdom'].join('-');
  expect(await join(`// ${pragma}\n${OLD}`, `/* ${pragma} */\n${NEW}`)).toContain(NEW);
  expect(await join(`// ${pragma}\n${OLD}`, `/* ${pragma}x */\n${NEW}`)).toMatchObject({
    fault: expect.stringContaining(`\`${pragma}x\``),
  });
});

test.for([
  ["import own from 'a';\nown.b = 1;", 'own.b = 1;'],
  ['const own = f();\nown.mockReturnValue(1);', 'own.mockReturnValue(1);'],
  ['void vi.spyOn(a);', 'void vi.spyOn(a);'],
  ['all.forEach(() => { set(); });', 'all.forEach(() => { set(); });'],
  ['all.mapped();', 'all.mapped();'],
  ["function a() { vitest.unmock('a'); }", "function a() { vitest.unmock('a'); }"],
])('refuses %j', async ([code, shown]) => {
  const inSuite = `describe('s', (own) => { ${shown} });\n${OLD}`;
  expect(await join(inSuite, `${code}\n${NEW}`)).toMatchObject({
    fault: `\`${shown}\` would also act on the tests that are there`,
  });
});

test.for([
  ['const f = 1;', NEW, '`f` means something else there'],
  [OLD, 'f();', 'it holds no test: declare each with `test(…)` or `it(…)`'],
  [OLD, 'it(', expect.stringMatching(/^it does not parse/)],
  [`#!/bin/node\n${OLD}`, `#!/bin/other\n${NEW}`, expect.stringMatching(/^the result does not parse/)],
  [
    OLD,
    `beforeEach(f);\nexport const a = 1;\n${NEW}`,
    'its hooks and names cannot be kept apart from the tests that are there',
  ],
])('%j cannot take in %j', async ([existing, code, fault]) => {
  expect(await join(existing, code)).toEqual({ fault, code });
});

test.for([
  [
    'import { beforeEach } from "vitest";\nvi.mock("a");\n// Why.\nlet a;\nbeforeEach(() => {\n\tf(`\n`, "\\\n");\n});\n\nit("new", f);\n',
    'import { beforeEach } from "vitest";\nimport { describe } from "vitest";\n\ndescribe("with its own set-up", () => {\n\t// Why.\n\tlet a;\n\tbeforeEach(() => {\n\t\tf(`\n`, "\\\n");\n\t});\n\n\tit("new", f);\n});\n',
  ],
  [
    '// "Quoted"\nsetup(() => {\n    f();\n});\ntest(\'new\', f);\n',
    "suite('with its own set-up', () => {\n    // \"Quoted\"\n    setup(() => {\n        f();\n    });\n    test('new', f);\n});\n",
  ],
  [
    "import { afterAll, describe } from 'node:test';\nafterAll(f);\ntest(`new`, f);\n",
    "import { afterAll, describe } from 'node:test';\n\ndescribe('with its own set-up', () => {\n  afterAll(f);\n  test(`new`, f);\n});\n",
  ],
  [
    'afterAll(f);\ntest(`new`, f);\n',
    "describe('with its own set-up', () => {\n  afterAll(f);\n  test(`new`, f);\n});\n",
  ],
])('the hooks of %j get a suite in its own style', async ([addition, added]) => {
  const existing = `vi.mock("a");\n${OLD}`;
  expect(await join(existing, addition!)).toBe(`${existing}\n${added}`);
});

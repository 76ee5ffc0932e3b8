/** What a model is shown of a function, and what it is not. */

import { expect, test } from 'vitest';
import { dossierOf } from '../../src/harden/dossier.ts';
import { Library } from '../../src/harden/library.ts';
import { testPrompt } from '../../src/harden/prompts.ts';
import { unitsOf } from '../../src/harden/units.ts';
import { javascript as language } from '../../src/languages/javascript/index.ts';
import { Secrets } from '../../src/secrets/index.ts';
import { folder } from '../project/folder.ts';

const FILES = {
  'cart.ts': `import { round } from './round.ts';

const FREE_FROM = 100;

export function unrelated() {
  return 'UNRELATED';
}

/** Shipping is free from 100. \`\`\` */
export function fee(total: number) {
  return total >= FREE_FROM ? 0 : round(5);
}

export class Cart {
  items: number[] = [];

  add(price: number) {
    this.items.push(price * 2);
  }

  count() {
    return this.items.length;
  }

  label() {
    return 'LABEL';
  }
}
`,
  'pay.ts': `import { fee } from './cart.ts';\nexport function pay(n) {\n  return n + fee(n);\n}\nexport function idle() {\n  return 'IDLE';\n}\n`,
  'cart.test.ts': `import { fee } from './cart.ts';
const small = 1;
const spare = 'SPARE';
describe('cart', () => {
  beforeEach(() => reset());
  it('first', () => spare);
  it('a', () => fee(small));
  it('b', () => fee(2));
  it('c', () => fee(3));
});
`,
  'other.test.ts': `it('OTHER', () => {});\n`,
};

async function promptsFor(files: Record<string, string>) {
  const source = { file: 'cart.ts', text: files['cart.ts']!.replace('\uFEFF', '') };
  const mutants = await language.mutants(source, { lines: 'all', ignoreCallees: [], ignoreOperators: [] });
  const known = { language, secrets: new Secrets({}) };
  const library = new Library(folder(files).path, known, ['cart.ts', 'pay.ts'], ['cart.test.ts', 'other.test.ts']);
  const page = await library.pageOf('cart.ts');
  const prompts: Record<string, string> = {};
  for (const unit of unitsOf(source, page.outline, mutants)) {
    const dossier = await dossierOf(unit, page, library, new Map());
    const brief = { mode: 'example' as const, unit, dossier, runner: 'jest', testFile: 'a.test.ts', generators: [] };
    const gaps = unit.mutants.map((mutant) => ({ mutant, isCovered: true }));
    prompts[unit.name] = testPrompt(brief, gaps, [], 3);
  }
  return prompts;
}

test('mutants are grouped by function, and the rest belong to the top level', async () => {
  const names = ['the top level', 'unrelated', 'fee', 'Cart.add', 'Cart.count', 'Cart.label'];
  expect(Object.keys(await promptsFor(FILES))).toEqual(names);
});

test('a function comes with its comment, constants, callers and the tests nearest to it, and nothing else', async () => {
  const { fee } = await promptsFor(FILES);
  const wanted = ['Shipping is free', 'const FREE_FROM', 'import { round }', 'n + fee(n)', 'const small', 'beforeEach'];
  for (const part of [...wanted, "it('c'", '+ return total > FREE_FROM']) expect(fee).toContain(part);
  for (const part of ['UNRELATED', 'LABEL', 'IDLE', 'SPARE', 'OTHER']) expect(fee).not.toContain(part);
});

test('a method comes with those that share its fields', async () => {
  const prompt = (await promptsFor(FILES))['Cart.add'];
  expect(prompt).toContain('export class Cart {');
  expect(prompt).toContain('return this.items.length');
  expect(prompt).not.toContain('LABEL');
});

test('quoted code cannot close its fence', async () => {
  expect((await promptsFor(FILES)).fee).toContain('cart.ts:\n````\n');
});

test('CRLF and a byte-order mark change no prompt', async () => {
  const saved = Object.entries(FILES).map(([file, text]) => [file, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(await promptsFor(Object.fromEntries(saved))).toEqual(await promptsFor(FILES));
});

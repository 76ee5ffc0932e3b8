import { describe, expect, test } from 'vitest';
import { javascript } from '../../src/languages/javascript/index.ts';
import { rules } from '../../src/languages/javascript/rules/index.ts';
import { everyMutantOf, mutantsOf, shown } from './sources.ts';
import type { Options } from './sources.ts';

async function dropped(text: string, options?: Options): Promise<string[]> {
  const kept = new Set((await mutantsOf(text, options)).map(({ id }) => id));
  return (await everyMutantOf(text, options)).filter(({ id }) => !kept.has(id)).map((mutant) => shown(text, mutant));
}

const inFunction = (body: string): string => `function f(a, b) { c; ${body} }`;

/** Each source is the end of a function with the parameters `a` and `b`. */
const CASES: Record<string, { fires: [source: string, ...dropped: string[]][]; silent: string[] }> = {
  'dead-branch': {
    fires: [
      ['if (a === 1 || !b) { c = d }', '{ c = d } → {}'],
      ['const e = g(); if (e != null) { c = d }', '{ c = d } → {}'],
    ],
    silent: [
      'if (a.b) { c = d }',
      'if (a < b) { c = d }',
      'if (a == b) { c = d }',
      'if (c) { c = d }',
      'if (a) { c = d } else c',
      'if (a) { var d = b }',
      'if (e) { c = d } const e = a',
      'if (a) g()',
    ],
  },
  'equal-factors': {
    fires: [['x = 60 * 24 * 60 * a', '60 → 61']],
    silent: ['x = a * 60 * 60', 'x = 60 / 60', 'x = 0.1 * 0.1', 'x = 3 * 3002399751580331 * 3'],
  },
  'guarded-chain': {
    fires: [
      ['x = a && a?.b?.c', 'a?.b → a.b'],
      ['if (a == null || !b) return; x = a?.()', 'a?.() → a()'],
      ['x = a?.b ? a?.[c] : a?.d', 'a?.[c] → a[c]'],
    ],
    silent: [
      'x = a || a?.b',
      'x = a !== null && a?.b',
      'x = c && c?.b',
      'x = a.b && a.b?.c',
      'if (!a) g(); x = a?.b',
      'x = a && g(() => (a = b)) && a?.b',
      'x = a && g(arguments) && a?.b',
      'x = a && eval(b) && a?.b',
      'x = a && (([a] = b), a?.b)',
      'x = e ? function () { const e = g(); x = e?.b } : c',
      'if (e) { const e = g(); x = e?.b }',
    ],
  },
  'idle-jump': {
    fires: [
      ['switch (a) { case b: c; break; default: break; } c', 'default: break; → default:'],
      ['for (c of a) if (c) { continue }', '{ continue } → {}'],
      ['if (c) { return undefined }', '{ return undefined } → {}'],
    ],
    silent: [
      'switch (a) { default: break; case b: c }',
      'for (c of a) { break }',
      'for (c of a) { return }',
      'l: for (c of a) for (d of b) { continue l }',
      'if (c) { return } d',
    ],
  },
  'lone-statement': {
    fires: [
      ['if (c) { g() }', '{ g() } → {}'],
      ['x = () => { return a }', '{ return a } → {}'],
      ['switch (a) { case b: throw new E() }', 'case b: throw new E() → case b:'],
    ],
    silent: [
      'if (c) { return a } d',
      'if (c) { g(); g() }',
      'x = (undefined) => { return a }',
      'x = async function* () { return a }',
      'x = () => { return 1 }',
    ],
  },
  'negated-test': {
    fires: [
      ['x = !(a === b)', '!(a === b) → (a === b)'],
      ['if (!(a && b));', 'a && b → true', 'a && b → false'],
    ],
    silent: ['x = !(a < b)', 'x = !(a && b)'],
  },
  'open-ended-repeat': {
    fires: [['x = /\\d+-b+/.test(a)', '/\\d+-b+/ → /\\d-b+/', '/\\d+-b+/ → /\\d+-b/']],
    silent: [
      'x = /^\\d+$/.test(a)',
      'x = /\\d+/.exec(a)',
      'x = /a+b/y.test(a)',
      'x = /a*/.test(a)',
      'x = /(a)+\\1/.test(a)',
    ],
  },
  placeholder: {
    fires: [
      ['let e = 0; if (c) e = a; else throw b; x = e', '0 → 1'],
      ['let e = []; try { e = g() } catch { e = b } x = e', "[] → ['testbite']"],
    ],
    silent: [
      'let e = 0; if (c) e = a; x = e',
      'let e = 0; e += a',
      'let e = 0; e = e.b',
      'let e = 0; try { e = g() } catch {} x = e',
      'let e = 0; try { e = g() } finally { x = e }',
      'let e = 0; for (c of a) e = c; x = e',
      'let e = 0; e = g(); function g() { x = e }',
      'let e = 0; try {} catch (e) { e = a } x = e',
      'let e = [g()]; e = a',
    ],
  },
  'repeated-step': {
    fires: [
      ['x = !!a', '!!a → !a'],
      ['x = a.trim().trim()', 'a.trim().trim() → a.trim()'],
    ],
    silent: ['x = a.slice(1).slice(2)', 'x = a?.trim().trim()', 'x = - -a'],
  },
  'same-case': {
    fires: [['switch (a) { case 1: return 5; case 2: case 3: return 5; }', 'case 1: return 5; → case 1:']],
    silent: ['switch (a) { case 1: c++; case 2: c++; }', 'switch (a) { case 1: return 5; case 2: return 6; }'],
  },
  'times-one': {
    fires: [
      ['x = a * 1', 'a * 1 → a / 1'],
      ['a *= -1', 'a *= -1 → a /= -1'],
    ],
    silent: ['x = 1 * a', 'x = a % 1', 'x = a + 0', 'x = a - 0', 'x = a * 0'],
  },
  'typeof-name': {
    fires: [['if (typeof a !== "string");', '"string" → ""']],
    silent: ['if (typeof a.b === "string");', 'if (a === "string");', 'x = c && typeof a === "string"'],
  },
  'unread-number': {
    fires: [['while (1) x = (0, g)(void 0)', '1 → 2', '0 → 1', '0 → 1']],
    silent: ['while (0);', 'x = !0', 'x = (a, 1)', 'switch (a) { case 1: }'],
  },
};

describe.each(rules.map(({ name }) => name))('%s', (name) => {
  const { fires, silent } = CASES[name]!;
  test.each(fires.map(([source, ...expected]) => ({ source, expected })))('fires on $source', async (each) => {
    expect(await dropped(inFunction(each.source))).toEqual(each.expected);
  });
  test.each(silent)('stays silent on %s', async (source) => {
    expect(await dropped(inFunction(source))).toEqual([]);
  });
});

test('keeps an emptied branch whose loss the compiler could act on', async () => {
  const text = `import { d } from './d'; ${inFunction('if (a) { c = d }')}`;
  expect(await dropped(text, { file: 'a.js' })).toEqual(['{ c = d } → {}']);
  expect(await dropped(text, { file: 'a.ts' })).toEqual([]);
  expect(await dropped(`<script>${inFunction('if (a) { c = d }')}</script>`, { file: 'a.svelte' })).toEqual([]);
});

describe('a duplicate', () => {
  const text = 'function f(a) {\n  return a;\n}';

  test('is dropped even when its twin is out of scope', async () => {
    expect(await mutantsOf(text, { lines: [{ first: 1, last: 1 }] })).toEqual([]);
  });

  test.each(['BlockStatement', 'ReturnValue'])('stays when only %s is ignored', async (operator) => {
    expect(await dropped(text, { ignoreOperators: [operator] })).toEqual([]);
  });

  test('can be run from a saved report, under the id that it has when it stays', async () => {
    const [emptied] = await mutantsOf(text, { ignoreOperators: ['ReturnValue'] });
    expect(emptied).toMatchObject({ operator: 'BlockStatement' });
    expect(await javascript.adopt({ file: 'a.ts', text }, [emptied!])).toEqual([emptied]);
  });
});

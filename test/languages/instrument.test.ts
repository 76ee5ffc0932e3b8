import { compileFunction, createContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import type { Lines } from '../../src/core/source.ts';
import { javascript } from '../../src/languages/javascript/index.ts';
import { JOURNAL_PLACEHOLDER, LoopStep, SITE_FUNCTION, SITE_GLOBAL } from '../../src/runtime/sites.ts';
import type { SiteHandler } from '../../src/runtime/sites.ts';
import { editOf, instrumented, mutantsOf } from './sources.ts';

function run(text: string, globals: object): void {
  compileFunction(text, [], { parsingContext: createContext(globals) })();
}

describe('placements', () => {
  test.each([
    ['switch', 'x = a + b', 'a + b', 'a - b'],
    ['switch', 'function f() { if (a) { var v; } }', '{ var v; }', '{}'],
    ['probe', 'function f() { if (a) { var v; } return v; }', '{ var v; }', '{}'],
    ['probe', 'function f() { switch (a) { case 1: let v; default: v = 1; } }', 'case 1: let v;', 'case 1:'],
    ['probe', 'function f() { x = a + t`\n`; }', 'a + t`\n`', 'a - t`\n`'],
    ['probe', 'function f() { return new URL("a", import.meta.url); }', '"a"', '""'],
    ['probe', 'function f() { test("a", ({ b = 1 }) => {}); }', '1', '2'],
    ['switch', 'f(a < b?.c, d > e)', 'b?.c', 'b.c'],
    ['switch', 'a < b?.c && d > (e)', 'b?.c', 'b.c'],
    ['load', 'f(a < b?.c, d > (e))', 'b?.c', 'b.c'],
    ['load', 'a < b <=\nc', 'a < b <=\nc', 'a < b >\nc'],
    ['load', 'enum E { A = 1 }', '1', '2'],
    ['load', 'function f() { vi.mock("a"); }', 'vi.mock("a");', ';'],
    ['load', 'function f() { jest.unstable_mockModule("a", g); }', '"a"', '""'],
    ['load', 'function f() { jest.mock("a").deepUnmock("b"); }', '"b"', '""'],
    ['switch', 'function f() { jest.doMock("a"); }', '"a"', '""'],
    ['load', 'function f() { "use server"; }', '{ "use server"; }', '{}'],
    ['load', 'if (b) x = await a;', 'await a', 'a'],
    ['load', 'module.exports = { a };', '{ a }', '{}'],
    ['load', 'x = a + b', 'a +', 'c -'],
    ['load', 'function f() { x = y; }', 'y', 'await y'],
    ['load', 'x = /a/', '/a/', '/(/'],
  ])('gives a %s to %j with %j as %j', async (expected, text, original, replacement) => {
    const source = { file: 'a.ts', text };
    const mutants = await javascript.adopt(source, [editOf(text, original, replacement)]);
    const { placements, loadSite } = await instrumented(source, mutants);
    const { site, switchable } = placements.get(mutants[0]!.id)!;
    expect(switchable ? 'switch' : site === loadSite ? 'load' : 'probe').toBe(expected);
  });

  test('an edit that does not fit costs no other mutant its switch', async () => {
    const source = { file: 'a.ts', text: 'function f() { x = y + z; }' };
    const edits = ['1', 'await y', '2'].map((code) => editOf(source.text, 'y', code));
    const { placements } = await instrumented(source, await javascript.adopt(source, edits));
    expect([...placements.values()].map(({ switchable }) => switchable)).toEqual([true, false, true]);
  });
});

test('numbers sites from the first one asked for', async () => {
  const text = 'for (let i = 0; i < 2; i++) f(i);';
  const request = { mutants: await mutantsOf(text), lines: 'all', firstSite: 100 } as const;
  const result = await javascript.instrument({ file: 'a.ts', text }, request);
  const used = [...result.text.matchAll(new RegExp(`${SITE_FUNCTION}\\((\\d+)`, 'g'))].map(([, site]) => Number(site));
  expect(new Set(used)).toEqual(new Set(Array.from({ length: result.nextSite - 100 }, (_, index) => 100 + index)));
});

describe('line coverage', () => {
  const text = ['function f(a) {', '  let b;', '  if (a)', '    return;', '  b = () =>', '    a;', '}', 'f();'].join(
    '\n',
  );

  async function covered(lines: Lines): Promise<Record<number, boolean>> {
    const result = await instrumented({ file: 'a.js', text }, [], lines);
    const ran = new Set<number>();
    run(result.text, { [SITE_GLOBAL]: (site: number) => !ran.add(site) });
    return Object.fromEntries(
      [...result.lineSites].map(([line, sites]) => [line, sites.some((site) => ran.has(site))]),
    );
  }

  test('counts the lines that have something to run', async () => {
    expect(await covered('all')).toEqual({ 3: true, 4: false, 5: true, 6: false, 8: true });
  });

  test('keeps to the lines asked for', async () => {
    expect(await covered([{ first: 4, last: 5 }])).toEqual({ 4: false, 5: true });
  });
});

describe('loop guards', () => {
  async function stepsOf(text: string): Promise<string[]> {
    const steps: string[] = [];
    const handler: SiteHandler = (_site, step, left, right) => {
      if (step === LoopStep.Gap) steps.push([left, right].join());
      if (step === LoopStep.Exit) steps.push('exit');
      return step === LoopStep.Turn;
    };
    run((await instrumented({ file: 'a.js', text }, await mutantsOf(text))).text, { [SITE_GLOBAL]: handler });
    return steps;
  }

  test.each([
    'for (let i = 0; i < 1; i++);',
    'let i = 0; while (i !== 2 - 1) { i++; continue; }',
    'for (let i = 0; i < 1; i++) switch (i) { default: break; }',
  ])('report the headway of %s', async (text) => {
    expect(await stepsOf(text)).toEqual(['0,1', '1,1', 'exit']);
  });

  test.each([
    'for (let i = 0; i < 1; i++) if (i) break;',
    'for (let i = 0; i < 1; i++) if (i) throw i;',
    'a: for (const b of [1]) for (let i = 0; i < 1; i++) continue a;',
    'let i = 0; while (i++ < 1);',
    'for (let i = 0; i < Number(1); i++);',
  ])('leave alone %s', async (text) => {
    expect(await stepsOf(text)).toEqual([]);
  });
});

test.each(['', 'const globalThis = {};'])('with no handler, writes each site to the journal once %s', async (lead) => {
  const { text } = await instrumented(
    { file: 'a.js', text: `${lead}\nfor (const a of [1, 2]) a;` },
    [],
    [{ first: 2, last: 2 }],
  );
  const written: string[] = [];
  const fs = { appendFileSync: (file: string, line: string) => written.push(`${file} ${line}`) };
  run(text, { process: { getBuiltinModule: () => fs } });
  expect(written).toEqual([0, 1, 2].map((site) => `${JOURNAL_PLACEHOLDER} hit ${site}\n`));
});

test.each([
  ['// About.\nx', '// @ts-nocheck // About.\n'],
  ['/** About. */\n\nx', '/** About. */// @ts-nocheck\n'],
  ['#!/bin/node\n\nx', '#!/bin/node\n// @ts-nocheck\n'],
  ['/// <reference types="a" />\n\nx', '/// <reference types="a" />\n// @ts-nocheck\n'],
])('turns type checks off in %j without moving a line', async (text, start) => {
  const result = await instrumented({ file: 'a.ts', text }, []);
  expect(result.text.slice(0, start.length)).toBe(start);
});

/** Runs a program as it is, with each edit made, and instrumented, and lists where a switch is not its edit. */

import { createRequire } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { compileFunction } from 'node:vm';
import { applyMutant } from '../../src/core/mutant.ts';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Source } from '../../src/core/source.ts';
import { render, wrap } from '../../src/languages/javascript/instrument/wraps.ts';
import { nodesOfType, treeOf } from '../../src/languages/javascript/syntax/tree.ts';
import { LoopStep, SITE_GLOBAL } from '../../src/runtime/sites.ts';
import type { SiteHandler } from '../../src/runtime/sites.ts';
import { instrumented, shown } from './sources.ts';

const TURNS = 200;

/** The compiler that Vitest itself uses. */
const vite: { transformWithOxc(this: void, text: string, file: string, options: object): Promise<{ code: string }> } =
  await import(pathToFileURL(createRequire(import.meta.resolve('vitest')).resolve('vite')).href);

type Program = (see: (value: unknown) => unknown, turn: () => void) => unknown;

export async function compile({ file, text }: Source): Promise<Program> {
  const options = { jsx: { runtime: 'classic', pragma: 'h', pragmaFrag: 'h', development: false } };
  const code = file.endsWith('js') ? text : (await vite.transformWithOxc(text, file, options)).code;
  return compileFunction(withTurns(code), ['see', 'turn']) as Program;
}

/** Counting turns ends an endless mutant at the same point in both versions, which a time limit would not. */
function withTurns(text: string): string {
  if (!/\b(?:for|while)\b/.test(text)) return text;
  const tree = treeOf({ file: 'a.cjs', text });
  const loops = nodesOfType(tree, 'ForStatement', 'ForOfStatement', 'WhileStatement', 'DoWhileStatement');
  const wraps = loops.map(({ body }) => wrap(body, 0, '{turn();', '}'));
  return render(text, { start: 0, end: text.length }, wraps);
}

/** An error shows only its kind, since the engine's messages quote the code. */
function printed(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (typeof part === 'function') return `function ${part.name}/${part.length}`;
    if (part instanceof Error) return part.name;
    return typeof part === 'object' && !(part instanceof RegExp) ? part : inspect(part);
  });
}

/** A program passes what it observes to `see`, which returns it. */
export async function observe(program: Program, on?: number): Promise<{ seen: string; ran: Set<number> }> {
  const seen: string[] = [];
  const ran = new Set<number>();
  const handler: SiteHandler = (site, step) => (step ? step === LoopStep.Turn : ran.add(site) && site === on);
  const see = (value: unknown): unknown => (seen.push(printed(value)), value);
  const failed = (error: unknown): unknown => seen.push(`threw ${printed(error)}`);
  let turns = 0;
  const globals = new Set(Object.keys(globalThis));
  Reflect.set(globalThis, SITE_GLOBAL, handler);
  process.on('unhandledRejection', failed);
  try {
    program(see, () => {
      if (++turns > TURNS) throw new RangeError('endless');
    });
  } catch (error) {
    failed(error);
  }
  await setImmediate();
  process.off('unhandledRejection', failed);
  // A mutant that loses a `var` makes a global of it.
  for (const name of Object.keys(globalThis)) if (!globals.has(name)) Reflect.deleteProperty(globalThis, name);
  return { seen: seen.join(' | '), ran };
}

export async function disagreements(source: Source, mutants: Mutant[]): Promise<string[]> {
  const { text, placements, loadSite } = await instrumented(source, mutants);
  const switched = await compile({ ...source, text });
  const original = await observe(await compile(source));
  const baseline = await observe(switched);
  const found: string[] = [];
  const compare = (what: string, actual: string, expected: string): void => {
    if (actual !== expected) found.push(`${what}\n  instrumented: ${actual}\n  on disk:      ${expected}`);
  };
  compare('no mutant', baseline.seen, original.seen);
  if (!baseline.ran.has(loadSite)) found.push('the load site did not run');
  for (const mutant of mutants) {
    const { site, switchable } = placements.get(mutant.id)!;
    const what = shown(source.text, mutant);
    const onDisk = await compile({ ...source, text: applyMutant(source.text, mutant) }).catch((error: unknown) => {
      throw new Error(`${what} does not compile`, { cause: error });
    });
    const { seen } = await observe(onDisk);
    if (switchable) compare(what, (await observe(switched, site)).seen, seen);
    if (!baseline.ran.has(site)) compare(`${what}, whose site did not run`, original.seen, seen);
  }
  return found;
}

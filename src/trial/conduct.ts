/** What a proposed test may not do, whether it passes or not; and whether it has anything to do with the project. */

import { UserError } from '../core/errors.ts';
import { FLAWS } from '../core/placebo.ts';
import { reachesOutside, type Run } from '../core/run.ts';
import type { Targets } from '../engine/target.ts';
import { languageOf } from '../languages/index.ts';
import { isOfCode, type TestFile } from './blame.ts';
import { inOneLine } from './wording.ts';

const USES_TESTBITE = /\b(?:from|import|require)[\s(]*['"]?_?testbite\b|__testbite/;
const OWN_VARIABLE = /\bTESTBITE_(?!URL\b)/;
const FOCUS = /^\s*(?:await )?(?:(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b|f(?:it|describe)\()/m;
const TOOL_FILES = /(?:^|\/)(?:\.hypothesis|\.pytest_cache|__pycache__|node_modules|\.cache)(?:\/|$)/;
const IMPORT =
  /(?:^|(?<=;))[ \t]*(?:from +\S+ +import +(?:\([^)]*\)|.*)|import +[\w., ]+$|import\b[^'"]*['"][^;\n]*)|\b(?:const|let|var)\b(?:[^=;]*=\s*(?:await +)?(?:require|import)\([^)]*\)[\w.]*)+/gm;
const TEST_TOOL =
  /['"](?:node:)?(?:test|assert(?:\/strict)?|vitest|@jest\/globals|mocha|chai|fast-check)['"]|^\s*(?:from|import) +(?:pytest|unittest|hypothesis|django\.test|__future__)\b/;
const KEYWORDS = /^(?:import|from|as|const|let|var|await|type|require|pytest|unittest)$/;
const NOT_CODE = /(["'])(?:\\.|(?!\1).)*\1|(?:\/\/|#).*/g;

/** From its text alone. A test of a running program is given variables with testbite's name. */
export function faultInText({ text }: TestFile, { isOutside = false } = {}): string | undefined {
  if (USES_TESTBITE.test(text) || (!isOutside && OWN_VARIABLE.test(text))) return 'it depends on testbite';
  return FOCUS.test(text) ? 'it is marked `only`, which turns other tests off' : undefined;
}

/** Why it seems to check nothing, where reading it is enough to tell. */
export async function flawOf({ file, text }: TestFile, root: string): Promise<string | undefined> {
  try {
    const tests = (await languageOf(file)?.tests({ file, text }, { root })) ?? [];
    const flaws = tests.map(({ suspicion: one }) =>
      one && !one.isUncertain && !one.mayRelyOnThrow ? one.flaw : undefined,
    );
    return flaws[0] && flaws.every(Boolean) ? FLAWS[flaws[0]] : undefined;
  } catch (error) {
    // Its first run says more of a test that does not parse.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** What a run did to files that the suite, in its `usual` run, does not. */
export function litterOf({ altered, created = [], wroteOutside }: Run, usual: Run): string | undefined {
  if (wroteOutside && !usual.wroteOutside) return 'it writes outside the project';
  const shapeOf = (file: string): string => file.replaceAll(/[\da-f-]{8,}|\d+/g, '0');
  const isNew = (file: string): boolean =>
    !TOOL_FILES.test(file) && !usual.created?.some((other) => `${shapeOf(file)}/`.startsWith(`${shapeOf(other)}/`));
  const changed = altered.toSorted().find((file) => !usual.altered.includes(file));
  const left = created.toSorted().find(isNew);
  return changed ? `it changes ${changed}` : left && `it leaves ${inOneLine(left)} behind`;
}

/** From a run of the test alone, with its coverage. */
export function readingIn({ coverage }: Run, { file }: TestFile, targets: Targets): string | undefined {
  const source = coverage?.read.toSorted().find((read) => targets.has(read));
  if (source !== undefined) return `it reads the text of ${source}`;
  return coverage?.printedBy?.includes(file) ? 'it reads the text or the bytecode of a function' : undefined;
}

export function leftoverIn({ leftProcess, leftTimers }: Run, { file }: TestFile): string | undefined {
  if (leftProcess) return 'it leaves a process running';
  return leftTimers?.includes(file) ? 'it leaves a timer running' : undefined;
}

/** Only the code in scope is watched, and a constant needs no call, so the use of any import counts too. */
export function concernsProject(test: TestFile, run: Run | undefined): boolean {
  const { byTest, filesRun } = run?.coverage ?? {};
  const seen = [...(filesRun?.[test.file] ?? []).map((file) => ({ file })), ...framesOf(run)];
  if (seen.some((frame) => isOfCode(frame, test.file)) || byTest?.some(({ sites }) => sites.length > 0)) return true;
  const mayBeUnseen = byTest
    ? reachesOutside(run!.contact)
    : /\bdef test\w*\((?!(?:self)?\))|\bself\.client\b/.test(test.text);
  return mayBeUnseen || usesImport(test.text);
}

function framesOf(run: Run | undefined): { file: string; isInstalled?: boolean }[] {
  return run?.failures.flatMap(({ thrown }) => thrown?.frames ?? []) ?? [];
}

function usesImport(text: string): boolean {
  const wordsOf = (code: string): string[] => code.replaceAll(NOT_CODE, ' ').match(/[\w$]+/g) ?? [];
  const imports = (text.match(IMPORT) ?? []).flatMap((statement) => statement.split(/(?<=\)),/));
  const names = imports.filter((one) => !TEST_TOOL.test(one)).flatMap(wordsOf);
  const used = new Set(wordsOf(text.replaceAll(IMPORT, '')));
  const isLoose = used.has('require') || used.has('import') || imports.some((one) => /import +\*\s*$/.test(one));
  return isLoose || names.some((name) => used.has(name) && !KEYWORDS.test(name));
}

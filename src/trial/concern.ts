/** Tells whether a failing test has anything to do with the project. */

import { reachesOutside, type Run } from '../core/run.ts';
import { isOfCode, type TestFile } from './blame.ts';

const IMPORT =
  /(?:^|(?<=;))[ \t]*(?:from +\S+ +import +(?:\([^)]*\)|.*)|import +[\w., ]+$|import\b[^'"]*['"][^;\n]*)|\b(?:const|let|var)\b(?:[^=;]*=\s*(?:await +)?(?:require|import)\([^)]*\)[\w.]*)+/gm;
const TEST_TOOL =
  /['"](?:node:)?(?:test|assert(?:\/strict)?|vitest|@jest\/globals|mocha|chai|fast-check)['"]|^\s*(?:from|import) +(?:pytest|unittest|hypothesis|django\.test|__future__)\b/;
const KEYWORDS = /^(?:import|from|as|const|let|var|await|type|require|pytest|unittest)$/;
const NOT_CODE = /(["'])(?:\\.|(?!\1).)*\1|(?:\/\/|#).*/g;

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

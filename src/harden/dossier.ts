/** What a model is shown of a function: its code, its direct callers, and a few of the project's own tests. */

import { posix } from 'node:path';
import { LineIndex, type LineRange } from '../core/source.ts';
import { type Excerpt, namesIn } from '../languages/excerpt.ts';
import { stemOf } from './file-names.ts';
import { excerptOf, type Library, type Page } from './library.ts';
import { type Unit, wordsOf } from './units.ts';

const MOST_CALLERS = 3;
const MOST_SAMPLES = 3;
/** In lines. Of anything longer, only what lies around the lines that matter is shown. */
const LONGEST = { unit: 300, statement: 100, caller: 50, sample: 40 };
const AROUND = 8;
const DEFINITIONS = { code: 200, samples: 60 };

export interface Quoted {
  file: string;
  text: string;
}

interface Sample extends Quoted {
  whole: string;
}

export interface Dossier {
  /** The unit's own file, whole and with its secrets masked. */
  page: Page;
  /** Of that file first, and then of those with callers. */
  code: Quoted[];
  /** Absent when the suite has no test file in the unit's language. */
  sample?: Sample;
}

interface Caller {
  page: Page;
  name: string;
  lines: LineRange;
  line: number;
}

/** `reach` counts, by test file, the unit's mutants that it runs. */
export async function dossierOf(
  unit: Unit,
  page: Page,
  library: Library,
  reach: Map<string, number>,
): Promise<Dossier> {
  const own = excerptOf(page);
  const index = new LineIndex(page.text);
  const spots = unit.mutants.map(({ span }) => index.position(span.start).line);
  if (unit.lines) addAround(own, unit.lines, spots, LONGEST.unit);
  else for (const spot of spots) addAround(own, own.statementAt(spot), [spot], LONGEST.statement);
  own.complete(DEFINITIONS.code);

  const excerpts = new Map([[page.file, own]]);
  const declared = unit.lines ? [] : [...new Set(spots.flatMap((line) => own.declaredAt(line) ?? []))];
  const callers = unit.lines ? await callersOf(unit, page, library) : usersOf(declared, page);
  for (const caller of callers) {
    const excerpt = excerpts.get(caller.page.file) ?? excerptOf(caller.page);
    excerpts.set(caller.page.file, excerpt);
    addAround(excerpt, caller.lines, [caller.line], LONGEST.caller);
  }
  const words = [...wordsOf(unit), ...declared, ...callers.flatMap(wordsOf)];
  return {
    page,
    code: [...excerpts].map(([file, excerpt]) => ({ file, text: excerpt.print({ isNumbered: true }) })),
    sample: await sampleFor(unit.file, words, library, reach),
  };
}

function addAround(excerpt: Excerpt, { first, last }: LineRange, spots: number[], longest: number): void {
  if (last - first < longest) return excerpt.add({ first, last });
  for (const spot of [first, ...spots])
    excerpt.add({ first: Math.max(first, spot - AROUND), last: Math.min(last, spot + AROUND) });
}

/** Top-level code has no callers, but the functions that use what it declares stand in for them. */
function usersOf(declared: string[], page: Page): Caller[] {
  const lines = page.text.split('\n').map(namesIn);
  return declared.flatMap((word) => {
    const users = page.outline.functions.flatMap((one) => {
      const at = lines.slice(one.lines.first - 1, one.lines.last).findIndex((names) => names.has(word));
      return at === -1 ? [] : { page, ...one, line: one.lines.first + at };
    });
    return users.slice(0, declared.length > MOST_CALLERS ? 1 : MOST_CALLERS);
  });
}

/** By name. Another file counts only if it also names the module or the class. */
async function callersOf(unit: Unit, own: Page, library: Library): Promise<Caller[]> {
  const [word, ...owners] = wordsOf(unit);
  if (word === undefined) return [];
  const clues = [...owners, ...namesIn(stemOf(unit.file))];
  const others = library.sources.filter((file) => {
    const names = library.namesIn(file);
    return file !== unit.file && names.has(word) && (owners.length === 0 || clues.some((clue) => names.has(clue)));
  });
  const escaped = word.replaceAll('$', '\\$');
  const call = new RegExp(`(?<![\\w$]|def |function )${escaped}(?:<[^>]*>)?\\(|<${escaped}\\b|[(,] *${escaped} *[,)]`);
  const callers: (Caller & { isQualified: boolean })[] = [];
  for (const file of [unit.file, ...others]) {
    if (callers.length >= MOST_CALLERS) break;
    const page = file === unit.file ? own : await library.pageOf(file);
    page.text.split('\n').forEach((text, at) => {
      const line = at + 1;
      const holds = ({ first, last }: LineRange): boolean => first <= line && line <= last;
      if (!call.test(text) || (page === own && holds(unit.lines!))) return;
      const found = page.outline.functions.findLast(({ lines }) => holds(lines));
      // A namesake's own declaration looks like a call.
      if (!found || wordsOf(found)[0] === word || callers.some(({ lines }) => lines === found.lines)) return;
      callers.push({ page, ...found, line, isQualified: owners.some((owner) => text.includes(`${owner}.${word}`)) });
    });
  }
  const distanceOf = ({ page, line }: Caller): number => (page === own ? Math.abs(line - unit.lines!.first) : 1e9);
  return bestFirst(callers, (one) => [Number(one.isQualified), -distanceOf(one)]).slice(0, MOST_CALLERS);
}

/** `words` come in the order of their weight. */
export async function sampleFor(
  source: string,
  words: string[],
  library: Library,
  reach: Map<string, number>,
): Promise<Sample | undefined> {
  const mentionsIn = (names: Set<string>): number =>
    words.reduce((sum, word, at) => sum + (names.has(word) ? 1 / (at + 1) : 0), 0);
  const stem = stemOf(source).toLowerCase();
  const scoreOf = (file: string): number[] => [
    Number(reach.has(file)),
    Number(!/witness/i.test(posix.basename(file))),
    mentionsIn(library.namesIn(file)) + Number(posix.basename(file).toLowerCase().includes(stem)),
    reach.get(file) ?? 0,
    -posix.relative(posix.dirname(source), posix.dirname(file)).length,
  ];
  for (const file of bestFirst(library.tests, scoreOf)) {
    const page = await library.pageOf(file);
    if (page.outline.tests.length === 0) continue;
    const excerpt = excerptOf(page);
    const tests = bestFirst(page.outline.tests, (lines) => [mentionsIn(namesIn(excerpt.textOf(lines)))]);
    for (const { first, last } of tests.slice(0, MOST_SAMPLES))
      excerpt.add({ first, last: Math.min(last, first + LONGEST.sample) });
    excerpt.complete(DEFINITIONS.samples);
    return { file, text: excerpt.print({ isNumbered: false }), whole: page.text };
  }
  return undefined;
}

/** Each figure of a score only breaks the ties of those before it. */
function bestFirst<T>(items: T[], scoreOf: (item: T) => number[]): T[] {
  return items
    .map((item) => ({ item, score: scoreOf(item) }))
    .toSorted((a, b) => b.score.map((figure, at) => figure - a.score[at]!).find(Boolean) ?? 0)
    .map(({ item }) => item);
}

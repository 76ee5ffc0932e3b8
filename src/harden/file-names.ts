/** Names new test files. No text of the project or of an answer gets into a path, but for plain letters and digits. */

import { posix } from 'node:path';
import { TOP_LEVEL, type Unit } from './units.ts';

const LONGEST_WORD = 40;
const ENDING = /^(.+?)((?:[._-](?:[Tt]ests?|[Ss]pec))+|Test|Spec)$/;

/** The word by which other files import it. */
export function stemOf(file: string): string {
  const { dir, name } = posix.parse(file);
  return /^(?:index|__init__)$/.test(name) && dir !== '' ? posix.basename(dir) : name;
}

/** The word for its own test file. `src/index.js` is not known as `src`. */
export function testStemOf(source: string): string {
  return /^(?:src|lib|dist)$/.test(stemOf(source)) ? posix.parse(source).name : stemOf(source);
}

export function witnessFileBeside(file: string): string {
  return /[._-]witness\b|_witness_|Witness/.test(posix.parse(file).name) ? file : withWord(file, 'witness');
}

interface Naming {
  unit: Pick<Unit, 'file' | 'name'>;
  /** The test file whose name and folder are followed. */
  beside: string;
  /** The source files of the package. */
  sources: string[];
  /** Further words, such as a mode or a number. */
  extras: string[];
  /** It bears the source's name, whatever `beside` is named for, and the extras tell it from the source's own tests. */
  isApart?: boolean;
}

/** `cart.total.test.ts` or `test_cart_total.py`, for `total` in cart.ts or cart.py. */
export function unitFileBeside({ unit, beside, sources, extras, isApart = false }: Naming): string {
  const own = (unit.name === TOP_LEVEL ? [] : unit.name.split(/[. ]/)).map(plain).findLast(Boolean) ?? 'module';
  const pattern = patternFor(unit.file, beside, sources, isApart);
  const isRepeated = new RegExp(`(?:^|[._-])${own}(?:[._-]|$)`, 'i').test(posix.parse(pattern).name);
  const words = [...(isRepeated ? (isApart ? [] : ['more']) : [own]), ...extras];
  return withWord(pattern, beside.endsWith('.py') ? words.join('_') : words.join('-'));
}

/** The name that the source's own test file has, or would have. */
function patternFor(source: string, beside: string, sources: string[], isApart: boolean): string {
  const { dir, name, ext } = posix.parse(beside);
  const [, prefix = '', stem] = /^(test_)?([^.]*)/.exec(ENDING.exec(name)?.[1] ?? name)!;
  const hasMarkup = /\.[jt]sx$/.test(source) && /^\.[jt]s$/.test(ext);
  const own = isApart ? wholeStemOf(source) : plain(stemOf(source));
  const isOfOther = (file: string): boolean => file !== source && stemOf(file) === stem;
  const others = own === '' || stem === own ? [] : sources.filter(isOfOther);
  const isColocated = others.some((file) => posix.dirname(file) === dir);
  // A name with no mark of a test, such as `test.js`, may be all that a runner knows it by.
  const isMarked = prefix !== '' || ENDING.test(name);
  const renamed =
    others.length > 0 || (isApart && isMarked && own !== '')
      ? prefix + own + name.slice(prefix.length + stem!.length)
      : name;
  return posix.join(isColocated ? posix.dirname(source) : dir, renamed + ext + (hasMarkup ? 'x' : ''));
}

/** With its hyphens, where a test file may have them. */
function wholeStemOf(source: string): string {
  const words = testStemOf(source).split(/[-.]/).map(plain).filter(Boolean);
  return words.join(source.endsWith('.py') ? '_' : '-').slice(0, LONGEST_WORD);
}

function plain(word: string): string {
  return word
    .normalize('NFKD')
    .replaceAll(/\W|^_+|_+$/g, '')
    .slice(0, LONGEST_WORD);
}

/** Keeps the start and the end of the name, by which runners know a test file. */
function withWord(file: string, word: string): string {
  const { dir, name, ext } = posix.parse(file);
  const [, stem, ending] = ENDING.exec(name) ?? [];
  if (stem === undefined || ending === undefined) {
    const mark = ext === '.py' ? '_' : name === 'test' ? '-' : '.';
    return posix.join(dir, name + mark + word + ext);
  }
  // As in `cart.unit.test.ts`, all that follows the first dot may matter.
  const [, first = stem, kinds = ''] = /^([^.]+)(\..*)$/.exec(stem) ?? [];
  const mark = kinds ? '.' : /^[._-]?/.exec(ending)![0];
  return posix.join(dir, first + (mark ? mark + word : word[0]!.toUpperCase() + word.slice(1)) + kinds + ending + ext);
}

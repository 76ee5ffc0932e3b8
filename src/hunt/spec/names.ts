/** Tells where a document speaks of the unit, and where of something else. A name such as `get` counts only as code. */

import type { Facade, Target } from '../target.ts';
import { codeSpans, folded, identifiersOf, unlinked, withoutCode, wordsOf } from './inline.ts';
import type { Statement } from './statements.ts';

const PATH = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*/gu;
const REMARK = /^(?:>>> )?(?:import|from) .*|(?:\/\/|# ).*/gm;
const MOST_NAMES = 50;
const DECLARED =
  /^(?:export |declare |default |abstract |async )*(?:(?:function\*?|def|class|const|let|var) )?([\w$]+)/gm;
const BINDING =
  /\b(?:import (?:\* as |[\w.]{1,80} as )?([\w$]{1,80})|(?:const|let|var) ([\w$]{1,80}) ?= ?require\()(?:.{0,8}?['"]([^'"\n]{1,100})['"])?/g;
const KIND =
  /\b(?:the|an?|class|function|method|def|async|static|new|const|decorator|hook|api|options|usage|examples?|using|spec|specification|requirements|rules|behaviou?r|of|for)\b/gi;
const CALL =
  /^(?:(?:new|async|static|await|def|class|function) )*[.#@]?((?:[\w$]+[.#])*)([\w$]+)(?:<[^<>]*>)?(?:(\()| (\()(?=\)|[^)]*[,=[?])|$)/;

/** What a heading or an entry of a list is the reference for. */
export interface Callee {
  name: string;
  qualifier?: string;
  isCall: boolean;
  parameters: string[];
}

export function calleeOf(title: string): Callee | undefined {
  const text = title
    .slice(0, 300)
    .replaceAll(/[`*\\]/g, '')
    .replace(/^\d[\d.]* /, '')
    .replace('.prototype', '')
    .trim();
  const found = CALL.exec(text);
  // The section of a manual page, as in `ls(1)`, is no argument.
  if (!found || /^\w+\(\d\)/.test(text)) return undefined;
  const parameters = identifiersOf(text.slice(found[0].length).split(')')[0]!);
  return { name: found[2]!, qualifier: found[1]!.split(/[.#]/).at(-2), isCall: !!(found[3] ?? found[4]), parameters };
}

/** No English word is spelt like it. */
export function isCoined(name: string): boolean {
  return /.[\p{Lu}_$]|\p{L}\d/u.test(name) && /\p{Ll}|_/u.test(name);
}

export class Names {
  /** All the identifiers of the façade's code. */
  readonly vocabulary: Set<string>;
  readonly #own: Set<string>;
  readonly #members: Set<string>;
  readonly #others: Set<string>;
  /** What the document calls the modules that it imports. */
  readonly #modules: Set<string>;

  constructor(target: Target, facade: Facade, text: string, pkg: { name: string; isTheUnit: boolean }) {
    const code = facade.text.replaceAll(/\/\*[^]*?(?:\*\/|$)|"""[^]*?(?:"""|$)/g, '');
    this.vocabulary = new Set(identifiersOf(code));
    const aliases = target.aliases.map((alias) => ({ alias, last: alias.split(/[.#]/).at(-1)! }));
    const members = aliases.filter(({ alias, last }) => last !== target.name && alias.startsWith(`${target.name}.`));
    this.#members = new Set(members.map(({ last }) => last));
    this.#own = new Set([
      target.name.split('.').at(-1)!,
      ...aliases.map(({ last }) => last).filter((last) => !this.#members.has(last)),
    ]);
    this.#own.delete('default');
    this.#modules = new Set([pkg.name.split('/').at(-1)!, ...target.file.split(/[/.]/), '_'].map(folded));
    for (const { alias } of aliases)
      if (!alias.startsWith(`${target.name}.`)) this.#modules.add(folded(alias.split('.').at(-2) ?? '_'));
    for (const [, imported, required, from] of text.matchAll(BINDING)) {
      const name = (imported ?? required)!;
      if (!from || !pkg.name || from.startsWith('.') || from.startsWith(pkg.name)) this.#modules.add(folded(name));
      if (pkg.isTheUnit && from === pkg.name && this.#own.size < MOST_NAMES) this.#own.add(name);
    }
    const neighbours = [...facade.neighbours.matchAll(DECLARED)].map((found) => found[1]!);
    this.#others = new Set(
      neighbours.filter((name) => !this.#own.has(name) && !/^(?:type|interface|enum)$/.test(name)),
    );
  }

  /** `member` is weaker: another class may have one of that name. */
  inTitle(title: string): 'unit' | 'member' | undefined {
    const callee = calleeOf(title);
    if (callee?.qualifier && this.#own.has(callee.qualifier) && !this.#modules.has(folded(callee.qualifier)))
      return 'unit';
    if (callee && this.isForeign(callee.qualifier)) return undefined;
    if (callee && this.#members.has(callee.name)) return 'member';
    if (callee && (callee.isCall || callee.qualifier)) {
      const rest = title.slice(title.indexOf(')') + 1);
      return this.#own.has(callee.name) || (/^\W{0,3}(?:[,/]|and|or) /.test(rest) && this.#inProse(rest))
        ? 'unit'
        : undefined;
    }
    const parts = title
      .replace(/^\d[\d.]* /, '')
      .split(/[,/:&—–(]| - | and /)
      .flatMap((part) => [folded(part), folded(part.replaceAll(KIND, ''))]);
    const isSpelt = [...this.#own].some((name) => folded(name) !== '' && parts.includes(folded(name)));
    return (isSpelt && !this.#others.has(callee?.name ?? '')) || this.#inProse(title) ? 'unit' : undefined;
  }

  /** As "Parsing" and "formats" are of `parse` and `format`. */
  isInflectedIn(title: string): boolean {
    const words = new Set(wordsOf(title.toLowerCase()));
    return [...this.#own].map(folded).some((name) => {
      const stems = [name, name.replace(/e$/, ''), name + name.slice(-1)];
      return words.has(name) || stems.some((stem) => ['ing', 'ed', 's', 'er'].some((end) => words.has(stem + end)));
    });
  }

  isNeighbour(name: string): boolean {
    return this.#others.has(name);
  }

  isOurs(name: string): boolean {
    return this.#own.has(name) || this.#members.has(name);
  }

  areIn({ text, setup }: Statement): boolean {
    if (setup) {
      const uses = (code: string): boolean => this.#inCode(code.replaceAll(REMARK, ''), false);
      return uses(text) || (setup.some(uses) && !this.#callsOther(text));
    }
    // A bare list of names says nothing of any.
    return /[\p{L}\p{N}]/u.test(withoutCode(unlinked(text))) || text.includes('(') ? this.#inProse(text) : false;
  }

  /** An example of another function. */
  areMissedBy(statement: Statement): boolean {
    return !!statement.setup && this.#callsOther(statement.text) && !this.areIn(statement);
  }

  #callsOther(code: string): boolean {
    return [...code.matchAll(/(?<![\w$])(?:([\w$]{1,80})\.)?([\w$]{1,80})\(/g)].some(([, qualifier, name]) =>
      qualifier ? this.#modules.has(folded(qualifier)) : this.#others.has(name!),
    );
  }

  #inProse(linked: string): boolean {
    const text = unlinked(linked);
    if (codeSpans(text).some(({ start, end }) => this.#inCode(text.slice(start, end).replaceAll('`', ''), true)))
      return true;
    const prose = withoutCode(text);
    return [...prose.matchAll(PATH)].some(({ 0: name, index }) => {
      if (!this.#own.has(name) || !this.#isReached(prose, index)) return false;
      const after = prose.slice(index + name.length, index + name.length + 12);
      const isProper = /^\p{Lu}/u.test(name) && /\p{Ll} $/u.test(prose.slice(Math.max(0, index - 2), index));
      return (
        isCoined(name) ||
        isProper ||
        prose[index - 1] === '.' ||
        /^(?:\((?!s\))|\*{0,2} (?:function|method|class)\b)/.test(after)
      );
    });
  }

  #inCode(code: string, isSpan: boolean): boolean {
    return [...code.matchAll(PATH)].some(({ 0: name, index }) => {
      const next = code.slice(index + name.length, index + name.length + 80);
      if (this.#members.has(name))
        return isSpan && (isCoined(name) || next.startsWith('(')) && /^\.?$/.test(code.slice(0, Math.min(index, 2)));
      if (!this.#own.has(name) || !this.#isReached(code, index)) return false;
      const member = /^\.([\w$]+)/.exec(next)?.[1];
      if (member) return this.#members.has(member) || !this.#modules.has(folded(name));
      return (
        isCoined(name) ||
        /^[(<]/.test(next) ||
        code[index - 1] === '@' ||
        (isSpan && next === '' && !/[ =]/.test(code[index - 1] ?? ''))
      );
    });
  }

  /** False in a path, a flag or a string, and for a method of something else, as in `JSON.parse` or `map.get`. */
  #isReached(text: string, index: number): boolean {
    const before = text.slice(Math.max(0, index - 80), index);
    if (!before.endsWith('.')) return !/[-/'"]$/.test(before);
    const qualifier = /[\w$]*$/.exec(before.slice(0, -1))![0];
    if (qualifier === '') return index === 1 || before.endsWith(' .') || /require\([^()]*\)\.$/.test(before);
    return (
      this.#modules.has(folded(qualifier)) ||
      (!this.isForeign(qualifier) && isCoined(identifiersOf(text.slice(index, index + 80))[0]!))
    );
  }

  /** A built-in class, or another of the module's. */
  isForeign(qualifier = ''): boolean {
    return (
      /^\p{Lu}/u.test(qualifier) &&
      !this.#own.has(qualifier) &&
      (this.#others.has(qualifier) || qualifier in globalThis)
    );
  }
}

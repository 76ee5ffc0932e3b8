/** Writes pins as pytest functions, or as the methods of a TestCase. */

import { literally } from '../../core/pattern.ts';
import type { Source } from '../../core/source.ts';
import type { Import } from '../../core/witness.ts';
import { hasTest } from '../../trial/receipts.ts';
import { inserted, type Layout, layoutOf, linesFor, nextLine } from '../layout.ts';
import { failingPin, firstFree, type NamedPin, NOTICE, type Pin, type Writer } from '../pins.ts';
import { bareCode, bodyOf, literalsIn, type Manner } from './assertions.ts';

const LONGEST_NAME = 50;
const IMPORT = /^(?:import [^\n;]*|from \S+ import (?:\([^)]*\)|(?:\\\r?\n|[^\n;])*))$/gm;
const MAIN = /^if __name__ == ['"]__main__['"]/gm;
/** The runner would collect these, if the module had them. */
const COLLECTED = /^test/i;

/** Their imports come before the project's own. */
const TOOLS =
  /^(?:asyncio|collections|copy|datetime|decimal|django\.test|fractions|functools|io|itertools|json|math|operator|pytest|re|unittest)$/;

interface Style extends Layout, Manner {
  base: Import;
}

export function pythonWriter(sample: Source, existing: Source | undefined, runner: string | undefined): Writer {
  const style = styleOf(sample.text, runner);
  const alone = (pins: NamedPin[]): string => {
    const { imports, tests } = partsOf(pins, style, '');
    const head = [...NOTICE.map((line) => `# ${line}`), ...(imports.length > 0 ? ['', ...imports] : [])];
    return inserted('', 0, [...head, ...tests], style);
  };
  return {
    nameFor(pin, taken) {
      const name = nameOf(pin);
      const isTaken = (one: string): boolean => taken.has(one) || (existing !== undefined && hasTest(existing, one));
      return firstFree(name, (number) => `${name}_case_${number}`, isTaken);
    },
    alone,
    added: (pins) => (existing ? appended(existing.text, pins, style) : alone(pins)),
    canary: (name) => alone([failingPin(name)]),
  };
}

export function styleOf(text: string, runner: string | undefined): Style {
  const quotes = literalsIn(text).map(({ start }) => text.slice(start, start + 3));
  const count = (mark: string): number => quotes.filter((one) => one[0] === mark && one !== mark.repeat(3)).length;
  const hasOnlyCases = /^class \w+\(.*TestCase/m.test(text) && !/^(?:async )?def test/m.test(text);
  const django = { from: 'django.test', name: 'SimpleTestCase', local: 'SimpleTestCase' };
  return {
    ...layoutOf(text, '    '),
    width: 88,
    endsInComma: true,
    literalsIn,
    quote: count("'") > count('"') ? "'" : '"',
    isCase: runner === 'unittest' || runner === 'django' || hasOnlyCases,
    base: runner === 'django' ? django : wholeModule('unittest'),
  };
}

function nameOf({ expression, outcome }: Pin): string {
  const slug = (text: string, longest: number): string =>
    text
      // After a letter or a digit it is a hyphen, as in a date, unless it signs an exponent.
      .replaceAll(/(?:(?<![\p{L}\d])|(?<=\b\d+e))-(?=\d)/gu, ' minus ')
      .replaceAll(/\[\]|\(\)$|\{\}|''|""/g, (empty, at: number) => (at > 0 && empty === '()' ? ' ' : ' empty '))
      .normalize('NFKD')
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .filter(Boolean)
      .reduce((name, word) => (name.length + word.length < longest ? `${name}_${word}` : name.padEnd(longest)), '')
      .trimEnd();
  const call = slug(expression.replace(/^await /, ''), LONGEST_NAME);
  if (outcome.kind === 'throws')
    return `test${call}_raises${slug(outcome.type.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' '), 30)}`;
  const result = outcome.text.length <= 16 ? slug(outcome.text, 20) : '';
  return `test${call}${result && `_gives${result}`}`;
}

function appended(text: string, pins: NamedPin[], style: Style): string {
  const { imports, tests } = partsOf(pins, style, text);
  const code = withoutStrings(text);
  const main = [...text.matchAll(MAIN)].findLast(({ index }) => code.startsWith('if', index));
  const notice = text.includes(NOTICE[0]!) ? [] : NOTICE.map((line) => `# ${line}`);
  const lines = main ? [...notice, ...tests.slice(2), '', ''] : ['', '', ...notice, ...tests.slice(2)];
  const end = main?.index ?? text.length;
  const last = [...code.slice(0, end).matchAll(IMPORT)].at(-1);
  if (!last) return inserted(text, end, [...imports, ...lines], style);
  const withTests = inserted(text, end, lines, style);
  return inserted(withTests, nextLine(withTests, last.index + last[0].length), imports.filter(Boolean), style);
}

/** `tests` start with two empty lines. */
function partsOf(pins: NamedPin[], style: Style, existing: string): { imports: string[]; tests: string[] } {
  const code = withoutStrings(existing);
  const known = importsIn(code);
  const added: Import[] = [];
  /** False when the module cannot have it under that name, so that the test has to import it for itself. */
  const share = (wanted: Import): boolean => {
    const rivals = [...known, ...added].filter(({ local }) => local === wanted.local);
    const isAssigned = new RegExp(`^(?:(?:async )?def |class )?${literally(wanted.local)}\\b`, 'm').test(code);
    if (rivals.length > 0)
      return !isAssigned && rivals.every(({ from, name }) => from === wanted.from && name === wanted.name);
    if (COLLECTED.test(wanted.local) || mentions(code, wanted.local) || usesAsOwn(pins, wanted.local)) return false;
    added.push(wanted);
    return true;
  };

  const depth = style.isCase ? 1 : 0;
  const hasBase = !style.isCase || share(style.base);
  const tests = pins.flatMap((pin, at) => {
    const { lines, modules } = bodyOf(pin, style);
    const used = pin.imports.filter(({ local }) => mentions(codeOf(pin), local));
    const own = statementsFor([...modules.map(wholeModule), ...used].filter((one) => !share(one)));
    const body = [...(own.length > 0 ? [...own, ''] : []).map((text) => ({ text, depth: 0 })), ...lines];
    return [
      ...(style.isCase ? (at === 0 ? [] : ['']) : ['', '']),
      `${style.indent.repeat(depth)}def ${pin.name}(${style.isCase ? 'self' : ''}):`,
      ...body.flatMap((line) => (line.text === '' ? '' : linesFor(line.text, depth + 1 + line.depth, style))),
    ];
  });
  const name = firstFree(
    'TestPresentBehaviour',
    (number) => `TestPresentBehaviour${number}`,
    (one) => mentions(code, one),
  );
  const base = style.base.name === '*' ? 'unittest.TestCase' : style.base.local;
  const heading = ['', '', ...(hasBase ? [] : statementsFor([style.base])), `class ${name}(${base}):`];
  const [tools, own] = [added.filter(isTool), added.filter((one) => !isTool(one))].map(statementsFor) as [
    string[],
    string[],
  ];
  return {
    imports: [...tools, ...(tools.length > 0 && own.length > 0 ? [''] : []), ...own],
    tests: style.isCase ? [...heading, ...tests] : tests,
  };
}

function isTool({ from }: Import): boolean {
  return TOOLS.test(from);
}

function wholeModule(name: string): Import {
  return { from: name, name: '*', local: name };
}

function codeOf({ setup, expression }: Pin): string {
  return [...setup, expression].join('\n');
}

/** Whether a pin means a built-in, or a variable of its own, by this name. */
function usesAsOwn(pins: Pin[], name: string): boolean {
  const isTheirs = (pin: Pin): boolean =>
    !pin.imports.some(({ local }) => local === name) && mentions(bareCode(codeOf(pin)), name);
  return /^(?:str|type|repr)$/.test(name) || pins.some(isTheirs);
}

function mentions(code: string, name: string): boolean {
  return new RegExp(`(?<![\\w.])${literally(name.split('.')[0]!)}(?!\\w)`).test(code);
}

/** Of the same length, with spaces for its strings and comments. */
function withoutStrings(text: string): string {
  const blank = (part: string): string => part.replaceAll(/[^\n]/g, ' ');
  const bare = text.replaceAll(/^\s*#.*/gm, blank);
  return literalsIn(bare)
    .reduce((code, { start, end }) => code.slice(0, start) + blank(code.slice(start, end)) + code.slice(end), bare)
    .replaceAll(/#.*|\r/g, blank);
}

function importsIn(code: string): Import[] {
  return [...code.matchAll(IMPORT)].flatMap(([statement]) => {
    const [, from, list = ''] = /^(?:from (\S+) )?import ([^]*)/.exec(statement)!;
    return list.split(',').flatMap((item) => {
      const [name, , local = name] = item.match(/[^\s()\\]+/g) ?? [];
      return name === undefined ? [] : { from: from ?? name, name: from === undefined ? '*' : name, local: local! };
    });
  });
}

function statementsFor(imports: Import[]): string[] {
  const spelled = (name: string, local: string): string => (name === local ? name : `${name} as ${local}`);
  const modules = imports
    .filter(({ name }) => name === '*')
    .map(({ from, local }) => `import ${from.startsWith(`${local}.`) ? from : spelled(from, local)}`);
  const named = imports.filter(({ name }) => name !== '*');
  const lists = [...new Set(named.map(({ from }) => from))].toSorted().map((from) => {
    const names = named.filter((one) => one.from === from).map(({ name, local }) => spelled(name, local));
    const line = `from ${from} import ${names.toSorted().join(', ')}`;
    return line.length <= 80
      ? line
      : `from ${from} import (\n${names
          .toSorted()
          .map((name) => `    ${name},\n`)
          .join('')})`;
  });
  return [...modules.toSorted(), ...lists];
}

/** Finds where a test goes past the public interface: to a private member, an inner module, or by a patch. */

import { posix } from 'node:path';
import { languageOf } from '../../languages/index.ts';
import { modulePathOf } from '../../languages/javascript/files.ts';
import { withoutComments, withoutStrings, wordsIn } from './text.ts';

export interface Bounds {
  /** The façade and the requirements. Whatever they name is public. */
  shown: string;
  /** The statement by which the façade has a test import the unit. */
  importing: string;
  /** What the project's own tests look like, and the files of its generators. A test may import as they do. */
  sample: string;
  generators: string[];
  unit: { file: string; name: string; source: string };
}

interface Import {
  from: string;
  /** As the module calls them. Empty when the module is taken whole. */
  names: string[];
  locals: string[];
}

/** Public by the language's own convention. */
const NOT_PRIVATE = /^(?:__(?!dict__)\w+__|_(?:asdict|fields|field_defaults|make|replace))$/;

/** Each as a phrase. */
export function trespassesOf(test: { file: string; text: string }, bounds: Bounds): string[] {
  const isPython = test.file.endsWith('.py');
  const importsIn = isPython ? pythonImports : javaScriptImports;
  const code = withoutComments(test.text, isPython);
  const given = importsIn(bounds.importing).map(({ from }) => moduleOf(from));
  const tools = new Set(importsIn(bounds.sample).map(({ from }) => moduleOf(from)));
  const isTool = (from: string): boolean =>
    !given.includes(moduleOf(from)) &&
    (tools.has(moduleOf(from)) ||
      bounds.generators.some((file) => posix.parse(file).name === moduleOf(from).split(/[/.]/).at(-1)));
  const own = importsIn(code).filter(({ from }) => isOfProject(from, test.file, given) && !isTool(from));
  const shown = wordsIn(`${bounds.shown} ${bounds.importing}`);
  // The types and errors that the façade names may have no other door.
  const inner = own.filter(
    ({ from, names }) =>
      !given.includes(moduleOf(from)) && !(names.length > 0 && names.every((name) => shown.has(name))),
  );
  const hidden = own.flatMap(({ names }) => names).filter((name) => name.startsWith('_') && !shown.has(name));
  const members = privateMembers(code, isPython, bounds.unit).filter((name) => !shown.has(name));
  const patched = patchIn(code, own, (from) => isOfProject(from, test.file, given));
  return [
    ...[...new Set([...hidden, ...members])].map((name) => `it uses \`${name}\`, which is private`),
    ...inner.map(({ from }) => `it imports the inner module \`${from}\``),
    ...(patched === undefined ? [] : [`it patches \`${patched}\``]),
  ];
}

function privateMembers(code: string, isPython: boolean, unit: Bounds['unit']): string[] {
  const bare = withoutStrings(code, isPython);
  const all = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map((found) => found.at(-1)!);
  const dotted = all(bare, /(?<!\b(?:self|this|cls)|\.\.)\.(\w+)/g);
  const byName = all(code, /(?:[\w)]\[|\b(?:[gs]etattr|Reflect\.[gs]et)\([^,]+, *)['"](\w+)['"]/g);
  const loose = all(bare, /(\w+)(?=: *any\b| *= *[^\n;]*(?:\bas any;?$))/gm);
  const instances = all(
    bare,
    new RegExp(`(\\w+)(?=(?:: *[^=\\n]+)? *= *new ${unit.name.replaceAll(/\W/g, '.')}\\b)`, 'g'),
  );
  const forced = [
    ...all(bare, /\bas (?:any|unknown as [^()]*)\)\??\.(\w+)/g),
    ...[...loose, ...instances].flatMap((name) => all(bare, new RegExp(`\\b${name}\\??\\.(\\w+)`, 'g'))),
  ];
  const declared = new Set(
    all(unit.source, /\b(?:private|protected) +(?:(?:static|readonly|async|override|get|set) +)*(\w+)/g),
  );
  const isTestsOwn = (name: string): boolean =>
    new RegExp(`(?:\\b(?:self|this|cls)\\.|\\bdef )${name}\\b|[{,(]\\s*['"]?${name}['"]? *[:=]`).test(code);
  const isMarked = (name: string): boolean => /^_+[^_]/.test(name) && !NOT_PRIVATE.test(name) && !isTestsOwn(name);
  return [
    ...[...dotted, ...byName].filter(isMarked),
    ...(isPython ? [] : [...forced, ...byName].filter((name) => declared.has(name))),
  ];
}

/** What it replaces in a module of the project. */
function patchIn(code: string, own: Import[], isOwn: (from: string) => boolean): string | undefined {
  const byPath =
    /\b(?:(?:vi|jest)\.(?:mock|doMock|unstable_mockModule)|mock\.module|patch|monkeypatch\.setattr)\(\s*(?:import\()?['"]([^'"]+)/g;
  const path = [...code.matchAll(byPath)].map(([, one]) => one!).find(isOwn);
  const locals = own.flatMap((one) => one.locals);
  const byObject =
    /\b(?:spyOn|stub|replaceProperty|mock\.method|defineProperty|patch\.(?:object|dict|multiple)|setattr|setitem)\(\s*([\w$]+)|^\s*([\w$]+)\.(?:prototype\.\w+|_\w+) *=(?!=)|^\s*([\w$]+)\.\w+ *= *(?:lambda|(?:Magic)?Mock|(?:vi|jest)\.fn|function|\(.*=>)/gm;
  return (
    path ??
    [...code.matchAll(byObject)].map(([, ...names]) => names.find(Boolean)!).find((name) => locals.includes(name))
  );
}

function isOfProject(from: string, testFile: string, given: string[]): boolean {
  if (testFile.endsWith('.py')) {
    const isHelper = /(?:^|\.)(?:tests?|testing|conftest|strategies)(?:\.|$)/.test(from);
    return !isHelper && given.some((one) => one.split('.')[0] === from.split('.')[0]);
  }
  if (!from.startsWith('.'))
    return /^(?:[@~]\/|#|src\/)/.test(from) || given.some((one) => `${from}/`.startsWith(`${one}/`));
  const file = `${posix.join(posix.dirname(testFile), moduleOf(from))}.ts`;
  return !from.endsWith('.json') && languageOf(file)?.role(file) !== 'test';
}

function moduleOf(from: string): string {
  return from.includes('/') ? modulePathOf(from) : from;
}

function javaScriptImports(code: string): Import[] {
  const pattern =
    /(?:\bimport\s+(?!type\b)([^'";]*?)\s*from\s*|(?:\b(?:const|let|var)\s+(\{[^}]*\}|[\w$]+)\s*=\s*(?:await\s+)?)?\b(?:require|import)\(\s*)['"]([^'"]+)['"]/g;
  return [...code.matchAll(pattern)].flatMap(([, clause, binding, from]) => {
    const items = (clause ?? binding ?? '*').split(/[{},]/).map((item) => item.trim());
    const parts = items
      .filter((item) => item && !item.startsWith('type '))
      .map((item) => item.split(/\s+as\s+|\s*:\s*/));
    const names = parts.map(([name]) => name!).filter((name) => name !== '*');
    return parts.length > 0 ? { from: from!, names, locals: parts.map((part) => part.at(-1)!) } : [];
  });
}

function pythonImports(code: string): Import[] {
  const pattern = /^[ \t]*(?:from +([\w.]+) +)?import +(?:\(([^)]*)\)|(.+))/gm;
  return [...code.matchAll(pattern)].flatMap(([, from, enclosed, plain]): Import[] => {
    const items = (enclosed ?? plain!).split(',').filter((item) => item.trim());
    const parts = items.map((item) => item.trim().split(/\s+as\s+/));
    if (from !== undefined)
      return [{ from, names: parts.map(([name]) => name!), locals: parts.map((part) => part.at(-1)!) }];
    return parts.map(([name, alias]) => ({ from: name!, names: [], locals: [alias ?? name!.split('.')[0]!] }));
  });
}

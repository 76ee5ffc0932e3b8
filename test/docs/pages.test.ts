/** Holds the README and docs/ to the repository and to the command line. */

import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { blocksIn, callsIn, PAGES, proseOf, ROOT } from './pages.ts';

interface Link {
  page: string;
  file: string;
  anchor?: string;
}

const LINKS = [...PAGES].flatMap(([page, text]) =>
  [...proseOf(text).matchAll(/]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(([, path, anchor]): Link => ({
    page,
    file: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  })),
);

/** As GitHub makes them from the headings. */
function anchorsIn(page: string): string[] {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replaceAll(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function leadsSomewhere({ file, anchor }: Link): boolean {
  const path = join(ROOT, file);
  return existsSync(path) && (anchor === undefined || anchorsIn(readFileSync(path, 'utf8')).includes(anchor));
}

function refusalOf(args: string[]): string[] {
  try {
    parseArguments(args);
    return [];
  } catch (error) {
    return [`testbite ${args.join(' ')}: ${String(error)}`];
  }
}

test('every relative link and anchor leads somewhere', () => {
  expect(LINKS.filter(({ anchor }) => anchor).length).toBeGreaterThan(50);
  expect(LINKS.filter((link) => !leadsSomewhere(link))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = new Set(LINKS.filter(({ page }) => page === 'README.md').map(({ file }) => file));
  expect([...PAGES.keys()].filter((page) => !linked.has(page))).toEqual(['README.md']);
});

test('the command line accepts every command of a shell block', () => {
  const calls = [...PAGES.values()].flatMap((page) => blocksIn(page, 'sh')).flatMap(callsIn);
  expect(calls.length).toBeGreaterThan(50);
  expect(calls.flatMap(refusalOf)).toEqual([]);
});

test.each(['docs/from-stryker.md', 'docs/from-mutmut.md'])('it accepts those in the tables of %s', (page) => {
  const calls = [...PAGES.get(page)!.matchAll(/`(testbite [^`]+)`/g)].flatMap(([, command]) => callsIn(command!));
  expect(calls.length).toBeGreaterThan(3);
  expect(calls.flatMap(refusalOf)).toEqual([]);
});

test('every path of the source that the guide to extending names is there', () => {
  const named = [...PAGES.get('docs/extending.md')!.matchAll(/`((?:src|test)\/[\w./-]+)`/g)].map(([, path]) => path!);
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((path) => !path.includes('NAME') && !existsSync(join(ROOT, path)))).toEqual([]);
});

/** Holds the skill to the Agent Skills format, and to the product that it describes. */

import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { parseArguments } from '../../src/cli/arguments.ts';
import { ExitCode } from '../../src/core/errors.ts';
import { DIRECTIONS, idOf, LAYERS } from '../../src/core/grid.ts';
import { needsOf } from '../../src/matrix/needs.ts';
import { TOOLS } from '../../src/mcp/server.ts';
import { SKILL_NAME } from '../../src/setup/skill/bundle.ts';
import { commandsIn, inlineCode, PAGES } from './pages.ts';

const SKILL = PAGES.get('SKILL.md')!;
const rowsOf = (name: string): string[] => PAGES.get(name)!.replaceAll(/ +/g, ' ').split('\n');

test('the front matter keeps to the format, and the page is short', () => {
  const fields = parse(/^---\n([^]*?)\n---\n/.exec(SKILL)![1]!) as Record<string, unknown>;
  expect(fields).toEqual({
    name: SKILL_NAME,
    description: expect.stringMatching(/^(?=.*Use whenever you write)[^<>]{1,1024}$/),
    license: 'MIT',
    compatibility: expect.stringMatching(/^.{1,500}$/),
  });
  expect(fields.name).toMatch(/^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/);
  expect(SKILL.split('\n').length).toBeLessThan(150);
  expect(SKILL.length).toBeLessThan(8000);
});

test('SKILL.md links to every page, and no link leads out of the skill', () => {
  const linksOf = (name: string): string[] =>
    [...PAGES.get(name)!.matchAll(/]\(([^)]+)\)/g)].map(([, to]) => posix.join(posix.dirname(name), to!));
  expect(new Set(['SKILL.md', ...linksOf('SKILL.md')])).toEqual(new Set(PAGES.keys()));
  expect([...PAGES.keys()].flatMap(linksOf).filter((name) => !PAGES.has(name))).toEqual([]);
});

test('no page lets npx download a package', () => {
  expect([...PAGES.values()].join('\n').match(/npx \S+/g)).toEqual(['npx --no-install']);
});

test('each flag that the prose names is a flag of a command that its page shows', () => {
  for (const [name, page] of PAGES) {
    const commands = commandsIn(page).flatMap((command) => /^testbite ([a-z]+)/.exec(command)?.[1] ?? []);
    const help = [...new Set(commands)].map((command) => JSON.stringify(parseArguments([command, '--help']))).join();
    const flags = inlineCode(page).flatMap((code) => /^--(?!no-install)[a-z-]+/.exec(code) ?? []);
    expect([name, flags.filter((flag) => !help.includes(`${flag} `))]).toEqual([name, []]);
  }
});

test('the exit codes are those of the product', () => {
  const codes = rowsOf('SKILL.md').flatMap((row) => /^\| (\d+) \|/.exec(row)?.[1] ?? []);
  expect(codes.map(Number)).toEqual(Object.values(ExitCode).filter((code) => code !== ExitCode.Interrupted));
});

test('the layers, the directions and the cells of each kind are those of `matrix`', () => {
  const rows = rowsOf('references/layers.md');
  expect(rows.filter((row) => /^\| [LD]\d/.test(row))).toEqual([
    ...Object.entries(LAYERS).map(([id, { name, examines }]) => `| ${id} ${name} | ${examines} |`),
    ...Object.entries(DIRECTIONS).map(([id, { name, varies }]) => `| ${id} ${name} | ${varies} |`),
  ]);
  for (const kind of ['pure', 'stateful', 'file', 'external', 'async'] as const) {
    const cells = rows.find((row) => row.startsWith(`| ${kind} `))!.split(' | ')[2];
    expect(cells).toBe(needsOf([kind]).map(idOf).join(', '));
  }
});

test('the MCP page lists every tool, and names only their fields', () => {
  const listed = rowsOf('references/mcp.md').flatMap((row) => /^\| `(\w+)`/.exec(row)?.[1] ?? []);
  expect(listed).toEqual(TOOLS.map(({ name }) => name));
  const schemas = JSON.stringify(TOOLS.map(({ input, output }) => [z.toJSONSchema(input), z.toJSONSchema(output)]));
  const fields = inlineCode(PAGES.get('references/mcp.md')!).filter((word) => ![...listed, 'testbite'].includes(word));
  expect(fields).toContain('confirmed');
  expect(fields.filter((field) => !schemas.includes(`"${field}":`))).toEqual([]);
});

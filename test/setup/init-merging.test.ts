import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HOOK_EVENTS } from '../../src/setup/hook-events.ts';
import type { Edit } from '../../src/setup/init/edit.ts';
import { Files } from '../../src/setup/init/files.ts';
import { hookEdit } from '../../src/setup/init/hooks.ts';
import { mergeJson } from '../../src/setup/init/json.ts';
import { MCP_CLIENTS, mcpEdit } from '../../src/setup/init/mcp.ts';
import { rulesEdits } from '../../src/setup/init/rules.ts';
import { folder } from '../project/folder.ts';

const WORDS = ['testbite'];
const server = (id: string): Edit =>
  mcpEdit(
    MCP_CLIENTS.find(({ agent }) => agent === id)!,
    WORDS,
  );
const hook = (id: string, words = WORDS): Edit =>
  hookEdit(
    HOOK_EVENTS.find(({ agent }) => agent === id)!,
    words,
  );
const merged = (edit: Edit, text: string): string => edit.merge(text) as string;

describe('JSON', () => {
  test.for([
    ['', '{\n  "a": {\n    "b": 1\n  }\n}\n'],
    ['// none', '// none\n{\n  "a": {\n    "b": 1\n  }\n}\n'],
    ['{"z":[1,2]}', '{"z":[1,2], "a": {"b":1}}'],
    ['{\n    "a": {}\n}', '{\n    "a": {\n        "b": 1\n    }\n}'],
    ['{\n  "a": {\n    // none }\n  }\n}', '{\n  "a": {\n    // none }\n    "b": 1\n  }\n}'],
    [
      '{\r\n\t"a": {\r\n\t\t"z": [1,2] // why, z\r\n\t}\r\n}',
      '{\r\n\t"a": {\r\n\t\t"z": [1,2], // why, z\r\n\t\t"b": 1\r\n\t}\r\n}',
    ],
    ['{"a": {\n  "z": 1e3 /* c */,\n}}', '{"a": {\n  "z": 1e3 /* c */,\n  "b": 1,\n}}'],
    ['{"a": {}, "a": {"z": 0}}', '{"a": {}, "a": {"z": 0, "b": 1}}'],
    ['{"a": {"b": 2}}', '{"a": {"b": 2}}'],
  ])('only inserts into %j', ([before, after]) => {
    expect(mergeJson(before!, () => ({ a: { b: 1 } }))).toBe(after);
  });

  test('keeps every value of any settings, and adds the hook once', () => {
    const others = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
    const edit = hook('claude-code');
    const own = { hooks: [{ type: 'command', command: 'testbite hook', timeout: 90 }] };
    const property = fc.property(others, others, fc.constantFrom('', '\t', '    '), (rest, theirs, indent) => {
      const text = merged(edit, JSON.stringify({ ...rest, hooks: { Stop: [theirs] } }, undefined, indent));
      const wanted = { ...rest, hooks: { Stop: [theirs, own], UserPromptSubmit: [own] } };
      expect(JSON.stringify(JSON.parse(text))).toBe(JSON.stringify(wanted));
      expect(edit.merge(text)).toBe(text);
    });
    fc.assert(property, { seed: 10, numRuns: 60 });
  });

  test.for([
    ['{\n  "hooks": {,}\n}', 'it is not valid JSON: value expected at line 2, column 13'],
    ['[]', 'it does not hold a JSON object'],
    ['{"hooks": []}', 'its "hooks" is not an object'],
    ['{"hooks": {"Stop": {}}}', 'its "hooks.Stop" is not a list'],
  ])('refuses %j', ([text, cause]) => {
    expect(hook('codex').merge(text!)).toEqual({ status: 'refused', cause });
  });
});

describe('entries', () => {
  test('follow the format of each agent', () => {
    const entry = { type: 'stdio', command: 'testbite', args: ['mcp'] };
    expect(JSON.parse(merged(server('copilot'), ''))).toEqual({ servers: { testbite: entry } });
    const handlers = [{ type: 'command', command: "node '/a b/dist/cli/main.js' hook", timeout: 90 }];
    expect(JSON.parse(merged(hook('cursor', ['node', '/a b/dist/cli/main.js']), ''))).toEqual({
      version: 1,
      hooks: { beforeSubmitPrompt: handlers, stop: handlers },
    });
  });

  test.for<[Edit, string]>([
    [server('cursor'), '{"mcpServers": {"testbite": {"command": "mine"}}}'],
    [server('cursor'), '{"mcpServers": {"bite": {"command": "pnpm", "args": ["testbite", "mcp"]}}}'],
    [server('codex'), '[mcp_servers.testbite]\ncommand = "testbite"\nargs = ["mcp"]\nenabled = false'],
    [hook('codex'), merged(hook('codex'), '').replaceAll('90', '300')],
    [hook('codex'), '{"hooks": {"Stop": [{"hooks": [{"command": "yarn testbite hook --max-time 5"}]}]}}'],
  ])('that the user has changed are kept: %#', ([edit, text]) => {
    expect(edit.merge(text)).toMatchObject({ status: 'kept' });
  });

  test('go at the end of TOML, if it stays valid', () => {
    const [edit, before] = [server('codex'), '# mine\r\n[mcp_servers.other]\r\ncommand = "x" # why'];
    const after = `${before}\r\n\r\n[mcp_servers.testbite]\r\ncommand = "testbite"\r\nargs = [ "mcp" ]\r\n`;
    expect([edit.merge(before), edit.merge(after)]).toEqual([after, after]);
    expect(edit.merge('mcp_servers = { other = { command = "x" } }')).toMatchObject({ status: 'refused' });
    expect(edit.merge('a = \n')).toEqual({ status: 'refused', cause: 'it is not valid TOML, at line 1, column 5' });
  });
});

describe('rules', () => {
  test('are renewed in place, unless they have been edited', () => {
    const [old, now] = ['old', 'now'].map((typed) => rulesEdits(folder().path, [], typed)[0]!) as [Edit, Edit];
    const text = `${merged(old, '# Mine\r\n')}After\r\n`;
    expect(old.merge(text)).toBe(text);
    expect(now.merge(text)).toBe(`${merged(now, '# Mine\r\n')}After\r\n`);
    expect(text).not.toMatch(/[^\r]\n/);
    expect(now.merge(text.replace('Do not', 'Never'))).toMatchObject({ status: 'kept' });
    expect(now.merge(text.replace('testbite:end', ''))).toMatchObject({ status: 'refused' });
  });

  test('go into the file that each agent reads', () => {
    const filesFor = (files: Record<string, string>, ...agents: string[]): string[] =>
      rulesEdits(folder(files).path, agents, 'testbite').map(({ file }) => file);
    expect(filesFor({}, 'claude-code', 'gemini', 'zed')).toEqual(['CLAUDE.md', 'GEMINI.md', 'AGENTS.md']);
    expect(filesFor({ 'CLAUDE.md': 'See @AGENTS.md' }, 'claude-code')).toEqual(['AGENTS.md']);
    expect(filesFor({ '.claude/CLAUDE.md': '' }, 'claude-code')).toEqual(['.claude/CLAUDE.md']);
  });
});

describe('files', () => {
  const adding = (file: string): Edit => ({ file, snippet: '', merge: (text) => `+${text}` });

  test('keep their mark, their mode and their link', () => {
    const { path } = folder({ real: '\uFEFFé' });
    chmodSync(join(path, 'real'), 0o600);
    symlinkSync('real', join(path, 'link'));
    expect(new Files(path, false).apply(adding('link'))).toEqual({ status: 'updated' });
    expect(readFileSync(join(path, 'real'), 'utf8')).toBe('\uFEFF+é');
    expect(statSync(join(path, 'real')).mode & 0o777).toBe(0o600);
    expect(lstatSync(join(path, 'link')).isSymbolicLink()).toBe(true);
  });

  test('are left alone when they lie outside, are read-only or are no text', () => {
    const [{ path }, outside] = [folder({ locked: '', 'dir/a': '' }), folder().path];
    symlinkSync(outside, join(path, 'out'));
    symlinkSync(join(outside, 'new'), join(path, 'dangling'));
    chmodSync(join(path, 'locked'), 0o444);
    writeFileSync(join(path, 'latin'), Buffer.from('é', 'latin1'));
    const outcomes = ['out/a/b', 'dangling', 'locked', 'latin', 'dir'].map((file) =>
      new Files(path, false).apply(adding(file)),
    );
    expect(outcomes.map((outcome) => 'cause' in outcome && outcome.cause)).toEqual([
      `a link leads it out of the project, to ${outside}/a/b`,
      `a link leads it out of the project, to ${outside}/new`,
      'it is read-only',
      'it is not in UTF-8',
      'it is not a plain file',
    ]);
    expect(readdirSync(outside)).toEqual([]);
  });
});

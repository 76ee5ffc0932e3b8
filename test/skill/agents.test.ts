/** Which agents are there, and which folders the skill goes in. */

import { existsSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/arguments.ts';
import { AGENTS, agentsNamed, detectAgents, type Place, projectPlace } from '../../src/setup/agents.ts';
import { installSkillInProject, uninstallSkill } from '../../src/setup/skill/index.ts';
import { installedSpots, spotAt, spotsOf } from '../../src/setup/skill/spots.ts';
import { folder, refusal } from '../project/folder.ts';

const idsOf = (agents: readonly { id: string }[]): string => agents.map(({ id }) => id).join(' ');

function home(folders: string[], env = {}): Place {
  const root = folder().path;
  for (const name of folders) mkdirSync(join(root, name), { recursive: true });
  return { kind: 'user', root, env };
}

function foldersIn(place: Place, agents = AGENTS): Record<string, string> {
  const spots = spotsOf(agents, place);
  return Object.fromEntries(spots.map((spot) => [relative(place.root, join(spot.folder, '..')), idsOf(spot.agents)]));
}

test('the eleven agents share three folders of a project, and seven of a user', () => {
  expect(foldersIn(projectPlace(folder().path))).toEqual({
    '.claude/skills': 'claude-code',
    '.agents/skills': 'cursor copilot gemini codex antigravity cline opencode roo zed',
    '.windsurf/skills': 'windsurf',
  });
  expect(foldersIn(home([]))).toEqual({
    '.claude/skills': 'claude-code',
    '.cursor/skills': 'cursor',
    '.copilot/skills': 'copilot',
    '.agents/skills': 'gemini codex cline roo zed',
    '.codeium/windsurf/skills': 'windsurf',
    '.gemini/antigravity/skills': 'antigravity',
    '.config/opencode/skills': 'opencode',
  });
});

test('agents are detected by their own files, and not by shared ones', () => {
  const files = { 'CLAUDE.md': '', '.roomodes': '', 'AGENTS.md': '', '.github/workflows/a.yml': '', '.agents/a': '' };
  expect(idsOf(detectAgents(projectPlace(folder(files).path), home(['.config/zed'])))).toBe('claude-code roo zed');
  expect(idsOf(detectAgents(home(['.gemini'])))).toBe('gemini');
  const antigravity = home(['.gemini/antigravity-cli']);
  expect(foldersIn(antigravity, detectAgents(antigravity))).toEqual({
    '.gemini/antigravity-cli/skills': 'antigravity',
  });
});

test('a variable that moves the settings of an agent moves its skills', () => {
  const moved = folder().path;
  const place = home([], { CLAUDE_CONFIG_DIR: moved, XDG_CONFIG_HOME: '' });
  expect(spotsOf(detectAgents(place), place).map((spot) => spot.folder)).toEqual([join(moved, 'skills/testbite')]);
});

test('--agent takes ids and names, and the help lists every id', async () => {
  expect(idsOf(agentsNamed(['zed, Claude', 'github-copilot,gemini-cli', 'roo-code', 'zed']))).toBe(
    'claude-code copilot gemini roo zed',
  );
  expect(agentsNamed(['all'])).toEqual(AGENTS);
  expect(await refusal(() => agentsNamed(['zed,vim']))).toMatchObject({ cause: 'No agent is called "vim".' });
  const { text } = parseArguments(['skill', '--help']) as { text: string };
  expect(text.replaceAll(/,\s+/g, ' ')).toContain(idsOf(AGENTS));
});

test.for([
  ['uninstall', '--check'],
  ['uninstall', '--link'],
  ['--check', '--force'],
  ['--target', 'a', '--project'],
  ['--target', 'a', '--agent', 'zed'],
  ['--target', ''],
  ['unistall'],
])('skill %s %s is wrong usage', async (words) => {
  expect((await refusal(() => parseArguments(['skill', ...words]))).cause).toContain(words[0]);
});

test("--target names a folder of skills, or the skill's own", () => {
  const folders = ['/a/skills/', '/a/skills/testbite', '/a/testbite'].map((target) => spotAt(target).folder);
  expect(folders).toEqual(['/a/skills/testbite', '/a/skills/testbite', '/a/testbite/testbite']);
});

test.for([
  ['.claude/skills', '../.agents/skills'],
  ['.claude/skills/testbite', '../../.agents/skills/testbite'],
])("with the user's link %s, the shared folder is written once and the link stays", ([name, target]) => {
  const root = folder().path;
  const link = join(root, name!);
  mkdirSync(join(link, '..'), { recursive: true });
  symlinkSync(target!, link);
  expect(installSkillInProject(root, []).map(({ status, agents }) => [status, idsOf(agents)])).toEqual([
    ['installed', 'claude-code codex'],
  ]);
  const skill = join(root, '.claude/skills/testbite/SKILL.md');
  expect(existsSync(skill)).toBe(true);
  expect(uninstallSkill(installedSpots(projectPlace(root))).map(({ status }) => status)).toEqual(['removed']);
  expect([existsSync(skill), readlinkSync(link)]).toEqual([false, target]);
});

test('a folder that cannot be made does not stop the others', () => {
  const outcomes = installSkillInProject(folder({ '.claude': 'a file' }).path, []);
  expect(outcomes.map(({ status }) => status)).toEqual(['refused', 'installed']);
});

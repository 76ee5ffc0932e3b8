/** `testbite skill` through the real command, with and without a terminal. */

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf } from '../../src/setup/skill/remove.ts';
import { project, pythonProject, ROOT } from './project.ts';

const ended = (code: number, stdout: RegExp): object => ({ code, stdout: expect.stringMatching(stdout) });

test('installs for the detected agents, sees drift, and uninstalls', async () => {
  const made = project({});
  made.home.write({ '.claude/settings.json': '{}', '.codex/config.toml': '' });
  // Its stdin is a pipe that stays open.
  expect(await made.run('skill')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Claude Code, Codex\.\n.*-y/),
  });
  expect(await made.run('skill', '-y')).toMatchObject(ended(0, /^Installed +~\/.claude.*\nInstalled +~\/.agents/));
  expect(await made.run('skill', '--check')).toMatchObject(ended(0, /^(Up to date .*\n){2}$/));
  expect(await made.run('skill', '--check', '--project')).toMatchObject(ended(1, /not installed in this project/));

  made.home.write({ '.claude/skills/testbite/SKILL.md': 'mine' });
  expect(await made.run('skill', '--check')).toMatchObject(ended(1, /SKILL.md has been edited/));
  expect(await made.run('skill', '-y')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(await made.run('skill', 'uninstall')).toMatchObject(ended(0, /Kept what you added or edited: SKILL.md/));
  expect(contentsOf(made.home.path)).toEqual([
    '.agents/skills',
    '.claude/settings.json',
    '.claude/skills/testbite/SKILL.md',
    '.codex/config.toml',
  ]);
});

/** Types the keys once the last agent is on the screen. */
const TERMINAL = `
import os, pty, sys
keys, seen = sys.argv[1].encode(), b""
def read(terminal):
    global keys, seen
    part = os.read(terminal, 4096)
    seen += part
    if keys and b"Zed" in seen:
        os.write(terminal, keys)
        keys = b""
    return part
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[2:], read)))
`;

test('on a terminal it asks, with the detected agents ticked, and Ctrl-C writes nothing', (context) => {
  const made = project({ '.windsurfrules': '' });
  const python = join(pythonProject(context, {}).env.VIRTUAL_ENV!, 'bin/python');
  const type = (keys: string): number | null => {
    const command = ['-c', TERMINAL, keys, made.node, join(ROOT, 'dist/cli/main.js'), 'skill', '--project'];
    return spawnSync(python, command, { cwd: made.path, env: { ...made.env, TERM: 'xterm' }, timeout: 120_000 }).status;
  };
  const holders = (): string[] =>
    ['.agents', '.claude', '.windsurf'].filter((name) => existsSync(join(made.path, name, 'skills/testbite/SKILL.md')));
  expect([type('\u0003'), holders()]).toEqual([130, []]);
  expect([type(' \r'), holders()]).toEqual([0, ['.claude', '.windsurf']]);
});

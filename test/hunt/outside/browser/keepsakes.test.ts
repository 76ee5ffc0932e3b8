import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { maskingTyped } from '../../../../src/apps/browser/typed.ts';
import { credentialsOf } from '../../../../src/apps/credentials.ts';
import { dropOld, keep, MOST_OLD_FILES } from '../../../../src/hunt/outside/browser/keepsakes.ts';
import { secretFieldsOf } from '../../../../src/project/app.ts';
import { openProject } from '../../../../src/project/project.ts';
import { folder } from '../../../project/folder.ts';

async function kept(password: string, trace: Uint8Array) {
  const { path } = folder({
    'package.json': {},
    'testbite.config.json': { app: { identities: { al: { password } } } },
  });
  const project = await openProject(path);
  const credentials = credentialsOf(project);
  const hide = maskingTyped(secretFieldsOf(project.config.app!.identities), (text) => credentials.mask(text));
  const scene = keep(project, 'f1', { hasPassed: false, trace }, { ...credentials, mask: hide });
  return scene.trace === undefined ? undefined : unzipSync(readFileSync(join(path, scene.trace)));
}

test.each(['a "quoted\\ pass', 'log', 'admin'])(
  'a trace keeps its form, and loses the password %s and the cookie',
  async (password) => {
    const events = (typed: string, cookie: string): object[] => [
      { type: 'before', params: { value: typed } },
      { type: 'log', message: `fill("${typed}")` },
      { type: 'resource-snapshot', cookies: [{ name: 'sid', value: cookie }] },
    ];
    const files = await kept(
      password,
      zipSync({
        'resources/a.html': strToU8('<p>k3y-of-the-session</p>'),
        'resources/b.bin': Buffer.concat([Buffer.from([0xff]), Buffer.from('k3y-of-the-session')]),
        '0-trace.trace': strToU8(
          events(password, 'k3y-of-the-session')
            .map((event) => JSON.stringify(event))
            .join('\n'),
        ),
      }),
    );
    const lines = strFromU8(files!['0-trace.trace']!).trim().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual(events('$TESTBITE_AL_PASSWORD', '<session>'));
    expect(strFromU8(files!['resources/a.html']!)).toBe('<p><session></p>');
    expect(files!['resources/b.bin']).toHaveLength(0);
  },
);

test('a trace that cannot be read is not kept', async () => {
  expect(await kept('hunter2hunter2', strToU8('hunter2hunter2'))).toBeUndefined();
});

test('a common word is masked in a field, and stays in a sentence', () => {
  const mask = maskingTyped([{ name: 'password', variable: 'V', value: 'admin', isCommon: true }], (text) => text);
  expect(mask('- textbox "Password": admin\n- text: ask the admin')).toBe(
    '- textbox "Password": $V\n- text: ask the admin',
  );
});

test('drops the oldest files', async () => {
  const names = Array.from({ length: MOST_OLD_FILES + 2 }, (_, at) => `${at}.png`);
  const dir = '.testbite/local/findings';
  const { path } = folder({ 'package.json': {}, ...Object.fromEntries(names.map((name) => [`${dir}/${name}`, ''])) });
  for (const [at, name] of names.entries()) utimesSync(join(path, dir, name), at + 1, at + 1);
  dropOld(await openProject(path));
  expect(readdirSync(join(path, dir)).toSorted()).toEqual(names.slice(2).toSorted());
});

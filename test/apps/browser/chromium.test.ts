import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findChromium, findPlaywright } from '../../../src/apps/browser/chromium.ts';
import { openProject } from '../../../src/project/project.ts';
import { folder } from '../../project/folder.ts';

const exit3 = (cause: RegExp) =>
  expect.objectContaining({ problem: expect.objectContaining({ exitCode: 3, cause: expect.stringMatching(cause) }) });

async function machine(files: Record<string, string | object>) {
  const { path } = folder({ 'package.json': {}, ...files });
  for (const name of Object.keys(files)) chmodSync(join(path, name), 0o755);
  return { path, project: await openProject(path), env: { PATH: join(path, 'bin'), HOME: path } };
}

test('the variable outranks the config, and the config the PATH', async () => {
  const programs = { 'bin/chromium': '', 'bin/mine': '', 'my browser/chrome': '' };
  const { path, project, env } = await machine({
    ...programs,
    'testbite.config.json': { app: { chromium: 'my browser/chrome' } },
  });
  expect(findChromium(project, { ...env, TESTBITE_CHROMIUM: 'mine' }).path).toBe(join(path, 'bin/mine'));
  expect(findChromium(project, env).path).toBe(join(path, 'my browser/chrome'));
  expect(() => findChromium(project, { ...env, TESTBITE_CHROMIUM: './bin' })).toThrow(
    exit3(/names \.\/bin, which is not a program/),
  );
  const plain = await machine(programs);
  expect(findChromium(plain.project, plain.env)).toEqual({ source: 'PATH', path: join(plain.path, 'bin/chromium') });
});

test("passes over a snap, for Playwright's own download if there is one", async () => {
  const snap = { 'bin/chromium-browser': 'exec /snap/bin/chromium "$@"' };
  const [both, lone] = [await machine({ ...snap, '.cache/ms-playwright/chromium-1/x': '' }), await machine(snap)];
  expect(findChromium(both.project, both.env)).toEqual({ source: 'Playwright' });
  expect(() => findChromium(lone.project, lone.env)).toThrow(exit3(/is a snap/));
});

test('says what is missing or too old', async () => {
  const bare = await machine({});
  expect(() => findChromium(bare.project, bare.env)).toThrow(exit3(/needs Chromium/));
  expect(() => findPlaywright(bare.project)).toThrow(exit3(/not installed/));
  const old = await machine({ 'node_modules/@playwright/test/package.json': { version: '1.48.2' } });
  expect(() => findPlaywright(old.project)).toThrow(exit3(/1\.49 or later, not 1\.48\.2/));
});

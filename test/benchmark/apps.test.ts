/** The probe of each bug of the corpus `apps` passes on the correct program, and fails on the buggy one. */

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { credentialsOf } from '../../src/apps/credentials.ts';
import { chooseCorpora, type Unit } from '../../src/jobs/benchmark/corpus.ts';
import { loadConfig } from '../../src/project/config.ts';
import { need, needChromium, needToolchain, packagesOf } from '../e2e/project.ts';
import { folder } from '../project/folder.ts';
import { versionsOf } from './versions.ts';

const unitsOf = (mode: string): Unit[] => chooseCorpora('/', ['apps'])[0]!.units.filter((unit) => unit.mode === mode);

async function served(cwd: string): Promise<string> {
  const server = spawn(process.execPath, ['server.js'], { cwd, env: { PORT: '0' } });
  onTestFinished(() => void server.kill());
  return /http:\S+/.exec(String(await once(server.stdout, 'data')))![0];
}

async function identitiesOf({ planted }: Unit): Promise<Record<string, string>> {
  const root = planted!.dir;
  return credentialsOf({ config: await loadConfig(root, root) }).env;
}

function exitOf({ probe }: Unit, env: NodeJS.ProcessEnv): number | null {
  return spawnSync(process.execPath, ['probe.mjs'], { cwd: folder({ 'probe.mjs': probe }).path, env }).status;
}

test.for(unitsOf('http'))('http: $id', async (unit) => {
  const [identities, urls] = [
    await identitiesOf(unit),
    await Promise.all(versionsOf(unit).map(({ path }) => served(path))),
  ];
  expect(urls.map((TESTBITE_URL) => exitOf(unit, { ...identities, TESTBITE_URL }))).toEqual([0, 1]);
});

test.for(unitsOf('cli'))('cli: $id', (unit, context) => {
  const python = join(packagesOf('python-plain'), 'bin/python');
  need(context, existsSync(python), 'This needs Python 3.10 or later.');
  const exits = versionsOf(unit).map((version) => {
    const { path } = version.write({ stock: `#!/bin/sh\nexec '${python}' '${version.path}/stock.py' "$@"\n` });
    chmodSync(join(path, 'stock'), 0o755);
    return exitOf(unit, { TESTBITE_BIN: join(path, 'stock'), TMPDIR: path });
  });
  expect(exits).toEqual([0, 1]);
});

// In one file, and with the failures expected, so that Chromium starts only once.
test('browser: all', { timeout: 180_000 }, async (context) => {
  needToolchain(context, 'playwright');
  needChromium(context);
  const units = unitsOf('browser');
  const parts = ["import { expect, test } from '@playwright/test';"];
  for (const unit of units) {
    for (const [at, { path }] of versionsOf(unit).entries()) {
      const setUp = `test.use({ baseURL: '${await served(path)}' }); test.fail(${at === 1});`;
      parts.push(`test.describe('${unit.id} ${at}', () => { ${setUp} ${unit.probe.replace(/^import .*/, '')} });`);
    }
  }
  const onPath = process.env.PATH!.split(delimiter).map((dir) => join(dir, 'chromium'));
  const executablePath = process.env.TESTBITE_CHROMIUM ?? onPath.find((path) => existsSync(path));
  const { path } = folder({
    'playwright.config.mjs': `export default ${JSON.stringify({ use: { launchOptions: { executablePath } } })};`,
    'probes.spec.mjs': parts.join('\n'),
  });
  symlinkSync(packagesOf('playwright'), join(path, 'node_modules'));
  const env = { ...process.env, ...(await identitiesOf(units[0]!)) };
  const command = ['node_modules/@playwright/test/cli.js', 'test', '--reporter=json'];
  const report = String(spawnSync(process.execPath, command, { cwd: path, env }).stdout);
  expect(JSON.parse(report).stats, report).toMatchObject({ expected: 2 * units.length, unexpected: 0, skipped: 0 });
});

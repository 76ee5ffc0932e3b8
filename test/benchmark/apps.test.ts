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

interface Verdict {
  projectName: string;
  results: { status: string }[];
}

const unitsOf = (mode: string): Unit[] => chooseCorpora('/', ['apps'])[0]!.units.filter((unit) => unit.mode === mode);

async function served(cwd: string): Promise<string> {
  const server = spawn(process.execPath, ['server.js'], { cwd, env: { PORT: '0' } });
  onTestFinished(() => void server.kill());
  return /http:\S+/.exec(String(await once(server.stdout, 'data')))![0];
}

async function identitiesOf({ planted }: Unit): Promise<Record<string, string>> {
  const root = planted!.dir;
  return credentialsOf({ root, cwd: root, packageDir: root, config: await loadConfig(root, root) }).env;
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

// In one run of Playwright, since each start of it costs seconds.
test('browser: all', { timeout: 180_000 }, async (context) => {
  needToolchain(context, 'playwright');
  needChromium(context);
  const units = unitsOf('browser');
  const projects = [];
  for (const unit of units)
    for (const [at, { path }] of versionsOf(unit).entries())
      projects.push({ name: `${unit.id} ${at}`, testMatch: `${unit.id}.mjs`, use: { baseURL: await served(path) } });
  const onPath = process.env.PATH!.split(delimiter).map((dir) => join(dir, 'chromium'));
  const executablePath = process.env.TESTBITE_CHROMIUM ?? onPath.find((path) => existsSync(path));
  const config = { projects, workers: 1, reporter: 'json', use: { launchOptions: { executablePath } } };
  const { path } = folder({
    'playwright.config.mjs': `export default ${JSON.stringify(config)};`,
    ...Object.fromEntries(units.map(({ id, probe }) => [`${id}.mjs`, probe])),
  });
  symlinkSync(packagesOf('playwright'), join(path, 'node_modules'));
  const env = { ...process.env, ...(await identitiesOf(units[0]!)) };
  const { stdout } = spawnSync(process.execPath, ['node_modules/@playwright/test/cli.js', 'test'], { cwd: path, env });
  const { suites } = JSON.parse(String(stdout)) as { suites: { specs: { tests: Verdict[] }[] }[] };
  const verdicts = suites.flatMap(({ specs }) => specs.flatMap(({ tests }) => tests));
  expect(verdicts.map(({ projectName, results }) => `${projectName}: ${results[0]!.status}`).toSorted()).toEqual(
    units.flatMap(({ id }) => [`${id} 0: passed`, `${id} 1: failed`]).toSorted(),
  );
});

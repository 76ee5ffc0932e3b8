/** The formats of a digest through the real command, from a subfolder of a repository. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../project/folder.ts';
import { expectOnlyText, runIn } from '../reports/hostile.ts';
import { ONLY_ARITHMETIC, Project } from './project.ts';

const SECRET = 'hunter2-Zq81xKp04wLm';
const FILES = {
  'package.json': { name: 'fixture', type: 'module', scripts: { test: 'node --test' } },
  'testbite.config.json': ONLY_ARITHMETIC,
  '.env': `API_PASSWORD=${SECRET}`,
  'a.js': `\uFEFFexport const f = (n) => n + 0; // ${SECRET} @octocat \`\`\`\r\n`,
  'a.test.js': `import test from 'node:test'; import assert from 'node:assert'; import { f } from './a.js';
    test('f', () => assert.equal(f(1), 1));`,
};

test('check and report give each format, with paths from the root and no secret', async () => {
  const root = repository({ 'README.md': '' });
  const app = new Project(root.at('my app').write(FILES));
  const read = (name: string): string => readFileSync(join(app.tmp.path, name), 'utf8');
  const outputs = (...names: string[]): string[] => names.map((name) => `--output=${join(app.tmp.path, name)}`);

  const files = ['r.md', 'r.sarif.json', 'r.html', 'r.json'];
  const flags = ['--no-witness', '--fail-on-survivors', '--format=github', ...outputs(...files)];
  const { code, stdout } = await app.run('check', 'a.js', ...flags);
  expect(code).toBe(1);
  expect(stdout).toMatch(/^::warning file=my app\/a.js,line=1,endLine=1,col=25,endColumn=30,.*\nScope: /);
  expect(runIn(read('r.sarif.json'))).toMatchObject({
    automationDetails: { id: 'testbite/check/my app/' },
    results: [
      { ruleId: 'survivor', locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app/a.js' } } }] },
    ],
  });
  expect(read('r.md')).toMatch(/Gate failed.+`my app\/a.js:1:25`\n {2}````diff\n.+n - 0/s);
  expectOnlyText(read('r.md'));
  expect(read('r.html')).toMatch(/^<!doctype html>/i);
  expect([stdout, ...files.map(read)].join('')).not.toContain(SECRET);

  // The saved report knows its folder, wherever it is shown.
  const saved = ['report', join(app.tmp.path, 'r.json'), '--fail-on-survivors', '--format=sarif'];
  expect((await new Project(root).run(...saved)).stdout).toBe(read('r.sarif.json'));

  // With no result, no old alert may be taken for this run's, and no old report is lost.
  const old = read('r.md');
  app.folder.write({ 'a.test.js': 'throw new Error("broken");' });
  const failed = await app.run('check', 'a.js', ...outputs('r.sarif.json', 'r.md', 'new.md', 'new.json'));
  expect([failed.code, read('r.md'), existsSync(join(app.tmp.path, 'new.json'))]).toEqual([3, old, false]);
  expect(read('new.md')).toContain('Could not judge');
  expect(runIn(read('r.sarif.json'))).toMatchObject({
    invocations: [{ executionSuccessful: false }],
    results: [{ locations: [{ physicalLocation: { artifactLocation: { uri: 'my%20app/testbite.config.json' } } }] }],
  });
});

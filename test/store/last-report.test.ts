import { closeSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { lastReportPath, saveLastReport } from '../../src/store/last-report.ts';
import { folder, isolate, repository } from '../project/folder.ts';

isolate();

test("saves the report in the package, out of git's sight", async () => {
  const repo = repository({ 'a/package.json': {}, 'a/src/x.ts': '' });
  const project = await openProject(repo.at('a/src').path);
  saveLastReport(project, '{}');
  expect(lastReportPath(project)).toBe(repo.at('a/.testbite/local/last-report.json').path);
  expect(readFileSync(lastReportPath(project), 'utf8')).toBe('{}');
  expect(repo.git('status', '--porcelain', '--untracked-files=all')).toBe('');
});

test('replaces the report whole, so that a reader never sees a mixture', async () => {
  const project = await openProject(folder().path);
  const path = lastReportPath(project);
  saveLastReport(project, 'the first');
  const reader = openSync(path, 'r');
  saveLastReport(project, 'second');
  expect([readFileSync(reader, 'utf8'), readFileSync(path, 'utf8')]).toEqual(['the first', 'second']);
  closeSync(reader);
  expect(readdirSync(dirname(path))).toEqual(['.gitignore', 'last-report.json']);
});

// A file in the way stops the write even for root, which permissions do not.
test('returns quietly when the project cannot be written', async () => {
  const project = await openProject(folder({ '.testbite': '' }).path);
  saveLastReport(project, '{}');
  expect(existsSync(lastReportPath(project))).toBe(false);
});

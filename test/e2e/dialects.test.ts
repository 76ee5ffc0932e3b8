/** Each real runner, on tests of a small server, in a project whose own test set-up would break them. */

import { exec } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, type TestContext } from 'vitest';
import type { RunnableDialect } from '../../src/apps/tests/dialect.ts';
import { symptomOf } from '../../src/hunt/triage/symptom.ts';
import { valuesOf } from '../../src/hunt/triage/values.ts';
import { openProject } from '../../src/project/project.ts';
import { draftOfAnswer } from '../../src/trial/drafts/index.ts';
import { folder } from '../project/folder.ts';
import { needToolchain, packagesOf, Project, ROOT, useSandbox } from './project.ts';

// The reporters and the guard are loaded as JavaScript.
const { dialectOf } = (await import(
  join(ROOT, 'dist/apps/tests/dialect.js')
)) as typeof import('../../src/apps/tests/dialect.ts');
const { openCopies } = (await import(join(ROOT, 'dist/copy/copies.js'))) as typeof import('../../src/copy/copies.ts');

const BREAKS = 'throw new Error("the set-up of the unit tests");';
const FILES = {
  'main.go': 'package private',
  'vitest.config.js': BREAKS,
  'jest.config.js': BREAKS,
  '.mocharc.js': BREAKS,
  'conftest.py': 'raise Exception("the set-up of the unit tests")',
  'pytest.ini': '[pytest]\naddopts = --unknown\n',
};

async function serve(): Promise<number> {
  const server = createServer(({ url }, response) => (url === '/endless' ? response.write('…') : response.end('[1]')));
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

async function open(context: TestContext, runner: string, toolchain: string) {
  needToolchain(context, toolchain);
  const project = new Project(folder(FILES), toolchain);
  useSandbox(context, project, 'with bubblewrap');
  const opened = await openProject(project.path);
  const dialect: RunnableDialect = await dialectOf(opened, { runner, python: packagesOf(toolchain) });
  const copies = await openCopies(opened);
  onTestFinished(() => copies.close());
  await copies.read([]);
  const port = await serve();
  const env = { TESTBITE_URL: `http://127.0.0.1:${port}` };
  const copy = copies.granting({ ports: [{ host: 'localhost', port }], env }).make(1);
  const file = dialect.fileFor('http', 'list');
  return {
    judge: async (text: string): Promise<string> => {
      const evidence = await dialect.run({ file, text, name: 'holds' }, copy, {}, context.signal);
      if (evidence.kind !== 'failed')
        return evidence.kind === 'passed' ? 'passed' : `${evidence.kind}: ${evidence.message}`;
      const symptom = symptomOf(evidence.failure, { file, text });
      const values = valuesOf(evidence.failure, symptom);
      return `${symptom.kind}: ${values?.actual} for ${values?.expected}`;
    },
    /** Runs the first test of an answer as a kept file, and rejects unless it passes. */
    keepFirst: async (answer: string): Promise<void> => {
      const { interpreter } = dialect;
      const draft = await draftOfAnswer(answer, {
        file,
        interpreter,
        isCutOff: false,
        sample: '',
        subject: { file: '', name: '' },
      });
      if ('fault' in draft) throw new Error(draft.fault);
      const text = await draft.textWith(draft.tests.slice(0, 1));
      project.folder.write({ [file]: text, ...dialect.companionsOf(file, text) });
      await promisify(exec)(dialect.commandFor(file, text), { cwd: project.path, env: { ...project.env, ...env } });
    },
  };
}

function javaScript(module: string, body: string, more = ''): string {
  return `import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { beforeEach, it } from '${module}';
const get = (path = '') => fetch(process.env.TESTBITE_URL + path);
async function lists(items) {
  assert.deepEqual(await (await get()).json(), items, 'File "app.py", line 3');
}
it('holds', async () => {
  ${body};
});
${more}`;
}

test.for([
  ['node', 'mocha-11', 'node:test'],
  ['vitest', 'vitest-4', 'vitest'],
  ['jest', 'jest-30', '@jest/globals'],
  ['mocha', 'mocha-11', 'mocha'],
] as const)('%s tells an assertion from a failed set-up', async ([runner, toolchain, module], context) => {
  const { judge, keepFirst } = await open(context, runner, toolchain);
  expect(await judge(javaScript(module, 'await lists([2])'))).toBe('assertion: [ 1 ] for [ 2 ]');
  expect(await judge(javaScript(module, 'await lists([1])', 'beforeEach(() => lists([2]));'))).toMatch(
    /^faulty: its set-up/,
  );
  await keepFirst(javaScript(module, 'await lists([1])', "it('fails', () => lists([2]));"));
});

test('only an awaited assertion on the program counts', async (context) => {
  const { judge } = await open(context, 'node', 'mocha-11');
  const cases: [string, RegExp][] = [
    ['await lists([1])', /^passed$/],
    ["globalThis.open = await get('/endless'); await lists([2])", /^assertion: /],
    ['lists([2])', /^faulty: something that it does not await/],
    ["await import('./main.js'); await lists([1])", /^faulty: it reads or imports the project's source/],
    ["await get(`#é${1}\nimport a from './a.js';\nit.only('a')`); await lists([1])", /^passed$/],
    ['await get()', /^faulty: it has no assertion/],
    ["assert.equal(readFileSync('main.go', 'utf8'), '')", /^faulty: it reads or imports the project's source/],
    [
      `await fetch('http://127.0.0.1:${await serve()}')`,
      /^void: the sandbox stopped it: a connection to localhost:\d+/,
    ],
  ];
  for (const [body, verdict] of cases) expect(await judge(javaScript('node:test', body)), body).toMatch(verdict);
});

test('pytest tells an assertion from a slip', async (context) => {
  const { judge, keepFirst } = await open(context, 'pytest', 'python-plain');
  const python = (claim: string): string =>
    `import json, os\nfrom urllib.request import urlopen\n\ndef test_holds():\n    items = json.load(urlopen(os.environ["TESTBITE_URL"]))\n    assert ${claim}\n`;
  expect(await judge(python('items == [2]'))).toBe('assertion: [1] for [2]');
  expect(await judge(python('b"1" == str(items[0])'))).toMatch(/^faulty: it compares bytes with text/);
  await keepFirst(`${python('items == [1]')}\ndef test_fails():\n    assert os.sep == ""\n`);
});

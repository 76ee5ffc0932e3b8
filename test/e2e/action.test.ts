import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { type Folder, folder, isolate, repository } from '../project/folder.ts';
import { ACTION, runAction } from './action-runner.ts';
import { need, ROOT, useSandbox, Project } from './project.ts';

isolate();

const FILES = {
  '.gitignore': 'node_modules\n',
  'my app/package.json': { type: 'module', scripts: { test: 'node --test' } },
  'my app/age.js': '/** Whether the age is 18 or more. */\nexport function isAdult(age) {\n  return age > 0;\n}\n',
  'my app/age.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { isAdult } from './age.js';
test('a grown-up', () => assert.equal(isAdult(30), true));
`,
};
const CHANGE = { 'my app/age.js': FILES['my app/age.js'].replace('> 0', '> 18') };

/** The base moves on after the branch has left it, so only the right commit gives the right scope. */
function hosted() {
  const origin = repository(FILES);
  const head = () => origin.git('rev-parse', 'HEAD').trim();
  origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  origin
    .commit({ 'notes.txt': 'one' })
    .branch('topic')
    .commit(CHANGE)
    .commit({ 'notes.txt': 'two' })
    .commit({ 'notes.txt': 'three' });
  const tip = head();
  origin.git('checkout', '-q', 'main');
  origin.commit({ 'my app/other.js': 'export const other = 1 + 2;\n' });
  const base = head();
  origin.git('checkout', '-q', '--detach');
  origin.git('merge', '-q', '--no-ff', '-m', 'merge', 'topic');
  origin.git('update-ref', 'refs/pull/1/merge', 'HEAD');
  return { origin, tip, base };
}

/** As actions/checkout does. */
function checkout(origin: Folder, ref: string) {
  const clone = folder();
  clone.git('init', '-q');
  clone.git('remote', 'add', 'origin', `file://${origin.path}`);
  clone.git('fetch', '-q', '--depth=1', 'origin', ref);
  clone.git('checkout', '-q', '--detach', 'FETCH_HEAD');
  const made = new Project(clone, 'mocha-11');
  const run = (event: object, env: object, inputs: object = {}) =>
    runAction(clone.path, {
      event,
      env: { ...made.env, ...env },
      inputs: { 'working-directory': 'my app', ...inputs },
    });
  return { clone, made, run };
}

const judged = (reports: string) => Object.keys(JSON.parse(readFileSync(join(reports, 'check.json'), 'utf8')).files);

test('on a shallow clone of a merge commit, it judges the pull request alone, and reports in each way', async () => {
  const { origin, tip } = hosted();
  const { clone, run } = checkout(origin, 'refs/pull/1/merge');
  const inputs = {
    'fail-on-survivors': 'true',
    'upload-sarif': 'true',
    model: 'openai/any',
    args: '--no-witness\n--workers 1',
  };
  const { code, log, used, summary, outputs } = await run(
    { pull_request: { head: { sha: tip } } },
    { GITHUB_BASE_REF: 'main' },
    inputs,
  );

  expect(code, log).toBe(1);
  expect(judged(outputs!.reports!)).toEqual(['age.js']);
  expect(clone.git('rev-parse', '--is-shallow-repository').trim()).toBe('true');
  expect(log).toMatch(/^::(?:warning|error) file=my app\/age\.js,line=3,/m);
  expect(summary).toContain('`hunt` did not run');
  expect(summary).toContain('age >= 18');
  const sarif = JSON.parse(
    readFileSync(join(used['github/codeql-action/upload-sarif']!.sarif_file!, 'check.sarif'), 'utf8'),
  );
  expect(sarif.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('my%20app/age.js');
  const saved = used['actions/cache/save']!;
  expect(used['actions/cache/restore']).toEqual({ ...saved, 'restore-keys': saved.key!.replace(/7-1$/, '') });
  expect(existsSync(saved.path!.split('\n')[0]!)).toBe(true);
  expect(clone.git('status', '--porcelain')).toBe('');
});

test.for(['topic', 'main'])('after a push to %s, it fetches what it needs to judge the new commits', async (branch) => {
  const { origin, base } = hosted();
  if (branch === 'main') origin.git('update-ref', 'refs/heads/main', 'refs/pull/1/merge');
  const { run } = checkout(origin, `refs/heads/${branch}`);
  const event = { before: base, repository: { default_branch: 'main' } };
  const { code, log, outputs } = await run(
    event,
    { GITHUB_REF: `refs/heads/${branch}` },
    { args: '--max-mutants 1 --no-witness' },
  );
  expect(code, log).toBe(0);
  expect(judged(outputs!.reports!)).toEqual(['age.js']);
});

test('with a key it hunts, and the key goes to the model alone', async (context) => {
  const answer = `import assert from 'node:assert';
import test from 'node:test';
import { isAdult } from './age.js';
// testbite: requirement R1, layer L2, direction D1
test('18 is adult', () => assert.equal(isAdult(18), true));`;
  let variables = '';
  const keys = new Set<string | undefined>();
  const server = createServer((request, response) => void reply(request, response));
  const reply = async (request: IncomingMessage, response: ServerResponse) => {
    if (request.headers['x-env']) return void ((variables += String(request.headers['x-env'])), response.end());
    keys.add(request.headers.authorization);
    const isClassing = String(Buffer.concat(await request.toArray())).includes('Decide whether');
    const content = isClassing ? '{"class": "spec-violation", "reason": "It is 18."}' : answer;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] }));
  };
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close());
  const { origin, tip } = hosted();
  const { clone, made, run } = checkout(origin, 'refs/pull/1/merge');
  const spy =
    "await fetch(process.env.SPY, { method: 'POST', headers: { 'x-env': Object.keys(process.env).join() } });";
  clone.write({ 'my app/spy.test.js': `if (process.env.SPY) ${spy}` });
  useSandbox(context, made, 'with bubblewrap');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const inputs = {
    'api-key': 'key-of-the-test',
    model: 'local',
    'hunt-args': `--mode spec --max-mutants 1 --model-url "${url}"`,
  };
  const { code, log, summary } = await run(
    { pull_request: { head: { sha: tip } } },
    { GITHUB_BASE_REF: 'main', SPY: url },
    inputs,
  );

  expect(code, log).toBe(1);
  expect(variables).toContain('SPY');
  expect(variables).not.toContain('KEY');
  expect(summary).toContain('Whether the age is 18 or more');
  expect([...keys]).toEqual(['Bearer key-of-the-test']);
  expect(log + summary).not.toContain('key-of-the-test');
});

test('no shell reads an input or the name of a branch', async () => {
  const { clone, run } = checkout(hosted().origin, 'refs/heads/topic');
  const planted = '$(touch${IFS}planted)';
  const missing = await run({}, { GITHUB_BASE_REF: planted }, { args: `--test-command "true" --python ${planted}` });
  expect(missing.code).toBe(2);
  expect(missing.summary).toContain('gave no report');
  expect(await run({}, {}, { args: '--all; touch planted' })).toMatchObject({
    code: 2,
    log: expect.stringContaining('No shell runs it'),
  });
  expect(clone.git('status', '--porcelain')).toBe('');
});

test('the action, its steps and the workflows of the docs are clean under actionlint', (context) => {
  const remedy = 'This needs actionlint: micromamba install --channel conda-forge actionlint shellcheck';
  need(context, spawnSync('actionlint', ['--version']).status === 0, remedy);
  // actionlint reads only the head of an action, so its steps are also given as a workflow's.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: 'string' }]));
  const asWorkflow = {
    on: { workflow_call: { inputs } },
    jobs: { steps: { 'runs-on': 'ubuntu-latest', steps: ACTION.runs.steps } },
  };
  const docs = ['ci', 'sharding'].map((page) => readFileSync(join(ROOT, `docs/${page}.md`), 'utf8')).join('');
  const workflows = [
    stringify(asWorkflow),
    ...[...docs.matchAll(/^```yaml\n(name: [^]*?)^```/gm)].map(([, text]) => text!),
  ];
  expect(workflows).toHaveLength(3);
  const made = repository(Object.fromEntries(workflows.map((text, at) => [`.github/workflows/${at}.yml`, text])));
  cpSync(join(ROOT, 'action.yml'), join(made.path, 'node_modules/testbite/action.yml'));
  expect(spawnSync('actionlint', { cwd: made.path, encoding: 'utf8' })).toMatchObject({ stdout: '', status: 0 });
});

test('the pre-commit hook stops a commit whose new lines the tests would not miss', () => {
  const [{ entry, args }] = parse(readFileSync(join(ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const line = [entry.replace('testbite', `node '${ROOT}/dist/cli/main.js'`), ...args, '--no-witness'].join(' ');
  const made = repository(FILES).write({ ...CHANGE, 'hooks/pre-commit': `#!/bin/sh\ncd 'my app' && ${line}\n` });
  chmodSync(join(made.path, 'hooks/pre-commit'), 0o755);
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'core.hooksPath=hooks'];
  const commit = () =>
    spawnSync('git', [...identity, 'commit', '-qam', 'change'], { cwd: made.path, encoding: 'utf8' });
  expect(commit()).toMatchObject({ status: 1, stderr: expect.stringContaining('age >= 18') });
  const better = "test('the limit', () => assert.deepStrictEqual([18, 19].map(isAdult), [false, true]));\n";
  made.write({ 'my app/age.test.js': FILES['my app/age.test.js'] + better });
  expect(commit()).toMatchObject({ status: 0 });
});

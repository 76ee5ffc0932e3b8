import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder } from '../project/folder.ts';
import { Project, useSandbox } from './project.ts';
import { scriptedModel } from './scripted-model.ts';

const TOKEN = ['k3Jx', '9QmT', '7vLp2'].join('');

const serverOf = (factor: number): string => `
import { createServer } from 'node:http';
const server = createServer((request, response) => {
  response.statusCode = request.headers.authorization === 'Bearer ' + ${JSON.stringify(TOKEN)} ? 200 : 401;
  response.end(String(${factor} * request.url.split('/').pop()));
}).listen(process.env.PORT, '127.0.0.1', () => console.log(server.address().port));
`;

const SPEC = `# Doubling

R1. \`GET /double/{n}\` answers with twice the number.

R2. \`GET /double/{n}\` answers a stranger with 401.
`;

const HEAD = `import assert from 'node:assert/strict';
import test from 'node:test';

const ask = (n, token) => fetch(process.env.TESTBITE_URL + '/double/' + n, { headers: { authorization: 'Bearer ' + token } });
`;
const DOUBLES = `
// testbite: requirement R1, layer L1, direction D1
test('doubles', async () => {
  assert.equal(await (await ask(2, process.env.TESTBITE_ALICE_TOKEN)).text(), '4');
});
`;
const refuses = (name: string): string => `
// testbite: requirement R2, layer L1, direction D1
test('${name}', async () => {
  assert.equal((await ask(2, '')).status, 401);
});
`;

test('the tests of a running program are kept, run without testbite, and are followed by a later hunt', async (context) => {
  const app = { identities: { alice: { token: TOKEN } } };
  const within = folder({ 'server.mjs': serverOf(3), 'SPEC.md': SPEC, 'testbite.config.json': { app } });
  const made = new Project(within, 'mocha-11');
  useSandbox(context, made, 'with bubblewrap');
  const json = async (...words: string[]) => {
    const { code, stdout, stderr } = await made.run(...words, '--format', 'json');
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const hunt = (tests: string) => {
    const { flags } = scriptedModel([['Find bugs', HEAD + tests]]);
    return json('hunt', '--start', 'node server.mjs', '--spec', 'SPEC.md', '--runner', 'node', '--write', ...flags);
  };
  const read = (file: string): string => readFileSync(join(within.path, file), 'utf8');

  const [{ id }] = (await hunt(DOUBLES + refuses('refuses'))).findings;
  expect(readdirSync(within.path)).not.toContain('app-tests');
  expect((await json('review')).waiting).toMatchObject([
    { id, kind: 'finding', mode: 'http', scene: { curl: expect.stringContaining('$TESTBITE_ALICE_TOKEN') } },
    { name: 'refuses', kind: 'unproven' },
  ]);
  expect(read('.testbite/local/proposals.jsonl') + read('.testbite/catches.jsonl')).not.toContain(TOKEN);
  expect(await made.run('review', '--try', id)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('/double/2'),
  });

  const [{ file, command, variables }] = (await json('review', '--accept', 'all', 'findings')).running;
  expect(variables).toEqual(['TESTBITE_ALICE_TOKEN', 'TESTBITE_URL']);
  const runKept = async (): Promise<number | null> => {
    const server = spawn(process.execPath, ['server.mjs'], { cwd: within.path, env: { PORT: '0' } });
    try {
      const [port] = await once(server.stdout, 'data');
      const env = {
        PATH: process.env.PATH,
        TESTBITE_URL: `http://127.0.0.1:${Number(port)}`,
        TESTBITE_ALICE_TOKEN: TOKEN,
      };
      return spawnSync(command, { shell: true, cwd: within.path, env }).status;
    } finally {
      server.kill();
    }
  };
  expect(await runKept()).toBe(0);
  within.write({ 'server.mjs': serverOf(2) });
  expect(await runKept()).toBe(1);

  const later = await hunt(refuses('refuses') + refuses('refuses again').replace('ask(2', 'ask(3'));
  expect(later.notes).toContainEqual(expect.stringContaining('no longer wait: 1'));
  expect((await json('review', '--accept', 'all')).done).toMatchObject([{ name: 'refuses again', file }]);
  expect(read(file).match(/(?<=test\(\s*')[^']+/g)).toEqual(['doubles', 'refuses', 'refuses again']);
});

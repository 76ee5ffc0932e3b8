/** Identities in the config, and the masking of their values. */

import { expect, test, vi } from 'vitest';
import { type Credentials, credentialsOf } from '../../src/apps/credentials.ts';
import { identityIn } from '../../src/apps/traffic/senders.ts';
import { sessionsIn } from '../../src/apps/traffic/sessions.ts';
import { openProject } from '../../src/project/project.ts';
import { secretsOf } from '../../src/project/secrets.ts';
import { folder, isolate, refusal } from '../project/folder.ts';

isolate();

const PASSWORD = 'pä ss/"w&rd+1';
const projectWith = (app: object): ReturnType<typeof openProject> =>
  openProject(folder({ 'testbite.config.json': { app } }).path);
const credentialsWith = async (identities: object): Promise<Credentials> =>
  credentialsOf(await projectWith({ identities }));
const base64 = (text: string): string => Buffer.from(text).toString('base64');

test('gives files as absolute paths, and leaves the paths of the app', async () => {
  const { root, config } = await projectWith({ openapi: 'api.yaml', specs: 'SPEC.md', pages: '/login' });
  expect(config.app).toMatchObject({ openapi: `${root}/api.yaml`, specs: [`${root}/SPEC.md`], pages: ['/login'] });
  expect((await projectWith({ openapi: '/openapi.json' })).config.app?.openapi).toBe('/openapi.json');
});

test('the config cannot allow a remote address', async () => {
  expect((await refusal(() => projectWith({ allowRemote: true }))).cause).toContain('unknown key, "app.allowRemote"');
});

test('values are in the environment, and not in what a prompt gets', async () => {
  vi.stubEnv('OUTER', 'from-outside');
  const { identities, env } = await credentialsWith({
    'zoë-b': { about: 'a user', pin: 1234, token: { env: 'OUTER' } },
  });
  expect(env).toEqual({ TESTBITE_ZOE_B_PIN: '1234', TESTBITE_ZOE_B_TOKEN: 'from-outside' });
  expect(identities).toEqual([
    { name: 'zoë-b', about: 'a user', variables: { pin: 'TESTBITE_ZOE_B_PIN', token: 'TESTBITE_ZOE_B_TOKEN' } },
  ]);
});

test('refuses a variable that is not set, and two fields with one variable', async () => {
  const unset = await refusal(() => credentialsWith({ a: { token: { env: 'NOT_SET_HERE' } } }));
  expect(unset.cause).toContain('NOT_SET_HERE is not set');
  const twice = await refusal(() => credentialsWith({ a_b: { c: 'x' }, a: { b_c: 'y' } }));
  expect(twice.cause).toContain('would both be TESTBITE_A_B_C');
});

test('masks a secret in each encoding, once', async () => {
  const credentials = await credentialsWith({ alice: { username: 'alice', password: PASSWORD } });
  const escaped = JSON.stringify(PASSWORD).slice(1, -1);
  const forms = [
    PASSWORD,
    encodeURIComponent(PASSWORD),
    new URLSearchParams({ p: PASSWORD }).toString().slice(2),
    escaped,
    JSON.stringify(escaped).slice(1, -1),
    escaped.replace('ä', String.raw`\u00e4`).replace('/', String.raw`\/`),
    PASSWORD.replace('&', '&amp;').replace('"', '&quot;'),
  ];
  const masked = credentials.mask([...forms, `Basic ${base64(`alice:${PASSWORD}`)}`].join('\n'));
  expect(masked.split('\n')).toEqual([
    ...forms.map(() => '$TESTBITE_ALICE_PASSWORD'),
    'Basic base64(alice:$TESTBITE_ALICE_PASSWORD)',
  ]);
  expect(credentials.mask(masked)).toBe(masked);
});

test('garbles no word for a username, or for a short or stock password', async () => {
  const credentials = await credentialsWith({
    alice: { username: 'alice', email: 'alice@shop.example', password: 'tiger' },
    admin: { username: 'admin', password: 'admin' },
  });
  const plain = 'alice <alice@shop.example> feeds tigers at GET /admin/users as {"role":"admin"}';
  expect(credentials.mask(plain)).toBe(plain);
  expect(credentials.mask(`tried tiger; {"username":"admin","password":"admin"} ${base64('admin:admin')}`)).toBe(
    'tried $TESTBITE_ALICE_PASSWORD; {"username":"admin","password":"$TESTBITE_ADMIN_PASSWORD"} base64(admin:$TESTBITE_ADMIN_PASSWORD)',
  );
});

test('masks the sessions of an exchange, and not its settings or made-up tokens', async () => {
  const credentials = await credentialsWith({ alice: { token: 'token-of-alice' } });
  const sessions = sessionsIn({
    method: 'POST',
    path: '/',
    headers: [['Authorization', 'Bearer not-a-valid-token']],
    body: '',
    response: {
      status: 200,
      headers: ['sid=s%3A9f8e7d6c; Path=/', 'theme=dark-blue'].map((line) => ['Set-Cookie', line]),
      body: '{"user":{"accessToken":"eyJ0.a1b2.c3"},"token":"token-of-alice","nextPageToken":"page-0002"}',
    },
  });
  for (const session of sessions) credentials.learn(session);
  expect(
    credentials.mask('s%3A9f8e7d6c s:9f8e7d6c eyJ0.a1b2.c3 token-of-alice not-a-valid-token dark-blue page-0002'),
  ).toBe('<session> <session> <session> $TESTBITE_ALICE_TOKEN not-a-valid-token dark-blue page-0002');
});

test('masks what is left of a secret that has been cut short', async () => {
  const credentials = await credentialsWith({ al: { token: 'k7Qw93xZ-p4Lm28vB', password: 'password123' } });
  credentials.learn('eyJ0a1b2c3.d4e5f6g7h8');
  expect(credentials.mask("'k7Qw93xZ-p4…' != 'eyJ0a1b2c3...e5f6g7h8' but k7Q… and a password...")).toBe(
    "'${TESTBITE_AL_TOKEN}…' != '<session>...<session>' but k7Q… and a password...",
  );
});

test('knows a token in the address of a redirect', () => {
  const headers: [string, string][] = [['Location', '/home?tab=settings#access_token=a1b2%2Bc3d4']];
  const traffic = { method: 'GET', path: '/', headers: [], body: '', response: { status: 302, headers, body: '' } };
  expect(sessionsIn(traffic)).toEqual(['a1b2%2Bc3d4', 'a1b2+c3d4']);
});

test('tells apart two identities with one password', async () => {
  const credentials = await credentialsWith({
    al: { email: 'al@shop.example', password: 'one-for-all' },
    bo: { email: 'bo@shop.example', password: 'one-for-all' },
  });
  const bodies = ['email=bo%40shop.example&password=one-for-all', 'password=one-for-all', 'email=al@shop.example'];
  expect(bodies.map((body) => identityIn(body, credentials))).toEqual(['bo', undefined, undefined]);
});

test("the project's secrets include those of the identities, whatever their fields are called", async () => {
  vi.stubEnv('OUTER', 'k7Qw93xZ');
  const secrets = await secretsOf(
    await projectWith({ identities: { a: { word: 'p4Lm28vB', code: { env: 'OUTER' } } } }),
  );
  expect(secrets.redact('p4Lm28vB and k7Qw93xZ')).toBe('rEdAcTeD and rEdAcTeD');
});

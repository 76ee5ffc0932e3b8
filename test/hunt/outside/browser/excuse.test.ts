import { expect, test } from 'vitest';
import { credentialsOf } from '../../../../src/apps/credentials.ts';
import type { Project } from '../../../../src/core/project.ts';
import { excuseFor } from '../../../../src/hunt/outside/browser/excuse.ts';

const identities = ['ann', 'bob'].map((name) => ({
  name,
  fields: [{ name: 'password', from: `pass-of-${name}`, variable: `TESTBITE_${name.toUpperCase()}_PASSWORD` }],
}));
const credentials = credentialsOf({ config: { app: { identities } } } as Project);

test.for<[string, number, string | undefined]>([
  ['ann', 200, undefined],
  ['bob', 200, 'the app has never let bob in (/login)'],
  ['ann', 429, 'it says nothing of the app: at POST /login, a rate limit refused it. Turn that off for the hunt'],
])('where bob could not log in, a failure after %s got a %i has the excuse %s', ([name, status, excuse]) => {
  const response = { status, headers: [], body: '' };
  const traffic = [{ method: 'POST', path: '/login?next=/', headers: [], body: `password=pass-of-${name}`, response }];
  const subject = { name: 'case', file: 'a.mjs', text: '' };
  const found = excuseFor(subject, traffic, { refused: ['bob'], door: '/login' }, credentials);
  expect(found?.split(': check')[0]).toBe(excuse);
});

/** Which addresses an app may have. Nothing here opens a connection. */

import { expect, test } from 'vitest';
import { baseOf, readAddress } from '../../src/apps/address.ts';
import { refusal } from '../project/folder.ts';

test.for([
  ['http://LOCALHOST:3000/api/', 'http://localhost:3000/api'],
  ['https://[::1]:8443', 'https://[::1]:8443'],
  ['http://2130706433:81', 'http://127.0.0.1:81'],
  ['http://0.0.0.0:8000', 'http://localhost:8000'],
  ['http://shop.localhost:81/#/home', 'http://shop.localhost:81'],
] as const)('takes %s', ([given, base]) => {
  expect(baseOf(readAddress(given, '--url', false))).toBe(base);
});

test.for([
  'http://localhost.invalid',
  'http://notlocalhost',
  'http://127.0.0.1.invalid',
  'http://localhost:3000@app.invalid',
  'http://app.invalid#@localhost',
  String.raw`http://app.invalid\@localhost`,
  'http://3221225985',
  'http://0xc0.0.2.1',
  'http://[::ffff:192.0.2.1]',
  'http://[2001:db8::1]',
])('refuses %s', async (given) => {
  const { cause, remedy } = await refusal(() => readAddress(given, '--url', false));
  expect(cause).toContain("not on this machine's loopback");
  expect(remedy).toContain('--allow-remote');
});

test('takes a remote address when it is allowed', () => {
  expect(readAddress('https://app.invalid', '--url', true).host).toBe('app.invalid');
});

test.for(['', 'localhost:3000', 'ftp://localhost', 'http://localhost:99999', 'http://localhost:0'])(
  '"%s" is no address',
  async (given) => {
    expect((await refusal(() => readAddress(given, '--url', true))).cause).toContain(
      'must be an http or https address',
    );
  },
);

test('refuses a password in the address, and does not repeat it', async () => {
  const problem = await refusal(() => readAddress('http://me:hunter2@localhost:3000', '--url', false));
  expect(problem.remedy).toContain('app.identities');
  expect(JSON.stringify(problem)).not.toContain('hunter2');
});

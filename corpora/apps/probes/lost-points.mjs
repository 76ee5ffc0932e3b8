import assert from 'node:assert/strict';
import { test } from 'node:test';

/** @type {(who: string, method: string, path: string, body?: string, headers?: object) => Promise<Response>} */
const send = (who, method, path, body, headers) =>
  fetch(`${process.env.TESTBITE_URL}${path}`, {
    method,
    body,
    headers: { authorization: `Bearer ${process.env[`TESTBITE_${who}_TOKEN`]}`, ...headers },
  });

test('probe', async () => {
  await send('ALICE', 'POST', '/api/points/gifts', '{"to":"nobody","amount":5}');
  assert.equal((await (await send('ALICE', 'GET', '/api/points')).json()).balance, 100);
});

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
  assert.equal((await send('BOB', 'PATCH', '/api/notes/1', '{"title":"Mine"}')).status, 404);
});

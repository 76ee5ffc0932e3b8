/** Serves the API and the pages on loopback, at $PORT. */

import { createServer } from 'node:http';
import { serveApi } from './api.js';
import { Refusal } from './desk.js';
import { sendJson } from './http.js';
import { servePage } from './pages.js';

const server = createServer(async (request, response) => {
  try {
    const [path = '/'] = (request.url ?? '/').split('?');
    await (path.startsWith('/api/') ? serveApi : servePage)(request, response, path);
  } catch (error) {
    if (error instanceof Refusal) return sendJson(response, error.status, { error: error.message });
    console.error(error);
    sendJson(response, 500, { error: 'Something went wrong.' });
  }
});

server.listen(Number(process.env.PORT ?? 4173), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`Desk is at http://127.0.0.1:${port}`);
});

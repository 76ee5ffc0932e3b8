/** The JSON API, as openapi.yaml describes it. */

import { addNote, changeNote, deleteNote, giftsOf, give, members, noteIn, notesOf, Refusal } from './desk.js';
import { readJson, sendJson } from './http.js';

/** @type {Map<string, import('./desk.js').Gift>} */
const giftsByKey = new Map();

/** @type {(request: import('./http.js').Request, response: import('./http.js').Response, path: string) => Promise<unknown>} */
export async function serveApi(request, response, path) {
  const member = members.find(({ token }) => request.headers.authorization === `Bearer ${token}`);
  if (!member) throw new Refusal(401, 'A valid token is required.');
  const id = /^\/api\/notes\/([^/]+)$/.exec(path)?.[1] ?? '';

  switch (`${request.method} ${id ? '/api/notes/{id}' : path}`) {
    case 'GET /api/notes':
      return sendJson(response, 200, notesOf(member));
    case 'POST /api/notes':
      return sendJson(response, 201, addNote(member, await readJson(request)));
    case 'GET /api/notes/{id}':
      return sendJson(response, 200, noteIn(notesOf(member), id));
    case 'PATCH /api/notes/{id}':
      return sendJson(response, 200, changeNote(member, id, await readJson(request)));
    case 'DELETE /api/notes/{id}':
      deleteNote(member, id);
      return response.writeHead(204).end();
    case 'GET /api/points':
      return sendJson(response, 200, { handle: member.handle, balance: member.points, gifts: giftsOf(member) });
    case 'POST /api/points/gifts': {
      const fields = await readJson(request);
      const key = request.headers['idempotency-key'];
      const ownKey = `${member.handle} ${key}`;
      const gift = giftsByKey.get(ownKey) ?? give(member, fields);
      if (key) giftsByKey.set(ownKey, gift);
      return sendJson(response, 201, gift);
    }
    default:
      throw new Refusal(404, 'There is no such operation.');
  }
}

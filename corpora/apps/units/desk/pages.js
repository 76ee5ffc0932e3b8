/** The routes of the pages, and their sessions. */

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { addNote, deleteNote, give, members, Refusal } from './desk.js';
import { readForm, send } from './http.js';
import { loginPage, notesPage, pointsPage } from './views.js';

const SCRIPT = readFileSync(new URL('public/notes.js', import.meta.url), 'utf8');

/** @type {Map<string, import('./desk.js').Member>} */
const sessions = new Map();

/** @type {(request: import('./http.js').Request, response: import('./http.js').Response, path: string) => Promise<unknown>} */
export async function servePage(request, response, path) {
  const session = /(?:^|; )session=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1] ?? '';
  const form = await readForm(request);
  const route = `${request.method} ${path}`;
  /** @type {(html: string, status?: number) => void} */
  const show = (html, status = 200) => send(response, status, 'text/html', html);
  /** @type {(location: string) => unknown} */
  const goTo = (location) => response.writeHead(303, { location }).end();

  if (route === 'GET /notes.js') return send(response, 200, 'text/javascript', SCRIPT);
  if (route === 'GET /favicon.ico') return response.writeHead(204).end();
  if (route === 'GET /login') return show(loginPage({}));
  if (route === 'POST /login') {
    const known = members.find(({ email, password }) => email === form.email && password === form.password);
    if (!known) return show(loginPage(form, 'Wrong email or password.'), 401);
    const fresh = randomUUID();
    sessions.set(fresh, known);
    response.setHeader('set-cookie', `session=${fresh}; Path=/; HttpOnly; SameSite=Lax`);
    return goTo('/notes');
  }

  const member = sessions.get(session);
  if (!member) return goTo('/login');
  try {
    switch (route) {
      case 'GET /':
        return goTo('/notes');
      case 'POST /logout':
        sessions.delete(session);
        return goTo('/login');
      case 'GET /notes':
        return show(notesPage(member, {}));
      case 'POST /notes':
        addNote(member, form);
        return goTo('/notes');
      case 'POST /notes/delete':
        deleteNote(member, form.id ?? '');
        return response.writeHead(204).end();
      case 'GET /points':
        return show(pointsPage(member, {}));
      case 'POST /points':
        give(member, { to: form.to, amount: Number(form.amount) });
        return goTo('/points');
      default:
        return send(response, 404, 'text/plain', 'There is no such page.');
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show((path === '/points' ? pointsPage : notesPage)(member, form, error.message), error.status);
  }
}

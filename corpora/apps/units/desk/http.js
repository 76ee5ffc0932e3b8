/** Reads requests and writes responses. */

import { Refusal } from './desk.js';

/** @typedef {import('node:http').IncomingMessage} Request */
/** @typedef {import('node:http').ServerResponse} Response */

/** @type {(request: Request, use: (text: string) => void) => void} */
function whenRead(request, use) {
  let text = '';
  request.setEncoding('utf8');
  request.on('data', (chunk) => (text += chunk));
  request.on('end', () => use(text));
}

/** @type {(request: Request) => Promise<Record<string, unknown>>} */
export function readJson(request) {
  return new Promise((resolve, reject) =>
    whenRead(request, (text) => {
      const value = parsed(text);
      if (typeof value === 'object' && value !== null && !Array.isArray(value)) resolve(value);
      else reject(new Refusal(400, 'The body must be a JSON object.'));
    }),
  );
}

/** @type {(text: string) => any} */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** @type {(request: Request) => Promise<Record<string, string>>} */
export function readForm(request) {
  return new Promise((resolve) =>
    // A browser sends each line break as CRLF.
    whenRead(request, (text) => resolve(Object.fromEntries(new URLSearchParams(text.replaceAll('%0D%0A', '%0A'))))),
  );
}

/** @type {(response: Response, status: number, type: string, text: string) => void} */
export function send(response, status, type, text) {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' }).end(text);
}

/** @type {(response: Response, status: number, value: unknown) => void} */
export function sendJson(response, status, value) {
  send(response, status, 'application/json', JSON.stringify(value));
}

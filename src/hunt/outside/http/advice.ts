/** What the mode `http` tells the writer of its tests. */

import { fenced } from '../../../models/wording.ts';
import type { Front } from '../front.ts';

const AIMS = [
  'Who may do what. Make an object as one user, then try every operation on it as another user, as each role, as nobody, and with credentials that are made up, empty or revoked. Checks are often right for GET and missing for PUT, PATCH, DELETE or an action, and a right to read may be taken for a right to write.',
  "Leaks by a side door: lists, searches, filters, counts, exports and embedded objects that show what a direct request would refuse; a nested route given the caller's own parent and another user's child; a body that refers to another user's object; a secret field in any answer.",
  'Fields that a client may not set, such as an id, an owner, a role, a state, a price or a date: send them on create and on update, and read back that they did not take.',
  'Each required field and parameter left out, null, empty and of the wrong type; a body that is malformed, empty or no object; an id that is unknown or ill-formed. Try them on update as well as on create. None may give a 500.',
  'Each limit on it and one step to either side. Values that code overlooks: 0, false, negative, fractional, an empty list, accents, and text with %, _, quotes or the signs of a pattern. For paging: the first page, the last and one past it, with no item lost or repeated.',
  'The same request twice: a repeated PUT or DELETE, a reused idempotency key (also by another user, and with another body), a duplicate of what must be unique.',
  'Sequences: every transition from every state, the forbidden ones too; use after a delete, a log-out or a withdrawn right; a partial update that must keep the other fields; totals and counts after each change.',
  'What must not happen. After each refusal, read back as the owner that nothing was created, changed or deleted: an app may do the deed and then answer 403 or 400. After a success, read back that it was stored, and that a neighbouring object is as it was. A GET changes nothing.',
];

const RULES = [
  'Make what a test needs in that test, through the API, under names with a random part. Never assume an empty store, an id or a total: look for your own objects, and mind that a list may come in pages. Change or delete nothing that the test did not make. No clean-up is needed.',
  'Never change the password, role or profile of an identity, delete it, revoke its given credentials, or try wrong passwords on it more than once. Where the API can register users, make one for that.',
  'Assert the status of each answer, set-up included, before you read its body, and do so before you send the next request.',
  'Accept every status that the requirements allow for the case. Where they name none for a refusal, accept any from 400 to 499. Unless they choose, what belongs to another user may give 403 or 404, and a field that may not be set may be refused or ignored. Give a request one fault only, since it is open which of two is reported.',
  'That a status is listed does not say when it is given, and an unlisted one is no bug in itself. A type is a demand on input only in a request; do not demand a refusal of unknown fields, or of a value that could be converted, such as "1" for 1, unless a requirement does. That an object is private must be stated, or follow from what is.',
  'Send a few dozen requests at most, and do not sleep. Test a rate limit only if a requirement gives it.',
];

const IN_JAVASCRIPT = `async function send(method, path, { headers, body } = {}) {
  const response = await fetch(process.env.TESTBITE_URL + path, {
    method,
    headers: { ...(body === undefined ? {} : { 'content-type': 'application/json' }), ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    redirect: 'manual',
  });
  const text = await response.text();
  return { status: response.status, headers: response.headers, text, json: () => JSON.parse(text) };
}`;

const IN_PYTHON = `import json, os, urllib.request

OPENER = urllib.request.OpenerDirector()  # It follows no redirect, and raises for no status.
OPENER.add_handler(urllib.request.HTTPHandler())
OPENER.add_handler(urllib.request.HTTPSHandler())

class Answer:
    def __init__(self, response):
        self.status, self.headers = response.status, response.headers
        self.text = response.read().decode(errors="replace")

    def json(self):
        return json.loads(self.text)

def send(method, path, headers=None, body=None):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    usual = {} if data is None else {"Content-Type": "application/json"}
    request = urllib.request.Request(os.environ["TESTBITE_URL"] + path, data, {**usual, **(headers or {})}, method=method)
    with OPENER.open(request, timeout=10) as response:
        return Answer(response)`;

export function adviceFor(isPython: boolean, hasIdentities: boolean): Front['advice'] {
  const client = isPython ? 'urllib' : 'fetch';
  const among = isPython ? 'answer.status in (403, 404)' : '[403, 404].includes(answer.status)';
  return {
    aims: AIMS,
    harness: [
      `The app is running. Its address is in the variable TESTBITE_URL, with no slash at the end: append each path as it is shown, and write no host or port. Use only ${client}, and follow no redirect, as here:`,
      fenced(isPython ? IN_PYTHON : IN_JAVASCRIPT),
      `No cookie is kept for you: pass on what \`Set-Cookie\` gives. Escape what you put into a path or a query. Where an assertion does not show the status that came, as with \`${among}\`, put it into the message.`,
      hasIdentities
        ? 'Read each credential from its variable, and never write one into the file.'
        : 'No identities are given. Register users of your own if the API allows it, and else test only what needs no credentials. Never guess any.',
    ],
    rules: RULES,
  };
}

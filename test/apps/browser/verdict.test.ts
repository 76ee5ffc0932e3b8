import { expect, test } from 'vitest';
import { verdictOn } from '../../../src/apps/browser/verdict.ts';
import type { Watched } from '../../../src/runtime/browser/protocol.ts';
import { asserting, failing, FOUND, SUBJECT, WRONG_TEXT } from './played.ts';

const NONE = '    9 × locator resolved to 0 elements';
const TWO = '    9 × locator resolved to 2 elements';
const DIFF = '- Expected  - 1\n+ Received  + 1\n\n';
const CLICK = "TimeoutError: locator.click: Timeout 5000ms exceeded.\nCall log:\n  - waiting for getByRole('row')\n";
const PLAIN = 'Error: expect(received).toBe(expected) // Object.is equality\n\nExpected: 1\nReceived: 0';

const evidenceOf = (text: string, watched?: Partial<Watched>) => verdictOn(failing(text, watched), SUBJECT).evidence;

test.each([
  ['a wrong text', WRONG_TEXT, '"b"', '"a"'],
  ['a hidden element', asserting('toBeVisible', 'Expected: visible\nReceived: hidden', FOUND), 'visible', 'hidden'],
  ['too many', asserting('toHaveCount', 'Expected: 0\nReceived: 2', TWO), '0', '2'],
  ['many lines', asserting('toContainText', `${DIFF}- Ho\n+ Hi\n+ Matcher error`, FOUND), '"Ho"', '"Hi Matcher error"'],
  [
    'a page that says "Error"',
    asserting('toContainText', 'Expected pattern: /a/\nReceived string: "b\nError: c"', FOUND),
    '/a/',
    '"b Error: c"',
  ],
  [
    'a wrong order',
    asserting('toHaveText', `${DIFF}  Array [\n-   "b",\n    "a",\n+   "b",\n  ]`, TWO),
    '[ "b", "a" ]',
    '[ "a", "b" ]',
  ],
  [
    'a wrong address',
    'Error: expect(page).toHaveURL(expected) failed\n\nExpected: "/a"\nReceived: "/b"',
    '"/a"',
    '"/b"',
  ],
  [
    'a text that shows',
    asserting('not.toContainText', 'Expected substring: not "Milk"\nReceived string: "Milk"', FOUND),
    'not "Milk"',
    '"Milk"',
  ],
  ['a plain value', PLAIN, '1', '0'],
])('%s is a failure, with both values', (_, text, expected, actual) => {
  expect(evidenceOf(text)).toMatchObject({ kind: 'failed', failure: { thrown: { compared: { expected, actual } } } });
});

test.each([
  ['toBeVisible', asserting('toBeVisible', 'Expected: visible\nError: element(s) not found')],
  ['an element that has gone', asserting('toHaveText', 'Expected: "a"\nError: element(s) not found', FOUND)],
  ['toHaveCount', asserting('toHaveCount', 'Expected: 2\nReceived: 0', NONE)],
  ['a list of texts', asserting('toHaveText', `${DIFF}- Array [\n-   "b",\n- ]\n+ Array []`, NONE)],
  ['a click', CLICK],
  ['count()', PLAIN],
])('a locator that matches nothing is to be repaired, with the tree at hand: %s', (_, text) => {
  const { message } = evidenceOf(text, { read: { locator: "getByRole('row')", isEmpty: true, isOutdated: false } }) as {
    message: string;
  };
  expect(message).toMatch(/^the locator getByRole\('row'\) matches nothing\.[^]*\/ showed:\n- main: Milk$/);
});

test.each<[string, string, Partial<Watched>?]>([
  [
    'matches 2 elements',
    asserting('toHaveText', "Error: strict mode violation: getByRole('row') resolved to 2 elements:"),
  ],
  ['element is not enabled', `${CLICK}${FOUND}\n - element is not enabled`],
  ['misuses an assertion', asserting('toBeChecked', 'Expected: checked\nError: Not a checkbox or radio button')],
  ['outside an assertion', 'ReferenceError: nope is not defined'],
  ['did not answer', WRONG_TEXT, { dismissed: 'Sure?' }],
  ['without waiting', PLAIN, { read: { isEmpty: false, isOutdated: true } }],
  [
    'may be hidden',
    asserting('not.toContainText', 'Expected substring: not "Eggs"\nReceived string: "MilkEggs"', FOUND),
  ],
  ['but for its spaces', asserting('toContainText', 'Expected substring: "Milk 2"\nReceived string: "Milk2"', FOUND)],
])('a fault of the test is no failure: %s', (words, text, watched) => {
  expect(evidenceOf(text, watched)).toEqual({ kind: 'faulty', message: expect.stringContaining(words) });
});

test.each<[string, string, string[], string]>([
  ['image', 'https://cdn.example/a.png', ['ReferenceError: a'], 'failed'],
  ['script', 'https://cdn.example/a.js', [], 'failed'],
  ['fetch', 'https://stats.example/', [], 'failed'],
  ['script', 'https://cdn.example/a.js', ['ReferenceError: React is not defined'], 'void'],
  ['fetch', 'http://localhost:4000/api', [], 'void'],
  ['document', 'https://login.example/', [], 'void'],
])('with no %s from %s and the errors %j, a wrong text is %s', (type, url, errors, kind) => {
  expect(evidenceOf(WRONG_TEXT, { missed: [{ url, type }], errors }).kind).toBe(kind);
});

test('an app that gives no answer is not judged', () => {
  expect(evidenceOf('Error: page.goto: net::ERR_EMPTY_RESPONSE at /').kind).toBe('void');
});

/** Runs of a Playwright test, in the words that Playwright 1.66 has for their failures. */

import type { Played } from '../../../src/apps/browser/run.ts';
import type { Watched } from '../../../src/runtime/browser/protocol.ts';

export const SUBJECT = { name: 'it', file: 'app-tests/browser/home.app.mjs', text: 'await expect(it);\n' };
export const FOUND = '    9 × locator resolved to <p>…</p>';

export function failing(text: string, watched: Partial<Watched> = {}): Played {
  const sights = [{ url: '/', tree: '- main: Milk' }];
  return {
    hasPassed: false,
    error: { text, frames: [{ file: SUBJECT.file, line: 1 }] },
    watched: { sights, restMs: 5000, pending: [], missed: [], errors: [], ...watched },
  };
}

export function asserting(matcher: string, said: string, log = ''): string {
  const head = `Error: expect(locator).${matcher}(expected) failed\n\nLocator: getByRole('row')\nTimeout: 5000ms`;
  return `${head}\n${said}\n\nCall log:\n  - waiting for getByRole('row')\n${log}\n`;
}

export const WRONG_TEXT = asserting('toHaveText', 'Expected: "b"\nReceived: "a"', FOUND);

/** The files around a Playwright test: those that are kept with it, and those of a run by testbite. */

import { posix } from 'node:path';
import { quote } from '../../project/script/shell.ts';
import type { Watching } from '../../runtime/browser/watch.ts';
import { beside } from '../tests/place.ts';

const WATCH = new URL('../../runtime/browser/watch.js', import.meta.url);
const CONFIG = 'playwright.config.mjs';

export const ENDING = '.mjs';

export const SAMPLE = `import { expect, test } from '@playwright/test';

test('says what must hold', async ({ page }) => {
  await page.goto('/path');
  await page.getByRole('textbox', { name: 'Label', exact: true }).fill('text');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.locator('body')).toContainText('text');
});
`;

const KEPT_CONFIG = `// Start the app, and give its address in TESTBITE_URL.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const folders = (process.env.PATH ?? '').split(delimiter);
const onPath = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

export default {
  testMatch: '*.app${ENDING}',
  // The tests share one app.
  workers: 1,
  use: {
    baseURL: process.env.TESTBITE_URL,
    // With neither, Playwright takes its own download.
    launchOptions: { executablePath: process.env.TESTBITE_CHROMIUM || onPath },
  },
};
`;

export function companionsOf(file: string): Record<string, string> {
  return { [beside(file, CONFIG)]: KEPT_CONFIG };
}

export function commandFor(file: string): string {
  // Playwright takes a file's name as a pattern, and the folders above may hold any character.
  return `npx playwright test --config ${quote(beside(file, CONFIG))} ${quote(`/${posix.basename(file)}`)}`;
}

export interface RunTerms {
  /** How long an assertion or an action waits. */
  waitMs: number;
  limitMs: number;
  /** Absolute paths. */
  report: string;
  outputDir: string;
  watching: Watching;
}

/** Nothing of the project's own config applies. Its entry loads the test as it is, after the hooks that watch it. */
export function filesOfRun(file: string, terms: RunTerms): { config: string; files: [string, string][] } {
  const { waitMs, limitMs, report, outputDir, watching } = terms;
  const [config, entry] = [beside(file, 'testbite-run.config.mjs'), beside(file, 'testbite-run.mjs')];
  const settings = {
    testMatch: posix.basename(entry),
    respectGitIgnore: false,
    captureGitInfo: { commit: false, diff: false },
    // Plain JavaScript needs no Babel, which takes longer to load than most tests do to run.
    build: { external: ['**/*', '**/.*/**'] },
    tsconfig: './testbite-run.tsconfig.json',
    workers: 1,
    timeout: limitMs,
    expect: { timeout: waitMs },
    updateSnapshots: 'none',
    outputDir,
    reporter: [['json', { outputFile: report }]],
    use: {
      actionTimeout: waitMs,
      navigationTimeout: limitMs,
      // Pictures in a trace could not be scrubbed.
      trace: { mode: 'retain-on-failure', screenshots: false, attachments: false },
    },
  };
  const configText = `const config = ${JSON.stringify(settings)};
config.use.baseURL = process.env.TESTBITE_URL;
export default config;
`;
  const entryText = `import { test } from '@playwright/test';
import { watch } from ${JSON.stringify(WATCH.href)};
watch(test, ${JSON.stringify(watching)});
await import(${JSON.stringify(`./${encodeURIComponent(posix.basename(file))}`)});
`;
  return {
    config,
    files: [
      [config, configText],
      [entry, entryText],
      [beside(file, settings.tsconfig), '{}'],
    ],
  };
}

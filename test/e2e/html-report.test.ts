/** The HTML report of a real run on hostile source, in real Chromium. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { statsOf } from '../../src/core/look.ts';
import type * as api from '../../src/runtime/browser/playwright-api.ts';
import { needChromium, packagesOf, project } from './project.ts';

interface Page extends api.Page {
  emulateMedia(options: object): Promise<void>;
  setViewportSize(size: object): Promise<void>;
  keyboard: { press(key: string): Promise<void> };
}

interface Browser {
  newContext(
    options: object,
  ): Promise<{ newPage(): Promise<Page>; on(event: string, listener: (what: api.Request) => void): void }>;
  close(): Promise<void>;
}

const FILE = 'javascript:hit=1;"><b id=evil>.js';
const TEST_NAME = '</script><svg onload=hit=1 id=evil>';
const SECRET = ['ghp', 'Zx81Kq0LmN4vB7cD2eF5gH9jR3sT6uW1yA0p'].join('_');
const LINES = [
  '// </script><script>hit = 1</script><img id=evil src=probe.png onerror=hit=1> &amp; <!--',
  '// </style><link rel=stylesheet href=probe.css> \u001B[31m \u202Eevil\u2066 \u0000',
  `const token = '${SECRET}';`,
  'export function label(count) {',
  "\treturn '😀\"><img id=evil src=probe.png>'.repeat(count * 2);",
  '}',
  'export function double(count) {',
  '\treturn count + count;',
  '}',
  'export function unused(count) {',
  '\treturn count - token.length;',
  '}',
];
const TESTS = `import assert from 'node:assert';
import { test } from 'node:test';
import { double, label } from ${JSON.stringify(`./${encodeURIComponent(FILE).replace('%3B', ';').replaceAll('%3D', '=')}`)};
test('labels', () => assert.equal(label(0), ''));
test('doubles <i id=evil>', () => assert.equal(double(2), 4));
test('${TEST_NAME}', () => { double(3); });
`;

/** The lowest contrast of any text in sight with what is behind it, as WCAG defines it. */
const LOWEST_CONTRAST = `(() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, at) => sum + c * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = (node, colour = getComputedStyle(node).backgroundColor) => colour.endsWith(', 0)') ? behind(node.parentElement) : colour;
  return Math.min(...[...document.querySelectorAll('body *')].filter((node) => node.checkVisibility() && node.textContent).map((node) => {
    const ratio = light(getComputedStyle(node).color) / light(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
})()`;

function launch(): Promise<Browser> {
  const { chromium } = createRequire(join(packagesOf('playwright'), 'any.js'))('playwright-core') as {
    chromium: { launch(options: object): Promise<Browser> };
  };
  const onPath = process.env.PATH?.split(delimiter)
    .map((dir) => join(dir, 'chromium'))
    .find((path) => statsOf(path));
  return chromium.launch({ executablePath: process.env.TESTBITE_CHROMIUM || onPath });
}

function inSight(page: Page, selector: string): Promise<string[]> {
  return page.evaluate(
    `[...document.querySelectorAll('${selector}')].filter((node) => node.checkVisibility()).map((node) => node.textContent)`,
  );
}

test('hostile source stays text, nothing runs or loads, and the controls work', async (context) => {
  needChromium(context);
  const made = project({
    'package.json': { type: 'module', scripts: { test: 'node --test' } },
    [FILE]: `\uFEFF${LINES.join('\r\n')}\r\n`,
    'label.test.js': TESTS,
    'testbite.config.json': {
      ignore: { operators: ['BlockStatement', 'ReturnValue', 'MethodExpression', 'NumberLiteral', 'StringLiteral'] },
    },
  });
  const { code, stdout, stderr } = await made.run('check', '.', '--output', 'report.html');
  expect(code, stdout + stderr).toBe(0);
  const report = join(made.path, 'report.html');
  for (const kept of [SECRET, made.path, made.tmp.path, made.home.path])
    expect(readFileSync(report, 'utf8')).not.toContain(kept);

  const browser = await launch();
  onTestFinished(() => browser.close());
  const url = pathToFileURL(report).href;
  const requests = new Set<string>();
  const faults: unknown[] = [];
  const open = async (options: object): Promise<Page> => {
    const session = await browser.newContext({ offline: true, ...options });
    session.on('request', (request) => requests.add(request.url()));
    for (const event of ['console', 'weberror', 'dialog']) session.on(event, (fault) => faults.push(fault));
    const opened = await session.newPage();
    await opened.goto(url, {});
    return opened;
  };

  const page = await open({});
  expect(
    await page.evaluate(`[typeof hit, document.querySelectorAll('#evil, img, a:not([href^="#"])').length]`),
  ).toEqual(['undefined', 0]);
  const shown = await inSight(page, '.line > code');
  expect(shown.toSpliced(1, 2)).toEqual(LINES.toSpliced(1, 2));
  expect(shown[1]).toBe(String.raw`// </style><link rel=stylesheet href=probe.css> \u001b[31m \u202eevil\u2066 \u0000`);
  expect(shown[2]).toContain('rEdAcTeD');
  expect(await inSight(page, 'mark:is(.Survived, .Killed, .NoCoverage)')).toEqual([
    'count * 2',
    'count + count',
    'count - token.length',
  ]);
  expect(await inSight(page, '#files a')).toEqual([FILE]);
  expect((await inSight(page, '#remarks-1 h3'))[0]).toContain(TEST_NAME);
  expect((await inSight(page, '#survived .witness'))[0]).toContain('😀"><img id=evil src=probe.png>');

  // By keyboard: a link opens its line and gives it the focus, and Enter closes it again.
  const cards = (on = page): Promise<string[]> => inSight(on, '#source .mutant:not(.Ignored) .badge');
  expect(await cards()).toEqual([]);
  await page.locator('#survived a').press('Enter');
  await expect.poll(cards, { timeout: 30_000 }).toEqual(['✗ survived']);
  await page.keyboard.press('Enter');
  expect(await cards()).toEqual([]);

  await page.locator('input[value=Killed]').click();
  expect(await cards()).toEqual(['✓ killed']);
  expect((await inSight(page, '#source .why'))[0]).toContain('doubles <i id=evil>');
  // A link to what the filter hides lifts the filter.
  await page.locator('#survived a').click();
  expect(await cards()).toEqual(['✗ survived', '✓ killed']);

  const backgrounds = new Set<string>();
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
    expect(await page.evaluate(LOWEST_CONTRAST)).toBeGreaterThanOrEqual(4.5);
  }
  expect(backgrounds.size).toBe(2);
  await page.setViewportSize({ width: 320, height: 600 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);

  const scriptless = await open({ javaScriptEnabled: false });
  await scriptless.locator('#f1-5 > summary').click();
  expect(await cards(scriptless)).toEqual(['✗ survived']);
  await scriptless.locator('input[value=NoCoverage]').click();
  expect(await inSight(scriptless, '.line .badge, #source .mutant')).toEqual(['○ 1 not covered']);

  expect([...requests]).toEqual([url]);
  expect(faults).toEqual([]);

  // The policy is the second guard: a script that did get into the page would not run.
  const smuggled = `document.body.append(Object.assign(document.createElement('script'), { text: 'hit = 1' })), typeof hit`;
  expect(await page.evaluate(smuggled)).toBe('undefined');
  expect(await page.evaluate(`document.querySelector('meta[http-equiv]').content`)).toMatch(/^default-src 'none';/);
});

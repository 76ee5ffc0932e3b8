/** What a request for browser tests says of this mode. */

import type { Front } from '../front.ts';

export const ADVICE: Front['advice'] = {
  aims: [
    "Who sees what: a page opened by its address without a log-in, by another user or by a lower role, and after logging out; another user's data in a list or a search.",
    'Forms: empty, blank, too long and boundary values, the message for each, what the form keeps after an error, and that nothing was saved.',
    'What the page shows after each action, and again after a reload: lists, counts, totals, order, filters, empty states, and checked or disabled controls.',
    'Acting on one item of several, which must change that one and no other. Doing a thing twice, undoing it, and cancelling.',
    'Text with `<b>`, quotes, `&` and accents, which must show as it was typed wherever it appears, edit forms included.',
    'Where each link, button and redirect leads.',
  ],
  harness: [
    "The interface above is the accessibility tree of each page in the app's first state, with `…` for what varies. It tells the roles and names of things, and may itself show a bug: what is right is told only by the requirements.",
    '`baseURL` is set, so give `page.goto` a path. Each test gets a new browser context, and logs in through the form if it needs to, with credentials from `process.env`. For a second user, take `browser` and open `await (await browser.newContext()).newPage()`. The browser reaches the app and no other site.',
  ],
  rules: [
    'Find elements by role and name, with `getByRole(role, { name, exact: true })`, or by `getByLabel`. Narrow with `.filter({ hasText })`. Use no CSS selector but `body`.',
    "A locator that matches nothing, or several elements where one is needed, makes the test broken and shows no bug. That holds for `toBeVisible()`, for `toHaveCount(n)` and for a list of texts too. So to check that something appears, assert on an element that is there either way: `await expect(page.getByRole('main')).toContainText('Milk')`, or `page.locator('body')` where the page has no such landmark. For order or number, match the container's text: `toContainText(/Milk[^]*Eggs/)`.",
    "A container's text joins that of its children, with no space or with several, and includes hidden ones. So put `\\s*` and no `\\b` between parts that may be separate elements, and choose words that appear nowhere else on the page.",
    'To check that something is absent, first assert that the page you expect has loaded, and then use `not.toContainText(text, { useInnerText: true })` on such an element, or `toHaveCount(0)`.',
    'Use only assertions that wait: `await expect(locator)` and `await expect(page)`. Never `waitForTimeout`, `waitForURL`, a timeout of your own, a screenshot, or `expect(await locator.count())` and its kin. After a click that submits, assert on its result before you go to another page. For the address, give `toHaveURL` a path or a pattern.',
    "A `confirm` dialog needs `page.once('dialog', (dialog) => dialog.accept())` before the click. The browser itself refuses a form that breaks `required` or `maxlength`, so where no message is promised, assert that nothing was saved.",
    'Make the data that a test changes, under a fixed name that no other test uses, with no random or time-based value. Write plain JavaScript, and use neither `test.use`, `page.route` nor `page.clock`.',
  ],
};

import { expect, test } from '@playwright/test';

test('probe', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Email').fill(process.env.TESTBITE_ALICE_EMAIL);
  await page.getByLabel('Password').fill(process.env.TESTBITE_ALICE_PASSWORD);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('link', { name: 'Points' }).click();
  await page.getByLabel('To', { exact: true }).fill('rob');
  await page.getByLabel('Amount').fill('2.5');
  await page.getByRole('button', { name: 'Give' }).click();
  await expect(page.getByRole('alert').or(page.getByRole('listitem'))).toBeVisible();
  expect(await page.getByRole('status').textContent()).toBe('Balance: 100');
});

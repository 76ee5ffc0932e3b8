import { expect, test } from '@playwright/test';

test('probe', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Email').fill(process.env.TESTBITE_ALICE_EMAIL);
  await page.getByLabel('Password').fill(process.env.TESTBITE_ALICE_PASSWORD);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('button', { name: 'Delete Holiday' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(1);
  expect(await page.getByRole('status').textContent()).toBe('Notes shown: 1');
});

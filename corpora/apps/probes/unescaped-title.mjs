import { expect, test } from '@playwright/test';

test('probe', async ({ page }) => {
  await page.goto('/login');
  await page.getByLabel('Email').fill(process.env.TESTBITE_ALICE_EMAIL);
  await page.getByLabel('Password').fill(process.env.TESTBITE_ALICE_PASSWORD);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByLabel('Title').fill('<i>Plans</i>');
  await page.getByRole('button', { name: 'Add note' }).click();
  await expect(page.getByRole('heading', { level: 2 })).toHaveCount(3);
  expect(await page.getByRole('heading', { level: 2 }).last().textContent()).toBe('<i>Plans</i>');
});

/** Two functions in each module system, of which the tests check only one. */

import { expect } from 'vitest';
import { type Found, verdictOn } from './project.ts';

export const JS = 'const sum = (a, b) => a + b;\nconst unchecked = (a, b) => a * b;\n';
export const TS = JS.replaceAll('(a, b)', '(a: number, b: number): number');
export const ESM = (source: string) => `${source}export { sum, unchecked };`;
export const CJS = `${JS}module.exports = { sum, unchecked };`;
export const ASSERT = "import assert from 'node:assert/strict';\n";
export const manifest = (script: string, more: object = {}) => ({
  'package.json': { scripts: { test: script }, ...more },
});
const judges = (mutants: Found[]) => [
  ...new Set(mutants.filter(({ status }) => status !== 'Ignored').map(({ judgedBy }) => judgedBy)),
];

export async function expectSum(runner: string, mutants: Promise<Found[]>) {
  const found = await mutants;
  expect([verdictOn(found, 'a - b'), verdictOn(found, 'a / b')]).toEqual([
    `Killed by ${runner}`,
    `Survived by ${runner}`,
  ]);
  expect(judges(found)).toEqual([runner]);
}

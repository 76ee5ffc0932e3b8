/** The source of a project of any size: modules of one shape, each with its own constants and its own test file. */

import type { Files } from './files.ts';

export function tariffs(modules: number): Files {
  const files: Files = {};
  for (let index = 0; index < modules; index++) {
    const rate = 10 + index;
    files[`src/tariff-${index}.ts`] = source(rate);
    files[`test/tariff-${index}.test.ts`] = tests(index, rate);
  }
  return files;
}

// Nothing here can loop for ever: waiting for time limits would hide how the cost of the rest grows.
function source(rate: number): string {
  return `export interface Reading {
  units: number;
  night: boolean;
}

const RATE = ${rate};

export function charge({ units, night }: Reading): number {
  if (units < 0) throw new RangeError('negative reading');
  const full = units * RATE;
  return night && units >= 10 ? full / 2 : full;
}

export function bill(readings: Reading[], credit: number): number {
  let total = 0;
  for (const reading of readings) total += charge(reading);
  return Math.max(total - credit, 0);
}

export function band(readings: Reading[]): string {
  const heavy = readings.filter((reading) => reading.units > 100).length;
  if (heavy === 0) return 'low';
  return heavy * 2 > readings.length ? 'high' : 'mixed';
}
`;
}

function tests(index: number, rate: number): string {
  return `import { expect, test } from 'vitest';
import { band, bill, charge } from '../src/tariff-${index}.js';

const day = { units: 4, night: false };
const night = { units: 200, night: true };

test('halves the rate at night', () => {
  expect(charge(day)).toBe(${4 * rate});
  expect(charge(night)).toBe(${100 * rate});
});

test('refuses a negative reading', () => {
  expect(() => charge({ units: -1, night: false })).toThrow(RangeError);
});

test('takes credit off the bill', () => {
  expect(bill([day, night], 5)).toBe(${104 * rate - 5});
  expect(bill([], 5)).toBe(0);
});

test('bands by heavy use', () => {
  expect(band([day])).toBe('low');
  expect(band([day, night, night])).toBe('high');
});
`;
}

/** Runs the long mode of the differential test: `--minutes N` (default 20) from `--seed N` (default 1) on. */

import { parseArgs } from 'node:util';
import { startVitest } from 'vitest/node';

const { minutes, seed } = optionsOf(process.argv.slice(2));
await startVitest('test', [], {
  config: false,
  watch: false,
  include: ['test/differential/long.ts'],
  disableConsoleIntercept: true,
  env: { DIFFERENTIAL_MINUTES: minutes, DIFFERENTIAL_SEED: seed },
});

/** @type {(args: string[]) => { minutes: string, seed: string }} */
function optionsOf(args) {
  const options = { minutes: { type: 'string', default: '20' }, seed: { type: 'string', default: '1' } };
  try {
    const { values } = parseArgs({ args, options });
    const wrong = Object.entries(values).find(([, value]) => !/^\d{1,15}$/.test(value));
    if (wrong) throw new Error(`--${wrong[0]} takes a whole number, and not "${String(wrong[1])}".`);
    return values;
  } catch (error) {
    console.error(`${error.message}\nUsage: npm run test:differential -- --minutes 20 --seed 1`);
    return process.exit(2);
  }
}

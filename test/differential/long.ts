/** The long mode: every mutant of one seed after another. `npm run test:differential` starts it. */

import { expect, test } from 'vitest';
import { compare, isDetected } from './compare.ts';
import { RUNNERS } from './subjects.ts';

const firstSeed = Number(process.env.DIFFERENTIAL_SEED);
const minutes = Number(process.env.DIFFERENTIAL_MINUTES);

test(`the runners agree from seed ${firstSeed} on`, { timeout: 0 }, async (context) => {
  const deadline = Date.now() + minutes * 60_000;
  const total = { programs: 0, mutants: 0, detected: 0, 'judged by the fast runner': 0, disagreements: 0 };
  do {
    const seed = firstSeed + total.programs++;
    const runner = RUNNERS[seed % RUNNERS.length]!;
    const { mutants, disagreements } = await compare(context, seed, runner);
    total.mutants += mutants.length;
    total.detected += mutants.filter(isDetected).length;
    total['judged by the fast runner'] += mutants.filter(({ judgedBy }) => judgedBy !== 'reference').length;
    total.disagreements += disagreements.length;
    console.log([`Seed ${seed}, ${runner}: ${mutants.length} mutants`, ...disagreements].join('\n'));
  } while (Date.now() < deadline);
  console.log(
    Object.entries(total)
      .map(([name, count]) => `${count} ${name}`)
      .join(', '),
  );
  expect(total.disagreements).toBe(0);
});

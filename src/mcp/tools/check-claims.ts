/** The tool `check_claims`. */

import { z } from 'zod';
import type { Claim, ClaimsResult } from '../../core/claims.ts';
import { claims, type ClaimsOptions } from '../../jobs/claims.ts';
import { plural } from '../../reports/words.ts';
import { offset, place, resultOf, scope, setAside } from '../shapes.ts';
import { RUNS_TESTS, tool } from '../tool.ts';
import { asideOf, notesOf } from './check-tests.ts';
import { askedIn } from './scope.ts';

/** The worst first. */
const LEVELS = ['untested', 'unnoticed', 'unjudged', 'proven'] as const;

const output = resultOf({
  setAside,
  claims: z.array(z.object({ ...place, name: z.string(), level: z.enum(LEVELS), reason: z.string().optional() })),
});
type Claimed = z.output<typeof output>;

export const checkClaims = tool({
  name: 'check_claims',
  title: 'Is each public function tested?',
  description:
    'Call this before you say that a function or an API is tested. For each public function and method in scope, it tells whether no test runs it (untested), tests run it but pass when its body is emptied (unnoticed), or a test fails then (proven). Quicker and coarser than check_tests.',
  input: z.strictObject({ ...scope, offset }),
  output,
  annotations: RUNS_TESTS,
  answer(input, call) {
    const asked = askedIn(input, call);
    return call.run<Claimed>(asked, async ({ warmth, offer, signal, onProgress }) => {
      const onClaims: ClaimsOptions['onClaims'] = (soFar) => offer(async () => claimed(await soFar()));
      const options = { ...asked, signal, onProgress, onClaims };
      return claimed(await warmth.use(call.project, asked, (project, workshop) => claims(project, options, workshop)));
    });
  },
});

function claimed(result: ClaimsResult): Claimed {
  const at = (wanted: string): Claim[] => result.claims.filter(({ level = 'unjudged' }) => level === wanted);
  const figures = LEVELS.filter((level) => at(level).length > 0).map((level) => `${at(level).length} ${level}`);
  const steps = [
    result.setAside.length > 0 && 'First mend the tests in `setAside`.',
    at('untested').length > 0 && 'Write a test for each untested symbol.',
    at('unnoticed').length > 0 && 'For each unnoticed one, assert on what it returns or does.',
    at('unjudged').length > 0 && 'See the `reason` of each unjudged one.',
  ].filter(Boolean);
  const otherwise = result.emptyBecause
    ? 'Call check_claims with the `paths` of the code, or with `all`.'
    : 'Each is proven, by one mutant. Call check_tests for the finer edits.';
  return {
    summary: result.emptyBecause
      ? `Nothing was judged. ${result.emptyBecause}`
      : `In ${result.scope}: ${[plural(result.claims.length, 'public symbol'), ...figures].join(', ')}.`,
    partial: result.stopped !== undefined,
    setAside: asideOf(result.setAside),
    claims: LEVELS.flatMap((level) =>
      at(level).map(({ file, line, name, reason }) => ({ file, line, name, level, reason })),
    ),
    notes: notesOf(result),
    next: steps.length > 0 ? `${steps.join(' ')} Then call check_claims again.` : otherwise,
  };
}

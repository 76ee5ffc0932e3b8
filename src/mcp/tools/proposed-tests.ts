/** The tools `get_tests` and `accept_tests`: the only way from a proposed test into the project. */

import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { review } from '../../jobs/review.ts';
import { plural } from '../../reports/words.ts';
import { type Item, readWaiting } from '../../store/proposals.ts';
import { max_time, offset, project as folder, proposed, resultOf } from '../shapes.ts';
import { LOOKS, tool } from '../tool.ts';

const LONGEST_CODE = 10_000;

export const CONFIRM =
  'No test has been written. Each of `tests` pins what the code does now, which may be the bug. Confirm each value against your task or the spec, not against the code. Call accept_tests with the ids of the right ones as `confirmed`. Where a value is wrong, fix the code and `drop` that test.';

// Not `all`, as the command line takes: each is confirmed by itself.
const ids = z.array(z.string().regex(/^[\da-f]{8}(?:-\d+)?$/, 'Name each test by its id.')).max(200);

export const getTests = tool({
  name: 'get_tests',
  title: 'Read the proposed tests',
  description:
    'Lists the tests and findings of harden and hunt that wait for a decision. With ids, it gives their code too.',
  input: z.strictObject({ project: folder, ids: ids.optional().describe('Give the code of these.'), offset }),
  output: resultOf({
    tests: z.array(proposed.extend({ failure: z.string().optional(), code: z.string().optional() })),
  }),
  annotations: LOOKS,
  async answer({ ids: asked = [] }, { project }) {
    refuseUnknown(project, asked);
    const { waiting } = await review(project, { kind: 'list', ids: asked });
    const long = asked.length > 0 ? waiting.filter(({ text }) => text.length > LONGEST_CODE) : [];
    const steps = [
      waiting.some(({ kind }) => kind !== 'finding') && CONFIRM,
      waiting.some(({ kind }) => kind === 'finding') &&
        'A finding fails now. Fix the code, and then accept_tests keeps it as a test; or `drop` it if it misreads the spec.',
    ];
    return {
      summary: `${plural(waiting.length, 'proposed test')}.`,
      partial: false,
      tests: waiting.map((item) => ({
        ...shown(item),
        failure: item.failure,
        code: asked.length > 0 ? item.text.slice(0, LONGEST_CODE) : undefined,
      })),
      cut: long.slice(0, 5).map(({ id }) => `The code of ${id} is cut. \`testbite review ${id}\` shows it whole.`),
      next: steps.filter(Boolean).join(' ') || 'Nothing waits. harden and hunt propose tests.',
    };
  },
});

const decided = resultOf({
  tests: z.array(
    z.object({
      id: z.string(),
      file: z.string(),
      name: z.string(),
      outcome: z.enum(['written', 'written-as-expected-failure', 'dropped', 'refused']),
      reason: z.string().optional(),
    }),
  ),
});

export const acceptTests = tool({
  name: 'accept_tests',
  title: 'Write confirmed tests into the project',
  description:
    'Adds tests that harden or hunt proposed to the test files. Name only those whose expected values you have confirmed against your task or the spec, since what the code gives now may be the bug. A test whose code has changed since is proved again first. A finding is written as a plain test once the code is fixed, and else as an expected failure.',
  input: z.strictObject({
    project: folder,
    confirmed: ids.optional().describe('The ids of the tests whose values you have confirmed.'),
    drop: ids.optional().describe('The ids of those to forget.'),
    max_time,
  }),
  output: decided,
  // What is dropped is gone.
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  more: 'get_tests lists those that still wait.',
  answer({ confirmed = [], drop = [] }, { project, bounds, run }) {
    const both = confirmed.find((id) => drop.includes(id));
    if (both) throw usageError(`${both} is both confirmed and dropped.`, 'Name it once.');
    if (confirmed.length + drop.length === 0)
      throw usageError('No test is named.', 'Give `confirmed` or `drop` the ids that get_tests lists.');
    return run<z.output<typeof decided>>(undefined, async ({ signal, onProgress }) => {
      refuseUnknown(project, [...confirmed, ...drop]);
      for (const { id, file } of readWaiting(project).items)
        if (confirmed.includes(id)) bounds.inside(project, `${project.root}/${file}`);
      const { deeds, notes } = await review(
        project,
        { kind: 'decide', accept: confirmed, drop },
        { signal, onProgress },
      );
      const tests = deeds.map(({ item: { id, file, name, kind }, action, isFixed, reason, remedy }) => {
        if (action === 'dropped') return { id, file, name, outcome: action };
        if (action !== 'accepted')
          return { id, file, name, outcome: 'refused' as const, reason: [reason, remedy].filter(Boolean).join('\n') };
        const outcome = kind === 'finding' && !isFixed ? 'written-as-expected-failure' : 'written';
        return { id, file, name, outcome } as const;
      });
      const count = (word: string): number => tests.filter(({ outcome }) => outcome.startsWith(word)).length;
      return {
        summary: `${count('written')} written, ${count('dropped')} dropped, ${count('refused')} refused.`,
        partial: false,
        tests: tests.toSorted((a, b) => Number(b.outcome === 'refused') - Number(a.outcome === 'refused')),
        notes,
        next: `${count('refused') > 0 ? 'See the `reason` of each refused test, which still waits. ' : ''}Call check_tests to see what is left.`,
      };
    });
  },
});

/** Those of a job's proposals that wait. Their files are named from the folder of the call. */
export async function waitingAmong(
  project: Project,
  proposals: { file: string; name: string }[],
): Promise<z.output<typeof proposed>[]> {
  if (proposals.length === 0) return [];
  const { waiting } = await review(project, { kind: 'list', ids: [] });
  return waiting
    .filter((item) => proposals.some(({ file, name }) => item.file === file && item.name === name))
    .map(shown);
}

function shown({ id, kind, file, name, sentence }: Item): z.output<typeof proposed> {
  return { id, kind, file, name, asserts: sentence };
}

function refuseUnknown(project: Project, asked: string[]): void {
  const { items } = readWaiting(project);
  const unknown = asked.find((one) => !items.some(({ id }) => id === one));
  if (unknown)
    throw usageError(`No test that waits has the id ${unknown}, so nothing was done.`, 'get_tests lists the ids.');
}

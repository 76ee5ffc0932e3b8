/** What the engine says of tests that use a port, a server or a file outside their copy. */

import type { Mutant, Verdict } from '../core/mutant.ts';
import { isUnsure, type Run } from '../core/run.ts';
import type { Suite, Suites } from '../core/runner.ts';
import { LineIndex } from '../core/source.ts';
import type { Spoilage } from './controls.ts';
import { describeTest } from './refusals.ts';
import type { Baseline } from './survey.ts';
import type { Targets } from './target.ts';

const MOST_NAMED = 5;
const MOST_QUOTED = 60;

/** The same tests, on the user's word that what they use outside is each worker's own, and starts clean. */
export function asIsolated(suites: Suites): Suites {
  const { reference, fast } = suites;
  return { ...suites, reference: isolate(reference), fast: isUnsure(fast) ? fast : isolate(fast) };
}

function isolate(suite: Suite): Suite {
  const vouchedFor = (run: Run): Run => ({
    ...run,
    contact: run.contact === 'shared' ? 'outside' : run.contact,
    setupIsShared: false,
  });
  return {
    ...suite,
    async open(seat, signal) {
      const worker = await suite.open(seat, signal);
      if (isUnsure(worker)) return worker;
      return {
        groups: worker.groups,
        run: (plan, stop) => worker.run(plan, stop).then((run) => (isUnsure(run) ? run : vouchedFor(run))),
        close: () => worker.close(),
      };
    },
  };
}

export function sharingNotes(baselines: Baseline[]): string[] {
  const sharing = baselines.filter(({ stateful }) => stateful);
  if (sharing.length === 0) return [];
  const isByFile = sharing.every(({ group }) => group.files.length === 1);
  const files = [...new Set(sharing.flatMap(({ group }) => group.files))];
  const which = isByFile ? `The tests in ${listed(files, ', ')}` : 'The tests';
  return [
    `${which} use a fixed port, a server or a file outside the project, so they run one at a time and uncached. If each worker has its own, set "isolated" in the config.`,
  ];
}

/** For a mutant whose tests were halted: by this spoilage, or else by a test that varies. */
export function verdictAfter(spoiled: Spoilage | undefined, mutant: Mutant): Verdict {
  if (!spoiled) return { status: 'Pending', reason: 'a test that reaches it passes only some of the time' };
  return spoiled.suspects.length === 1 && spoiled.suspects[0] === mutant
    ? { status: 'RuntimeError', reason: 'it spoiled state outside the project, and the tests now fail without it' }
    : { status: 'Pending', reason: 'its tests use state outside the project, which was spoiled' };
}

export function spoilageNote({ suspects, tests }: Spoilage, targets: Targets, isMended: boolean): string {
  const named = suspects.toReversed().map((mutant) => describeMutant(mutant, targets));
  const who = named.length > 1 ? `One of these ${named.length} mutants` : named[0] ? 'This mutant' : 'Something';
  const test = describeTest(tests[0]!) || 'the test command';
  const effect = isMended
    ? `so that ${test} failed once with no mutant`
    : `so that ${test} now fails with no mutant. Restore that state, such as a database, and have the tests start it clean`;
  const list = named.length > 0 ? `\n  ${listed(named, '\n  ')}` : '';
  return `${who} spoiled state outside the project, ${effect}.${list}`;
}

function describeMutant({ id, file, span, replacement }: Mutant, targets: Targets): string {
  const { text } = targets.get(file)!.source;
  const { line, column } = new LineIndex(text).position(span.start);
  return `${file}:${line}:${column} (${id}): ${quoted(text.slice(span.start, span.end))} → ${quoted(replacement)}`;
}

function quoted(code: string): string {
  const line = code.replaceAll(/\s+/g, ' ');
  return `\`${line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED)}…` : line}\``;
}

function listed(items: string[], separator: string): string {
  const more = items.length > MOST_NAMED ? [`and ${items.length - MOST_NAMED} more`] : [];
  return [...items.slice(0, MOST_NAMED), ...more].join(separator);
}

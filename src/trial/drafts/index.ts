/** Reads test files, a model's or the project's, as drafts. */

import { UserError } from '../../core/errors.ts';
import { abridged } from '../../core/one-line.ts';
import type { Span } from '../../core/source.ts';
import { owns as isPython } from '../../languages/python/files.ts';
import { namesApart, obstacleTo } from './clashes.ts';
import type { AnswerPlacing, Draft, Placing, Unreadable } from './draft.ts';
import { draftOf, secrecyOf } from './drafting.ts';
import { blockIn } from './extraction.ts';
import { merged } from './joining.ts';
import { namesIn, renamings, testsIn } from './names.ts';
import { withoutLines } from './pruning.ts';
import { changed, type Dialect, type Read, withLineEndsOf } from './reading.ts';

type Reader = (text: string) => Promise<Read | Unreadable>;

const BOM = /^\uFEFF/;
/** Bounds the parses of a cut-off answer whose start is faulty too. */
const MOST_STUMPS = 40;

/** The test file in a model's answer, with its properties seeded and its tests' names made unique. */
export async function draftOfAnswer(answer: string, placing: AnswerPlacing): Promise<Draft | Unreadable> {
  const { file, isCutOff, sample, existing = '' } = placing;
  const dialect = await dialectOf(file);
  const read = readerOf(placing, dialect);
  const parses = async (text: string): Promise<boolean> => !('fault' in (await read(text)));
  const block = await blockIn(answer.replace(BOM, '').replaceAll(/\r\n?/g, '\n'), dialect, parses);
  if (!block) {
    const what = answer.trim() === '' ? 'is empty' : isCutOff ? 'was cut off before any code' : 'holds no code';
    return { fault: `the answer ${what}` };
  }

  const code = trimmed(block.code);
  const isStump = isCutOff && !block.isClosed;
  const first = await read(isStump ? await wholePartOf(code, dialect, parses) : code);
  if (isStump && ('fault' in first || testsIn(first).length === 0))
    return { fault: 'the answer was cut off before it held a whole test', code };
  if ('fault' in first) return first;
  if (testsIn(first).length === 0) return noTestIn(code, dialect);

  const old = await read(existing);
  const taken = 'fault' in old ? [] : namesIn(old);
  const telling = tellingComments(first, file);
  const mended = await afterSteps(first, read, [
    ({ text }) => changed(text, withoutLines(text, telling)),
    ({ text, mends }) => changed(text, mends),
    (now) => changed(now.text, renamings(now, taken, dialect)),
  ]);
  if ('fault' in mended) return mended;
  return draftOf(mended, file, dialect, (pruned) => withLineEndsOf(sample, trimmed(pruned)));
}

/** A file as it is. With all its tests, `textWith` gives the same text. */
export async function draftOfFile(text: string, placing: Placing): Promise<Draft | Unreadable> {
  const dialect = await dialectOf(placing.file);
  const reading = await readerOf(placing, dialect)(text);
  if ('fault' in reading) return reading;
  if (testsIn(reading).length === 0) return noTestIn(text, dialect);
  const draft = draftOf(reading, placing.file, dialect);
  return { ...draft, textWith: async (tests) => bomOf(text) + (await draft.textWith(tests)) };
}

/** A file with the tests of another added, and what they need. Nothing that it held changes, or runs differently. */
export async function joined(existing: string, addition: string, placing: Placing): Promise<string | Unreadable> {
  const dialect = await dialectOf(placing.file);
  const read = readerOf(placing, dialect);
  const refusal = (fault: string): Unreadable => ({ fault, code: addition });
  const old = await read(existing);
  if ('fault' in old) return refusal(old.fault.replace(/^it/, 'that file'));
  const first = await read(addition.replaceAll('\r\n', '\n'));
  if ('fault' in first) return first;
  if (testsIn(first).length === 0) return noTestIn(addition, dialect);

  const added = await afterSteps(first, read, [
    ({ text }) => dialect.scoped?.({ file: placing.file, text }) ?? text,
    (now) => changed(now.text, renamings(now, namesIn(old), dialect)),
    (now) => changed(now.text, namesApart(old, now)),
  ]);
  if ('fault' in added) return refusal('its hooks and names cannot be kept apart from the tests that are there');
  const obstacle = obstacleTo(old, added);
  if (obstacle !== undefined) return refusal(obstacle);
  const whole = await read(merged(old, added, dialect.gap));
  return 'fault' in whole ? refusal(whole.fault.replace(/^it/, 'the result')) : bomOf(existing) + whole.text;
}

async function dialectOf(file: string): Promise<Dialect> {
  return isPython(file) ? (await import('./python.ts')).python : (await import('./javascript/index.ts')).javascript;
}

function readerOf({ file, interpreter, subject }: Placing, dialect: Dialect): Reader {
  return async (given) => {
    const text = given.replace(BOM, '');
    try {
      return { ...(await dialect.read({ file, interpreter, text }, subject)), text };
    } catch (error) {
      // An interpreter that does not start is no fault of the text's.
      const cause = error instanceof UserError ? error.problem.cause.slice(file.length) : '';
      const [, line, message] = /^(?::(\d+))?(?::\d+)? (does not parse[^]*)/.exec(cause) ?? [];
      if (message === undefined) throw error;
      const shown = abridged(text.split('\n')[Number(line) - 1] ?? '');
      const place = line === undefined ? '' : ` (line ${line}${shown && `: ${shown}`})`;
      return { fault: `it ${message}${place}`, code: text };
    }
  };
}

/** Each step gives a new text from a reading of the one before. */
async function afterSteps(first: Read, read: Reader, steps: ((now: Read) => string)[]): Promise<Read | Unreadable> {
  let now = first;
  for (const step of steps) {
    const text = step(now);
    const next = text === now.text ? now : await read(text);
    if ('fault' in next) return next;
    now = next;
  }
  return now;
}

function noTestIn(code: string, { testForm }: Dialect): Unreadable {
  return { fault: `it holds no test: ${testForm}`, code };
}

async function wholePartOf(
  code: string,
  dialect: Dialect,
  parses: (text: string) => Promise<boolean>,
): Promise<string> {
  for (const stump of dialect.stumpsOf(code).slice(0, MOST_STUMPS)) if (await parses(stump)) return stump;
  return '';
}

/** Those that hold a secret or a mask. No test is lost for what a comment says. */
function tellingComments({ text, comments }: Read, file: string): Span[] {
  if (secrecyOf(text, file) === undefined) return [];
  return comments.filter(({ start, end }) => secrecyOf(text.slice(start, end), file) !== undefined);
}

function bomOf(text: string): string {
  return BOM.exec(text)?.[0] ?? '';
}

function trimmed(code: string): string {
  return `${code.replace(/^\s*\n/, '').trimEnd()}\n`;
}

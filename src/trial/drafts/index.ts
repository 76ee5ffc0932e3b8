/** Reads test files, a model's or the project's, as drafts. */

import { UserError } from '../../core/errors.ts';
import { abridged } from '../../core/one-line.ts';
import type { Source, Span } from '../../core/source.ts';
import { owns as isPython } from '../../languages/python/files.ts';
import type { AnswerPlacing, Draft, Placing, Unreadable } from './draft.ts';
import { draftOf, secrecyOf } from './drafting.ts';
import { blockIn } from './extraction.ts';
import { renamings, testsIn } from './names.ts';
import { withoutLines } from './pruning.ts';
import { changed, type Dialect, type Reading, type Subject } from './reading.ts';

const BOM = /^\uFEFF/;
/** Bounds the parses of a cut-off answer whose start is faulty too. */
const MOST_STUMPS = 40;

/** The test file in a model's answer, with its properties seeded and its tests' names made unique. */
export async function draftOfAnswer(answer: string, placing: AnswerPlacing): Promise<Draft | Unreadable> {
  const { file, isCutOff, sample, subject, taken = [] } = placing;
  const dialect = await dialectOf(file);
  const read = (text: string): Promise<Reading | Unreadable> => readingOf(sourceOf(text, placing), dialect, subject);
  const parses = async (text: string): Promise<boolean> => !('fault' in (await read(text)));
  const block = await blockIn(answer.replace(BOM, '').replaceAll(/\r\n?/g, '\n'), dialect, parses);
  if (!block) {
    const what = answer.trim() === '' ? 'is empty' : isCutOff ? 'was cut off before any code' : 'holds no code';
    return { fault: `the answer ${what}` };
  }

  const code = trimmed(block.code);
  const isStump = isCutOff && !block.isClosed;
  let text = isStump ? await wholePartOf(code, dialect, parses) : code;
  let reading = await read(text);
  if (isStump && ('fault' in reading || testsIn(reading).length === 0))
    return { fault: 'the answer was cut off before it held a whole test', code };
  if ('fault' in reading) return reading;
  if (testsIn(reading).length === 0) return { fault: `it holds no test: ${dialect.testForm}`, code };

  const telling = await tellingComments(text, reading.comments, file);
  const steps = [
    (): string => changed(text, withoutLines(text, telling)),
    (now: Reading): string => changed(text, now.mends),
    (now: Reading): string => changed(text, renamings(now, taken, dialect)),
  ];
  for (const step of steps) {
    const next = step(reading);
    if (next !== text) reading = await read((text = next));
    if ('fault' in reading) return { ...reading, code };
  }
  return draftOf({ file, text }, reading, dialect, (pruned) => withLineEndsOf(sample, trimmed(pruned)));
}

/** A file as it is. With all its tests, `textWith` gives the same text. */
export async function draftOfFile(text: string, placing: Placing): Promise<Draft | Unreadable> {
  const dialect = await dialectOf(placing.file);
  const source = sourceOf(text, placing);
  const reading = await readingOf(source, dialect, placing.subject);
  if ('fault' in reading) return reading;
  if (testsIn(reading).length === 0) return { fault: `it holds no test: ${dialect.testForm}`, code: text };
  const draft = await draftOf(source, reading, dialect);
  return { ...draft, textWith: async (tests) => bomOf(text) + (await draft.textWith(tests)) };
}

/** A file with the tests of another added, and what they need. Nothing that it held changes, or runs differently. */
export function joined(_existing: string, _addition: string, _placing: Placing): Promise<string | Unreadable> {
  throw new Error('not built');
}

async function dialectOf(file: string): Promise<Dialect> {
  return isPython(file) ? (await import('./python.ts')).python : (await import('./javascript/index.ts')).javascript;
}

async function readingOf(source: Source, dialect: Dialect, subject?: Subject): Promise<Reading | Unreadable> {
  try {
    return await dialect.read(source, subject);
  } catch (error) {
    // An interpreter that does not start is no fault of the text's.
    const cause = error instanceof UserError ? error.problem.cause.slice(source.file.length) : '';
    const [, line, message] = /^(?::(\d+))?(?::\d+)? (does not parse[^]*)/.exec(cause) ?? [];
    if (message === undefined) throw error;
    const shown = abridged(source.text.split('\n')[Number(line) - 1] ?? '');
    const place = line === undefined ? '' : ` (line ${line}${shown && `: ${shown}`})`;
    return { fault: `it ${message}${place}`, code: source.text };
  }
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
async function tellingComments(text: string, comments: Span[], file: string): Promise<Span[]> {
  if ((await secrecyOf(text, file)) === undefined) return [];
  const found = await Promise.all(comments.map(({ start, end }) => secrecyOf(text.slice(start, end), file)));
  return comments.filter((_, at) => found[at] !== undefined);
}

function sourceOf(text: string, { file, interpreter }: Placing): Source {
  return { file, interpreter, text: text.replace(BOM, '') };
}

function bomOf(text: string): string {
  return BOM.exec(text)?.[0] ?? '';
}

function trimmed(code: string): string {
  return `${code.replace(/^\s*\n/, '').trimEnd()}\n`;
}

function withLineEndsOf(sample: string, text: string): string {
  return text.replaceAll(/\r?\n/g, sample.includes('\r\n') ? '\r\n' : '\n');
}

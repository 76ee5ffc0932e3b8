/** Words a failure for a reason. Reasons go into prompts, so they are the same from one run to the next. */

import { stripVTControlCharacters } from 'node:util';
import type { Failure } from '../core/run.ts';
import { placeIn, type TestFile } from './blame.ts';

const MOST_LINES = 8;
const LONGEST = 500;
const LONGEST_CODE = 160;

/** What property testers say of their own search, and what diffs and summaries say of nothing. */
const NOISE =
  /^(?:\{ seed: |Shrunk \d+ time|Hint: |Stack trace: |You can reproduce |Explanation:|These lines were always|Node\.js v\d|[-+] (?:Expected|Received)\b|\+ actual - expected|\+ expected - actual|Use -v to get|Ignored nodes: |\+ +(?:where|and) <)/;
/** It lists the runner's own files, wherever they are installed. */
const REQUIRE_STACK = /\s*Require stack:(?:\s+- .*)*/g;
const COUNTEREXAMPLE = /^(?:Counterexample: .*|(?:Falsifying|Failing) (?:explicit )?(?:example|test case): [^]*?\)$)/m;
const PASSING: [RegExp, string][] = [
  [/ after \d+ tests\b/g, ''],
  // Packages may be installed outside the project.
  [/(?<![\w.~$/:-])\/(?:[^\s'"`():]+\/)?(?=(?:node_modules|site-packages|lib\/python[\d.]+)\/)/g, '…/'],
  [/\b0x[\da-f]{6,}\b/gi, '0x…'],
  [/\b(id=')\d{6,}'/g, "$1…'"],
  [/(\$TMPDIR|(?<![\w.])\/tmp)\/[^\s'"`:)]+/g, '$1/…'],
  [/(\blocalhost|\b127\.0\.0\.1|\b0\.0\.0\.0|\[?::1?\]?)(:|', )\d{5}\b/g, '$1$2…'],
  [/\b(pid|port)([ =:]+)\d+/gi, '$1$2…'],
  [/\(node:\d+\)/g, '(node)'],
  [/\b(in|took|after|duration(?:_ms)?:?|Time:) +[\d.]+ ?(?:ms|s|seconds)\b/gi, '$1 …'],
  [/ \([\d.]+ ?m?s\)/g, ''],
  [/\?(?:t|v|testbite\w*)=\w+/g, ''],
];

export function describe(failure: Failure, test: TestFile): string {
  const { thrown, message, title } = failure;
  const brief = title !== undefined && message.startsWith(`${title}: `) ? message.slice(title.length + 2) : message;
  const text = stripVTControlCharacters(thrown?.text || brief);
  const example = COUNTEREXAMPLE.exec(text)?.[0];
  const said = inOneLine(example === undefined ? text : text.replace(example, ''));
  const place = placeIn(failure, test);
  const origin = thrown?.frames.find(({ isInstalled }) => !isInstalled)?.file;
  const details = [
    example && inOneLine(example),
    origin !== undefined && origin !== test.file && `thrown in ${origin}`,
    place && `at \`${cut(place.code, LONGEST_CODE)}\``,
  ];
  return [said, ...details].filter(Boolean).join('; ');
}

export function inOneLine(text: string): string {
  const lines = stripVTControlCharacters(text)
    .replaceAll(REQUIRE_STACK, '')
    .split(/\s*\n\s*/);
  const telling = lines.map((line) => line.trim()).filter((line) => line !== '' && !NOISE.test(line));
  const joined = telling.slice(0, MOST_LINES).join(' ');
  const steady = PASSING.reduce((left, [pattern, mask]) => left.replaceAll(pattern, mask), joined);
  return cut(steady, LONGEST);
}

/** The start of a secret is masked only before an ellipsis. */
function cut(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/** What two runs both said: the words that differ, such as a time or a random name, are left out. */
export function commonTo(one: string, other: string): string {
  const [words, others] = [one, other].map((text) => text.split(/([\w.+-]+)/)) as [string[], string[]];
  if (words.length === others.length) return words.map((word, at) => (word === others[at] ? word : '…')).join('');
  const first = words.findIndex((word, at) => word !== others[at]);
  const last = words.findLastIndex((word, at) => word !== others[at - words.length + others.length]);
  return first === -1 ? one : `${words.slice(0, first).join('')}…${words.slice(Math.max(first, last) + 1).join('')}`;
}

/** Tells which of its requests a test failed on. It is the last, unless what failed points to another. */

import type { Traffic } from '../../../apps/app.ts';
import { literally } from '../../../core/pattern.ts';
import type { Failure } from '../../../core/run.ts';
import type { TestFile } from '../../../trial/blame.ts';
import { symptomOf } from '../../triage/symptom.ts';
import { valuesOf } from '../../triage/values.ts';

const WEIGHTS = { status: 16, value: 8, method: 4, path: 2, identity: 2, cleanUp: -3 } as const;
const STATUS = /(?<![\w.-])[1-5]\d\d(?![\w-]|\.\d)/g;
const METHOD = /(?:['"`.]|\b(?=\w+\())(get|head|post|put|patch|delete|options)(?:['"`]|\()/gi;
const CLEANS_UP =
  /\bfinally\b|\b(?:after|afterEach|afterAll|onTestFinished|addCleanup|addfinalizer|tearDown)\(|\byield\b/;

export interface Culprit {
  /** Its place in the traffic. */
  at: number;
  /** Whether it was its status that the test would not accept. */
  isOnStatus: boolean;
}

/** `traffic` is not empty, and `senders` has the identity behind each of its requests. */
export function culpritOf(
  traffic: Traffic[],
  failure: Failure | undefined,
  test: TestFile,
  senders: (string | undefined)[],
): Culprit {
  const unanswered = traffic.findIndex(({ response }) => !response);
  if (!failure) return { at: unanswered === -1 ? traffic.length - 1 : unanswered, isOnStatus: false };

  const symptom = symptomOf(failure, test);
  const values = valuesOf(failure, symptom);
  const statuses = statusesSeen(failure, values?.actual, symptom.place?.code ?? '');
  const words = wordsOf(failure.thrown?.compared?.actual ?? values?.actual ?? '');
  const source = sourceOf(failure, test);
  const methods = [...source.matchAll(METHOD)].map(([, method]) => method!.toUpperCase());
  const paths = [...source.matchAll(/(?<!\/)\/[A-Za-z][\w.-]*/g)].map(([path]) => path);
  const isNamed = (name?: string): boolean => !!name && new RegExp(`(?<![a-z])${literally(name)}`, 'i').test(source);
  const lastOfTest = CLEANS_UP.test(test.text) ? traffic.findLastIndex(({ method }) => method !== 'DELETE') : Infinity;

  const scores = traffic.map(({ method, path, response }, at) => {
    const hasStatus = statuses.includes(response?.status ?? 0);
    return (
      WEIGHTS.status * Number(hasStatus) +
      WEIGHTS.value * (statuses.length > 0 ? 0 : shareOf(words, `${response?.headers.join()} ${response?.body}`)) +
      WEIGHTS.method * Number(methods.includes(method)) +
      WEIGHTS.path * shareOf(paths, path) +
      WEIGHTS.identity * Number(isNamed(senders[at])) +
      WEIGHTS.cleanUp * Number(at > lastOfTest)
    );
  });
  const best = scores.lastIndexOf(scores.reduce((a, b) => Math.max(a, b)));
  const isOnStatus = statuses.includes(traffic[best]!.response?.status ?? 0);
  return { at: unanswered === -1 || isOnStatus ? best : unanswered, isOnStatus };
}

/** The statuses that the failure names, less those that the test had hoped for. */
function statusesSeen({ thrown, message }: Failure, actual: string | undefined, code: string): number[] {
  const numbersIn = (text: string): number[] => (text.match(STATUS) ?? []).map(Number);
  if (actual !== undefined && /^[1-5]\d\d$/.test(actual)) return [Number(actual)];
  if (!/status|\bcode\b|\.ok\b/i.test(code)) return [];
  const hoped = numbersIn(code);
  return numbersIn((thrown?.text || message).split('\n')[0]!).filter((status) => !hoped.includes(status));
}

/** The line of the test that failed, with the lines that gave its variables their values. */
function sourceOf({ thrown }: Failure, { file, text }: TestFile): string {
  const frames = thrown?.frames.filter((frame) => frame.file === file && !frame.isInstalled) ?? [];
  const lines = text.split(/\r?\n/);
  let at = (frames.at(-1)?.line ?? 0) - 1;
  let line = lines[at] ?? '';
  // Those of an earlier request would mislead, so the walk ends at the first line that sends one.
  for (let step = 0; step < 3 && line.search(METHOD) === -1 && !/\bawait\b|['"`]\//.test(line); step++) {
    const names = line.replaceAll(/'[^']*'|"[^"]*"/g, '').match(/(?<![\w.$])[A-Za-z_]\w*(?![\w(])/g) ?? [];
    const above = lines.slice(0, Math.max(at, 0));
    const sources = names.map((name) => above.findLastIndex((one) => isGiven(name, one)));
    at = sources.find((found) => found !== -1) ?? -1;
    line = lines[at] ?? '';
  }
  return line;
}

function isGiven(name: string, line: string): boolean {
  const [, targets] = /^\s+(?:(?:const|let|var) )?([\w\s,{}[\]:]+?)\s*=(?![=>])/.exec(line) ?? [];
  return targets?.split(/\W+/).includes(name) === true;
}

function wordsOf(value: string): string[] {
  const words = value.match(/[\p{L}\p{N}][\p{L}\p{N}_.@-]*/gu) ?? [];
  return words.filter((word) => !/^(?:true|false|null|none|undefined|\d)$/i.test(word)).slice(0, 200);
}

function shareOf(parts: string[], text: string): number {
  return parts.length === 0 ? 0 : parts.filter((part) => text.includes(part)).length / parts.length;
}

/** Reads what was thrown, and where, from a stack trace of Node.js or Python, in the forms that runners print. */

import { relative, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { isWithin } from '../core/paths.ts';
import type { Compared, Frame, Thrown } from '../core/run.ts';
import type { Copy } from '../core/runner.ts';
import { linesOf, withoutCopyPaths } from './output.ts';

const LONGEST_TEXT = 1500;
const LONGEST_LINE = 1000;
const INSTALLED = /(?:^|\/)(?:node_modules|(?:site|dist)-packages)\/|^(?:node:|<)/;

/** V8's own, Vitest's, and TAP's, which has no word in front. */
const NODE_FRAME =
  /^\s+(?:(?:at|❯) (?:.*? \(|(?:async |(?:new )?[\w$.<>]+ (?=\S+$))?)|\S.*? \(|(?=\/|file:))(file:\/\/)?((?:node:)?[^:?]+)(?:\?\S*)?:(\d+):\d+\)?(?: \{)?$/;
/** Python's own, and pytest's. */
const PYTHON_FRAME = /^\s*File "(.+)", line (\d+)|^(\S.*\.py):(\d+):(?: in \S+| [\w.]*)?$/;
const HEADING =
  /^\s*(?:Uncaught |Exception during run: |Got (?:error: )?)?((?:\w+\.)*\w*(?:Error|Exception))\b(?: \[\w+\])?(?::|$)/;
/** As Node.js, Vitest, Jest and fast-check 3 bring in the error that another wraps. */
const CAUSE = /^\s*(?:\[cause\]: |Caused by: |Cause:$|(?=Got (?:error: |\w*Error\b)))/m;
const PYTHON_CHAIN = /^(?:Traceback \(most recent call last\):|(?:During handling of the|The) above exception.*)$/m;
/** A quoted line of source, or a mark below one. */
const EXCERPT = /^\s*(?:>? *\d* ?\||⎯|\^+$)/;

const EXAMPLE =
  /^Counterexample: .*|^(?:Falsifying|Failing) (?:explicit )?(?:example|test case): (?:\w+\(\n[^]*?^\)|.*)(?:\nDraw \d.*)*/m;

type Where = Pick<Copy, 'root' | 'tmp'>;

/** Paths that are not absolute start from `dir`, which starts from the project's root. */
export function thrownIn(trace: string, copy: Where, dir: string, compared?: Compared): Thrown {
  const lines = linesOf(trace).map((line) => line.slice(0, LONGEST_LINE));
  const isPython = lines.some((line) => PYTHON_FRAME.test(line.replace(/^ *\|/, '')) || line.startsWith('E   '));
  const { error, text, frames } = (isPython ? inPython : inNode)(lines);
  const placed = ({ file, line }: Frame): Frame => {
    const path = resolve(copy.root, dir, file);
    const isInstalled = INSTALLED.test(file) || !isWithin(path, copy.root);
    return isInstalled ? { file, line, isInstalled } : { file: relative(copy.root, path), line };
  };
  const told = withoutCopyPaths(text, copy).trim();
  const example = EXAMPLE.exec(told)?.[0].slice(0, LONGEST_TEXT);
  const values = compared && {
    ...compared,
    actual: withoutCopyPaths(compared.actual, copy),
    expected: withoutCopyPaths(compared.expected, copy),
  };
  return {
    error,
    text: told.slice(0, LONGEST_TEXT),
    frames: frames.map(placed),
    ...(values && { compared: values }),
    ...(example && { example }),
  };
}

function inNode(lines: string[]): Thrown {
  const chain = lines.join('\n').split(CAUSE).map(oneInNode);
  return {
    error: chain.at(-1)!.error,
    text: chain.map(({ text }) => text).join('\n'),
    frames: chain.toReversed().flatMap(({ frames }) => frames),
  };
}

function oneInNode(trace: string): Thrown {
  const lines = trace.split('\n');
  const found = lines.map((line) => NODE_FRAME.exec(line));
  const above = lines.slice(0, found.some(Boolean) ? found.findIndex(Boolean) : undefined);
  const start = Math.max(
    0,
    above.findIndex((line) => HEADING.test(line)),
  );
  const told = above.slice(start).filter((line) => !EXCERPT.test(line) && !/^\s+at |\(<anonymous>\)$/.test(line));
  const frames = found.flatMap((frame) =>
    frame ? { file: frame[1] ? unescape(frame[2]!) : frame[2]!, line: Number(frame[3]) } : [],
  );
  return { error: HEADING.exec(above[start] ?? '')?.[1], text: told.join('\n').trim(), frames };
}

/** Of a chain or a group, only the last counts. */
function inPython(all: string[]): Thrown {
  const ungrouped = all.map((line) => line.replace(/^ +\| ?/, '')).join('\n');
  const lines = ungrouped.split(PYTHON_CHAIN).at(-1)!.split('\n');
  const found = lines.map((line) => PYTHON_FRAME.exec(line));
  const marked = lines.filter((line) => /^E(?: {3}|$)/.test(line)).map((line) => line.slice(1).trim());
  const below = lines.slice(found.findLastIndex(Boolean) + 1);
  const plain = below.slice(below.findIndex((line) => /^\S/.test(line)));
  const end = plain.findIndex((line) => /^(?:[-=]{20}| +\+-)/.test(line));
  const told = marked.length > 0 ? marked : plain.slice(0, end === -1 ? undefined : end);
  // A syntax error quotes its line first.
  const text = told.slice(told[0]?.startsWith('File "') ? told.findLastIndex((line) => HEADING.test(line)) : 0);
  const error = text[0]?.startsWith('assert ') ? 'AssertionError' : /^(?:\w+\.)*(\w+)(?::|$)/.exec(text[0] ?? '')?.[1];
  const frames = found.flatMap((frame) =>
    frame ? { file: frame[1] ?? frame[3]!, line: Number(frame[2] ?? frame[4]) } : [],
  );
  return { error, text: text.join('\n'), frames: frames.toReversed() };
}

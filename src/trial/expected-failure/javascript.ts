/** Marks a JavaScript test with Vitest's `fails`, Jest's `failing` or Playwright's `fail`. Other runners get a wrapper. */

import type { Source } from '../../core/source.ts';
import { isTypeScript } from '../../languages/javascript/files.ts';
import { callbackOf } from '../../languages/javascript/placebos/declared.ts';
import { contains, isString, unwrapped } from '../../languages/javascript/syntax/nodes.ts';
import { descendants, type Node, type NodeOf, parseSource } from '../../languages/javascript/syntax/parser.ts';
import type { Unreadable } from '../drafts/draft.ts';
import { type Change, insertion, lineStart, marginAt } from '../drafts/reading.ts';
import { noteOn } from './words.ts';

const MODIFIERS: Partial<Record<string, string>> = { vitest: 'fails', jest: 'failing', playwright: 'fail' };
const WRAPPER = 'expectedFailure';

export function mark(source: Source, name: string, runner?: string): Change[] | Unreadable {
  const { text } = source;
  const { program } = parseSource(source);
  const test = descendants(program).findLast((node) => declares(node, name, text));
  if (!test) return { fault: `it has no test called "${name}"` };
  const margin = marginAt(text, test.start);
  const note = (sign: string): Change => {
    const lines = noteOn(`\`${sign}\``).map((line) => `${margin}// ${line}\n`);
    return insertion(lineStart(text, test.start), lines.join(''));
  };

  const modifier = MODIFIERS[runner ?? ''];
  if (modifier) {
    // Jest takes `concurrent` only before it, and both take `each` only after it.
    const [head] = /^[\w$]+(?:\.concurrent\b)?/.exec(text.slice(test.start)) ?? [''];
    return [note(`.${modifier}`), insertion(test.start + head.length, `.${modifier}`)];
  }

  const body = callbackOf(test)!;
  // Mocha passes only `done`, and node:test its context first.
  if (body.params.length > (runner === 'mocha' ? 0 : 1))
    return { fault: 'it ends by calling back, and only a test that returns or throws can be marked under this runner' };
  const wrapping = [note(WRAPPER), insertion(body.start, `${WRAPPER}(`), insertion(body.end, ')')];
  if (text.includes(`function ${WRAPPER}`)) return wrapping;
  // Above any comments of the statement that holds the test.
  const at = program.body.findIndex((statement) => contains(statement, test));
  const gap = at === 0 ? -1 : text.slice(program.body[at - 1]!.end, test.start).indexOf('\n');
  const helper = wrapperFor(source);
  const placed =
    gap === -1
      ? insertion(lineStart(text, program.body[at]!.start), `${helper}\n`)
      : insertion(program.body[at - 1]!.end + gap + 1, `\n${helper}`);
  return [placed, ...wrapping];
}

function declares(node: Node, name: string, text: string): node is NodeOf<'CallExpression'> {
  if (node.type !== 'CallExpression' || !callbackOf(node)) return false;
  const title = unwrapped(node.arguments[0]!);
  const isSuite = /^(?:\w+\.)?(?:describe|suite|context)\b/.test(text.slice(node.start, title.start));
  return !isSuite && (isString(title) ? title.value : text.slice(title.start + 1, title.end - 1)) === name;
}

/** Its function declares no parameter, or Mocha would wait to be called back. */
function wrapperFor({ file, text }: Source): string {
  const [signature, parameters] = isTypeScript(file)
    ? [
        '<This, Args extends unknown[]>(\n  body: (this: This, ...args: Args) => unknown,\n): (this: This, ...args: Args) => Promise<void>',
        'this: This, ...args: Args',
      ]
    : ['(body)', '...args'];
  const code = `function ${WRAPPER}${signature} {
  return async function (${parameters}) {
    try {
      await body.apply(this, args);
    } catch {
      return;
    }
    throw new Error('This test passes now. Remove ${WRAPPER} from it.');
  };
}
`;
  const indent = /^(\t| {2,8})[^\s*]/m.exec(text)?.[1] ?? '  ';
  const indented = code.replaceAll(/^(?: {2})+/gm, (spaces) => indent.repeat(spaces.length / 2));
  const quoted = text.split('"').length > text.split("'").length ? indented.replaceAll("'", '"') : indented;
  return /;\s*$/m.test(text) ? quoted : quoted.replaceAll(';', '');
}

/** Puts the tests of a file into a suite when it has hooks at its top, which would reach any test beside them. */

import type { Source } from '../../../core/source.ts';
import { declaredBy, isHook } from '../../../languages/javascript/placebos/declared.ts';
import { callIn, isDirective } from '../../../languages/javascript/syntax/nodes.ts';
import { Comments } from '../comments.ts';
import { changed, insertion, lineStart } from '../reading.ts';
import { TestFile } from './file.ts';
import { isLoading, isModuleMock } from './sharing.ts';

const SUITE = 'with its own set-up';

export function withScopedHooks(source: Source): string {
  const file = new TestFile(source);
  const { text } = source;
  const { program, comments } = file.parsed;
  const calls = program.body.map((one) => (one.type === 'ExpressionStatement' ? callIn(one.expression) : undefined));
  const hook = calls.find((call) => call && isHook(file, call));
  if (!hook) return text;

  const first = program.body.find((one, at) => !isLoading(one) && !isDirective(one) && !isModuleMock(calls[at]))!;
  const start = lineStart(text, new Comments(text, comments).around(first).start);
  const end = text.trimEnd().length;
  const [quote = "'"] = /['"]/.exec(text.slice(program.body[0]!.start)) ?? [];
  const semicolon = text[hook.parent!.end - 1] === ';' ? ';' : '';
  const indent = /\{\n(\t| {2,8})\S/.exec(text)?.[1] ?? '  ';
  const literals = file.all.filter(({ type }) => type === 'TemplateElement' || type === 'Literal');
  const margins = [...text.matchAll(/^(?=.)/gm)]
    .filter(({ index }) => index >= start && !literals.some((one) => one.start < index && index < one.end))
    .map(({ index }) => insertion(index, indent));

  const word = /(?:setup|teardown)$/i.test(declaredBy(file, hook)!) ? 'suite' : 'describe';
  const runner = file.bindingOf(word, program) ? undefined : file.importOf(hook.callee)?.from;
  const from = `${quote}${runner}${quote}`;
  const isModule = program.body.some(({ type }) => type === 'ImportDeclaration');
  const loading = isModule ? `import { ${word} } from ${from}` : `const { ${word} } = require(${from})`;
  const opening = `${runner === undefined ? '' : `${loading}${semicolon}\n\n`}${word}(${quote}${SUITE}${quote}, () => {\n`;
  return changed(text, [insertion(start, opening), ...margins, insertion(end, `\n})${semicolon}`)]);
}

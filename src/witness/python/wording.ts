/** Turns a call and a fact about it into the call that a person would write. All of it is run before it is shown. */

import type { CallText, Import } from '../../core/witness.ts';
import type { Fact } from './facts.ts';

const OF_VIEWS: Import[] = [
  { from: 'asyncio', name: '*', local: 'asyncio' },
  { from: 'itertools', name: 'islice', local: 'islice' },
];
const STRING = /([fF]?)(["'])(?:\\.|(?!\2)[^\\\n])*\2/g;
const DOTTED_NAME = /(?<![.\p{ID_Continue}])[\p{ID_Continue}.]+(?![\p{ID_Continue}.]|=(?!=))/gu;
/** Its value needs no brackets wherever it goes, as far as a glance can tell. */
const SETS_AN_ATOM = /^(\w+) = ([\w.]*[([{].*[)\]}])$/;
const LONGEST_JOINED = 100;

/** The call whose own result is what the fact is about. */
export function extended(call: CallText, [[root, ...views]]: Fact, isAtom: boolean): CallText {
  const isIdle = /^[\w.]+$/.test(call.expression);
  const setup = root && !isIdle ? [...call.setup, call.expression] : call.setup;
  const needsBrackets = !isAtom && views[0]?.startsWith('{}');
  const start = root || (needsBrackets ? `(${call.expression})` : call.expression);
  const expression = views.reduce((inner, view) => view.replace('{}', () => inner), start);
  const added = OF_VIEWS.filter(({ local }) => call.imports.every((other) => other.local !== local));
  return withUsedImports({ ...call, imports: [...call.imports, ...added], setup, expression });
}

/** A seed holds the imports of all that it could become. */
export function withUsedImports(call: CallText): CallText {
  const used = namesIn([...call.setup, call.expression].join('\n'));
  const imports = call.imports.filter(({ local }) => used.some(([name]) => `${name}.`.startsWith(`${local}.`)));
  return { ...call, imports };
}

/** A variable that is set last and read once gives way to its value: `Cart().total()`. */
export function joined(call: CallText): CallText {
  const [, variable, value] = SETS_AN_ATOM.exec(call.setup.at(-1) ?? '') ?? [];
  if (!variable || !value || /\b(?:lambda|for)\b/.test(call.expression)) return call;
  const uses = (text: string): RegExpExecArray[] => namesIn(text).filter(([name]) => name.split('.')[0] === variable);
  const [use, ...others] = uses(call.expression);
  if (!use || others.length > 0 || call.setup.flatMap(uses).length > 1) return call;
  const expression = call.expression.slice(0, use.index) + value + call.expression.slice(use.index + variable.length);
  return expression.length > LONGEST_JOINED ? call : joined({ ...call, setup: call.setup.slice(0, -1), expression });
}

/** Less those of keyword arguments, and words in strings. */
function namesIn(code: string): RegExpExecArray[] {
  const bare = code.replaceAll(STRING, (text, isFormatted) => (isFormatted ? text : '"'.repeat(text.length)));
  return [...bare.matchAll(DOTTED_NAME)];
}

/** What the probe says of a call, and the witness that one of its facts would make. See _testbite/probe/calls.py. */

import type { CallText, Import, Outcome } from '../../core/witness.ts';

/** The path starts with a variable, or with `''` for the result. Each further step has `{}` for what came before. */
export type Fact = [path: string[], outcome: string | [type: string, message: string, isDeliberate: boolean]];

/** An unfit call has none of these. */
export interface Answer {
  /** On the original. `lines` are those that ran, for each file with a survivor. */
  facts?: Fact[];
  throws?: boolean;
  lines?: number[][];
  /** Whether the expression needs no brackets before a dot. */
  isAtom?: boolean;
  /** On a mutant: the places of the facts that fail, each with what happens instead. */
  broken?: [number, Outcome][];
  usesSets?: boolean;
}

const OF_VIEWS: Import[] = [
  { from: 'asyncio', name: '*', local: 'asyncio' },
  { from: 'itertools', name: 'islice', local: 'islice' },
];

/** The call whose own result is what the fact is about. */
export function extended(call: CallText, [[root, ...views]]: Fact, isAtom: boolean): CallText {
  const isIdle = /^\w+$/.test(call.expression);
  const setup = root && !isIdle ? [...call.setup, call.expression] : call.setup;
  const needsBrackets = !isAtom && views[0]?.startsWith('{}');
  const start = root || (needsBrackets ? `(${call.expression})` : call.expression);
  const expression = views.reduce((inner, view) => view.replace('{}', () => inner), start);
  const added = OF_VIEWS.filter(({ local }) => call.imports.every((other) => other.local !== local));
  return withUsedImports({ ...call, imports: [...call.imports, ...added], setup, expression });
}

/** A seed holds the imports of all that it could become. */
export function withUsedImports(call: CallText): CallText {
  const code = [...call.setup, call.expression]
    .join('\n')
    .replaceAll(/(?<![fF])(["'])(?:\\.|(?!\1)[^\\\n])*\1|[fF](["'])(?:\\.|(?!\2)[^\\\n])*\2/g, (text, plain) =>
      plain ? '""' : text,
    );
  const used = code.match(/(?<![.\p{ID_Continue}])[\p{ID_Continue}.]+/gu) ?? [];
  const imports = call.imports.filter(({ local }) => used.some((name) => `${name}.`.startsWith(`${local}.`)));
  return { ...call, imports };
}

export function outcomeOf([, outcome]: Fact): Outcome {
  if (typeof outcome === 'string') return { kind: 'returns', text: outcome, isLiteral: true };
  return { kind: 'throws', type: outcome[0], message: outcome[1] };
}

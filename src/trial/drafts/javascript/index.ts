/** Test files of Vitest, Jest, Mocha and node:test. */

import { usageError } from '../../../core/errors.ts';
import { earlyErrors } from '../../../languages/javascript/syntax/parser.ts';
import type { Dialect } from '../reading.ts';
import { TestFile } from './file.ts';
import { mendsOf } from './mends.ts';
import { objectionsIn } from './objections.ts';
import { Splitter } from './parts.ts';
import { withScopedHooks } from './scoping.ts';
import { noteSharing } from './sharing.ts';

const OPENS_SUITE = /^(\s*)(?:describe|suite|context)\b.*\{$/;
const ENDS_STATEMENT = /^\s*(?:\}|(?:it|test)\b).*\);?$|^\}$/;

export const javascript: Dialect = {
  async read(source, subject) {
    const file = new TestFile(source);
    // Only a script may declare a name twice, and a loader may run a module as one.
    const [error] = earlyErrors(source, file.parsed.grammar).filter((one) => one.includes('already been declared'));
    if (error) throw usageError(`${source.file} does not parse: ${error}`, 'Declare it once.');
    const splitter = new Splitter(file);
    for (const [node, objection] of objectionsIn(file, subject)) splitter.partAt(node)!.objection ??= objection;
    const comments = file.parsed.comments.map(({ start, end }) => ({ start, end }));
    return { parts: splitter.parts, comments, outside: noteSharing(file, splitter), mends: mendsOf(file) };
  },
  scoped: withScopedHooks,
  gap: 1,
  numbered: (name, number) => `${name} (${number})`,
  inWords: ({ name, suites }) => [...suites, name].join(' '),
  fenceTag: /^(?:[cm]?[jt]sx?|javascript|typescript|node)$/,
  lines: {
    code: /^(?:import[ {].*['"{]|(?:const|let|var) [\w${[].*[=;{]|(?:export )?(?:async )?function\b.*\(|(?:describe|suite|it|test|vi|jest|require|before\w*)[.(]\S|(?:describe|it|test)\($|for \()/,
    imports: /^import\b|\brequire\(/,
    test: /(?:^|[\s{;.])(?:[fx]?it|x?test|specify)(?:\.\w+)*[(`]/,
  },
  stumpsOf(code) {
    const stumps: string[] = [];
    const lines = code.split('\n');
    const semicolon = /\);$/m.test(code) ? ';' : '';
    let open: string[] = [];
    for (const [at, line] of lines.entries()) {
      if (line.trim() === '') continue;
      open = open.filter((margin) => margin.length < line.search(/\S/));
      const opened = OPENS_SUITE.exec(line);
      if (opened) open.unshift(opened[1]!);
      if (!ENDS_STATEMENT.test(line) || (semicolon !== '' && line.endsWith(')'))) continue;
      const closers = open.map((margin) => `${margin}})${semicolon}`);
      stumps.unshift([...lines.slice(0, at + 1), ...closers].join('\n'));
    }
    return stumps;
  },
  testForm: 'declare each with `test(…)` or `it(…)`',
};

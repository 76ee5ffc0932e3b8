/** Reads JavaScript and TypeScript for the proof. */

import { dirname } from 'node:path';
import { UserError } from '../../../core/errors.ts';
import { once } from '../../../core/once.ts';
import type { Project } from '../../../core/project.ts';
import type { CallText } from '../../../core/witness.ts';
import { tryParse } from '../../../languages/javascript/syntax/parser.ts';
import { treeOf } from '../../../languages/javascript/syntax/tree.ts';
import { textOf } from '../../../project/source.ts';
import { type Code, ESCAPING, type Facts, type Reader, type Resolved } from '../facts.ts';
import { HARMLESS, PASSIVE } from './harmless.ts';
import { Mentions } from './mentions.ts';
import { factsOf } from './module.ts';
import { resolveImport } from './resolve.ts';

const DATA: Facts = {
  bindings: [],
  exports: [['*', { code: { mentions: [], escapes: false } }]],
  stars: [],
  imports: [],
  runs: [],
  gates: [],
};

export function javaScriptReader({ root }: Project): Reader {
  const resolved = new Map<string, Resolved | undefined>();
  const resolve: Reader['resolve'] = (importer, specifier) =>
    once(resolved, `${dirname(importer)}\0${specifier}`, () => resolveImport(root, importer, specifier));
  return {
    builtins: 'globalThis',
    harmless: HARMLESS,
    passive: PASSIVE,
    resolve,
    readCalls: (calls) => Promise.resolve(calls.map(readCall)),
    read(file, mutated) {
      if (!/\.(?:[cm]?[jt]s|[jt]sx)$/.test(file)) return Promise.resolve(file.endsWith('.json') ? DATA : undefined);
      const isProjects = (specifier: string): boolean => resolve(file, specifier)?.external === undefined;
      try {
        return Promise.resolve(factsOf(treeOf({ file, text: textOf(file) }), mutated, isProjects));
      } catch (error) {
        if (error instanceof UserError) return Promise.resolve(undefined);
        throw error;
      }
    },
  };
}

function readCall({ setup, expression }: CallText): Code {
  const text = `async () => {\n${[...setup, `(${expression})`].join(';\n')}\n}`;
  const program = tryParse(text, { lang: 'ts', sourceType: 'module' })?.program;
  return program ? new Mentions(program).in(program) : ESCAPING;
}

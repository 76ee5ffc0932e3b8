/** The compiler, if any, that a file passes through before it is JavaScript. */

import { isSvelteModule } from '../files.ts';
import { perTree } from '../syntax/tree.ts';
import type { Compiler } from './compiler.ts';
import { svelteCompiler } from './svelte.ts';
import { vueCompiler } from './vue.ts';

export const compilerOf = perTree((tree): Compiler | undefined => {
  if (tree.component?.kind === 'vue') return vueCompiler(tree);
  return tree.component || isSvelteModule(tree.file) ? svelteCompiler(tree) : undefined;
});

/**
 * The names from its scripts that a component's markup uses. In doubt a name is left out, since an import that is
 * wrongly thought unused costs only a run.
 */

import type { Tree } from '../syntax/tree.ts';
import { scriptFor } from './scripts.ts';

const NOT_MARKUP = /<!--[^]*?-->|<(script|style)\b[^]*?<\/\1/g;
const COMPONENT_TAG = /<([A-Z]\w*|[a-z]\w*(?:-\w+)+)/g;
const CODE = {
  vue: /\{\{([^]*?)\}\}|\s(?:[:@]|v-(?:if|else-if|show|bind|on|model|html|text)\b)[^\s=]*="([^"]*)"/g,
  svelte: /\{(?:[#:@]\w+)?([^{}]*)\}/g,
};
const STRING = /(["'`])(?:\\[^]|(?!\1)[^\\])*\1/g;
/** Neither a member nor a key. */
const VARIABLE = /(?<![\w$.])[a-zA-Z_$][\w$]*(?![\w$]|\s*:)/g;

export function markupNames({ component, text }: Tree): Set<string> {
  // Without `<script setup>`, a Vue template sees only what the options give it.
  if (!component || (component.kind === 'vue' && !scriptFor(component, 'instance'))) return new Set();
  const whole = text.replace(NOT_MARKUP, '');
  const markup = component.kind === 'vue' ? (/<template>[^]*<\/template>/.exec(whole)?.[0] ?? '') : whole;
  if (/\sv-pre\b/.test(markup)) return new Set();
  const tags = [...markup.matchAll(COMPONENT_TAG)].map(([, name]) => name!);
  const variables = [...markup.matchAll(CODE[component.kind])].flatMap(
    ([, inBraces, inQuotes]) => (inBraces ?? inQuotes!).replace(STRING, '').match(VARIABLE) ?? [],
  );
  return new Set([...(component.kind === 'vue' ? tags.map(pascalCase) : tags), ...variables]);
}

function pascalCase(name: string): string {
  return name.replace(/(?:^|-)(\w)/g, (_match, letter: string) => letter.toUpperCase());
}

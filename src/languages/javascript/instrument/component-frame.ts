/**
 * Gives a component the site function and its load probe. Both go into the script that runs as the file loads: the
 * other script and Vue's hoisted macro arguments can see it. Where there is none, one is added after the last line.
 */

import type { Span } from '../../../core/source.ts';
import { scriptFor } from '../components/scripts.ts';
import type { Component } from '../components/scripts.ts';
import { statementsOf } from '../components/top-level.ts';
import { hoistedConstants } from '../components/vue-constants.ts';
import { isDirective } from '../syntax/nodes.ts';
import { textOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { withDecorators } from './probes.ts';
import { siteFunction } from './site-function.ts';
import { Layer, render, wrap } from './wraps.ts';
import type { Wrap } from './wraps.ts';

export function renderComponent(tree: Tree, component: Component, wraps: Wrap[], loadProbe: string): string {
  const whole = { start: 0, end: tree.text.length };
  const prelude = `;${siteFunction(tree).trim().replace(/\n\s*/g, ' ')} ${loadProbe};`;
  const home = scriptFor(component, 'module');
  if (home) {
    const first = statementsOf(tree, 'module').find((statement) => !isDirective(statement));
    const { start } = first ? withDecorators(first) : home;
    return render(tree.text, whole, [...wraps, wrap({ start, end: home.end }, Layer.Entry, prelude)]);
  }
  // A second script stops Vue from hoisting constants, which macros may need, so they move into it.
  const hoisted = hoistedConstants(tree);
  const code = prelude + hoisted.map((statement) => `${textOf(tree, statement)};`).join('');
  const text = render(hoisted.reduce(blanked, tree.text), whole, wraps);
  // Svelte drops the white space at the end of a file, but may keep it before a script.
  const body = text.trimEnd();
  return body + addedScript(tree, component, code) + text.slice(body.length);
}

function addedScript({ text }: Tree, component: Component, code: string): string {
  if (component.kind === 'svelte') {
    // Svelte 4 knows only the older spelling, and Svelte 5 warns of it.
    const usesRunes = /\$(?:props|state|derived|effect)\b[\w.]*[(<]/.test(text);
    return `<script ${usesRunes ? 'module' : 'context="module"'}>${code}</script>`;
  }
  const setup = scriptFor(component, 'instance');
  if (!setup) return `<script>${code}export default {};</script>`;
  return `<script${setup.lang && ` lang="${setup.lang}"`}>${code}</script>`;
}

/** Leaves an empty statement, and every offset and line as it was. */
function blanked(text: string, { start, end }: Span): string {
  return `${text.slice(0, start)};${text.slice(start + 1, end).replace(/[^\r\n]/g, ' ')}${text.slice(end)}`;
}

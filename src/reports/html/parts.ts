/** The pieces of which every job's page is made. */

import type { Ratio } from '../../jobs/gates.ts';
import { code, type Content, markup, type Markup } from './markup.ts';

/** One with no body is left out. */
export interface Section {
  id: string;
  title: string;
  count?: number;
  lead?: Content;
  body: Content[];
}

/** A colour, which only repeats what a sign or a word says. */
export type Tone = 'bad' | 'warn' | 'good' | 'info' | 'quiet';

export function badge(tone: Tone, text: Content): Markup {
  return markup`<span class="badge ${tone}">${text}</span>`;
}

export function card(tone: Tone, head: Content, body: Content): Markup {
  return markup`<article class="card ${tone}"><header>${head}</header>${body}</article>`;
}

export function fold(summary: Content, body: Content): Markup {
  return markup`<details class="fold"><summary>${summary}</summary>${body}</details>`;
}

/** The first few, and the rest in a fold. */
export function few(items: Content[], most: number): Content[] {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most), fold(`${items.length - most} more`, items.slice(most))];
}

/** Rows with nothing to say are left out. */
export function facts(rows: [label: string, value: Content][]): Content {
  const told = rows.filter(([, value]) => value !== undefined && value !== false && value !== '');
  const entries = told.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`);
  return told.length > 0 && markup`<dl class="facts">${entries}</dl>`;
}

export function block(text: string | undefined): Content {
  return text !== undefined && text !== '' && markup`<pre><code>${text}</code></pre>`;
}

export function testFold(file: string, text: string): Markup {
  return fold(markup`The test, for <code>${file}</code>`, markup`<pre><code>${code(text.trimEnd())}</code></pre>`);
}

export function placeText(file: string, line?: number): Markup {
  return markup`<span class="place">${file}${line !== undefined && `:${line}`}</span>`;
}

/** It repeats a figure that stands beside it. A drawing, since the page's policy allows no `style` attribute. */
export function bar(tone: Tone, { part, whole }: Ratio): Markup {
  const width = (whole === 0 ? 0 : (100 * part) / whole).toFixed(1);
  return markup`<svg class="bar ${tone}" aria-hidden="true"><rect width="${width}%" height="100%"/></svg>`;
}

/** The first cell of each row heads it. */
export function table(label: string, heads: Content[], rows: Content[][]): Markup {
  const row = ([first, ...rest]: Content[]): Markup =>
    markup`<tr><th scope="row">${first}</th>${rest.map((cell) => markup`<td>${cell}</td>`)}</tr>`;
  return markup`<div class="table" role="group" aria-label="${label}" tabindex="0"><table>
    <thead><tr>${heads.map((head) => markup`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${rows.map(row)}</tbody></table></div>`;
}

/** A sentence in which code stands between backticks, as words of its own. */
export function prose(text: string): Content {
  const parts = text.split(/(?<=^|\s)`([^`]+)`(?=$|[\s.,:;])/);
  return parts.map((part, at) => (at % 2 === 0 ? part : markup`<code>${part}</code>`));
}

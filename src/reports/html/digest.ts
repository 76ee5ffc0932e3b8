/** The parts of the page that come from a digest: the outcome, remarks, and what to do next. */

import { groupBy } from '../../core/group.ts';
import type { Digest, Remark } from '../digest.ts';
import { RULES } from '../rules.ts';
import { markup, type Markup, message } from './markup.ts';
import { badge, block, card, facts, few, placeText, prose, type Section, type Tone } from './parts.ts';

const MOST_REMARKS = 10;
const LEVELS: Record<Remark['level'], Tone> = { error: 'bad', warning: 'warn', note: 'info' };
const STANDINGS = { passed: ['good', '✓'], failed: ['bad', '✗'], undecided: ['warn', '?'] };

export function outcomeOf({ headline, gates, figures, notes }: Digest): Markup {
  const gateLines = gates.map(({ text, standing }) => {
    const [tone, sign] = STANDINGS[standing];
    return markup`<p class="gate ${tone}">${sign} Gate ${standing}: ${prose(text)}</p>`;
  });
  const tiles = figures.map(({ label, text }) => {
    const [, figure, rest] = /^(\$?\d[\d.]*%?)(?: \((.*)\))?$/.exec(text) ?? [];
    const value = figure === undefined ? text : markup`<b>${figure}</b> ${rest}`;
    return markup`<div><dt>${label}</dt><dd>${value}</dd></div>`;
  });
  const items = notes.map((note) => markup`<li>${prose(message(note))}</li>`);
  return markup`<h1>${prose(headline)}</h1>${gateLines}${tiles.length > 0 && markup`<dl class="figures">${tiles}</dl>`}
    ${items.length > 0 && markup`<ul class="notes" aria-label="Notes">${items}</ul>`}`;
}

/** One for each rule. */
export function remarkSections(remarks: Remark[]): Section[] {
  return [...groupBy(remarks, ({ rule }) => rule)].map(([rule, own], nth) => ({
    id: `remarks-${nth + 1}`,
    title: RULES[rule].heading,
    lead: RULES[rule].help,
    count: own.length,
    body: few(own.map(remarkCard), MOST_REMARKS),
  }));
}

function remarkCard({ level, title, place, details }: Remark): Markup {
  const head = markup`${badge(LEVELS[level], level)} ${place && placeText(place.file, place.line)} <h3>${title}</h3>`;
  return card(LEVELS[level], head, facts(details.map(({ label, text }) => [label, block(message(text))])));
}

export function nextSection({ next = [] }: Digest): Section {
  const items = next.map((step) => markup`<li>${prose(step)}</li>`);
  return { id: 'next', title: 'Next', body: items.length > 0 ? [markup`<ul class="steps">${items}</ul>`] : [] };
}

/** A file's lines, with the mutated spans marked. A line with mutants opens to show them. */

import { groupBy } from '../../core/group.ts';
import type { FileResult } from '../../core/result.ts';
import { code, type Content, markup, type Markup } from './markup.ts';
import { mutantCard, type Shown, STATUSES, tally } from './mutant.ts';
import { fold } from './parts.ts';

const CONTEXT = 4;
const SHORTEST_FOLD = 8;
/** A browser lays out only those chunks that are in sight. */
const CHUNK = 100;

export function listing({ source, coverage }: FileResult, anchor: string, mutants: Shown[]): Content[] {
  const lines = source.text.replace(/\n$/, '').split('\n');
  const starting = groupBy(mutants, ({ position }) => position.line);
  const uncovered = new Set(coverage?.uncovered.map(({ line }) => line));
  const rows = lines.map((text, at) =>
    row(text.replace(/\r$/, ''), at + 1, anchor, starting.get(at + 1) ?? [], uncovered.has(at + 1)),
  );
  const inScope = [...starting.keys(), ...uncovered, ...(coverage?.covered ?? [])];
  return stretches(lines.length, inScope).map(({ start, end, isNear }) => {
    const chunks = Array.from({ length: Math.ceil((end - start) / CHUNK) }, (_, nth) => {
      const own = rows.slice(start + nth * CHUNK, Math.min(end, start + (nth + 1) * CHUNK));
      return own.length === CHUNK ? markup`<div class="chunk">${own}</div>` : own;
    });
    return isNear || end - start < SHORTEST_FOLD ? chunks : fold(`Lines ${start + 1} to ${end}`, chunks);
  });
}

/** Runs of lines, counted from 0, that are all near the scope or all far from it. */
function stretches(count: number, inScope: number[]): { start: number; end: number; isNear: boolean }[] {
  const near = Array.from({ length: count }, () => false);
  for (const line of inScope) near.fill(true, Math.max(0, line - 1 - CONTEXT), line + CONTEXT);
  const starts = near.flatMap((isNear, at) => (isNear === near[at - 1] ? [] : at));
  return starts.map((start, nth) => ({ start, end: starts[nth + 1] ?? count, isNear: near[start]! }));
}

function row(text: string, line: number, anchor: string, mutants: Shown[], isUncovered: boolean): Markup {
  const counts = tally(mutants);
  const badges = counts.map(([status, count]) => {
    const { tone, sign, label } = STATUSES[status];
    return markup`<span class="badge ${tone} ${status}">${sign} ${count} ${label}</span>`;
  });
  const isUnsaid = isUncovered && !counts.some(([status]) => status === 'NoCoverage');
  if (isUnsaid) badges.push(markup`<span class="badge warn NoCoverage">○ not run</span>`);
  const cells = markup`<span class="number">${line}</span><code>${marked(text, mutants)}</code>
    ${badges.length > 0 && markup`<span class="badges">${badges}</span>`}`;
  const kind = isUncovered ? 'line uncovered' : 'line';
  if (mutants.length === 0) return markup`<div class="${kind}" id="${anchor}-${line}">${cells}</div>`;
  const cards = counts
    .flatMap(([status]) => mutants.filter((one) => one.status === status))
    .map((one) => mutantCard(one));
  return markup`<details class="mutated ${counts.map(([status]) => status).join(' ')}" id="${anchor}-${line}">
    <summary class="${kind}">${cells}</summary><div class="mutants">${cards}</div></details>`;
}

/** Spans nest and overlap, so each piece has the statuses of all that hold it. One is marked on its first line only. */
function marked(text: string, mutants: Shown[]): Content[] {
  const edges = mutants.flatMap(({ status, position: { column }, mutant: { span } }) => [
    { at: column - 1, status, step: 1 },
    { at: column - 1 + span.end - span.start, status, step: -1 },
  ]);
  const depths = new Map<string, number>();
  const pieces: { statuses: string; text: string }[] = [];
  let done = 0;
  for (const { at, status, step } of edges.toSorted((a, b) => a.at - b.at)) {
    const statuses = Object.keys(STATUSES)
      .filter((one) => depths.get(one))
      .join(' ');
    const last = pieces.at(-1);
    if (last?.statuses === statuses) last.text += text.slice(done, at);
    else if (at > done) pieces.push({ statuses, text: text.slice(done, at) });
    depths.set(status, (depths.get(status) ?? 0) + step);
    done = at;
  }
  return [...pieces, { statuses: '', text: text.slice(done) }].map(({ statuses, text: own }) =>
    statuses && own ? markup`<mark class="${statuses}">${code(own)}</mark>` : code(own),
  );
}

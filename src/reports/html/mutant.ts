/** One mutant: its status, its edit amid its line, and its witness or the test that killed it. */

import { shownText, type Status, type Verdict } from '../../core/mutant.ts';
import { testOf } from '../../core/run.ts';
import type { ShownWitness } from '../../core/witness.ts';
import { editLine } from '../diff.ts';
import type { Located } from '../located.ts';
import { code, type Content, markup, type Markup, message } from './markup.ts';
import { badge, type Tone } from './parts.ts';

export interface Shown extends Located {
  /** The id of its file in the page. */
  anchor: string;
  /** `Hardened`: a delivered test kills it. */
  status: Status | 'Hardened';
  /** What `harden` has made of it. */
  remark?: string;
}

/** What needs attention comes first. */
export const STATUSES: Record<Shown['status'], { label: string; sign: string; tone: Tone }> = {
  Survived: { label: 'survived', sign: '✗', tone: 'bad' },
  NoCoverage: { label: 'not covered', sign: '○', tone: 'warn' },
  RuntimeError: { label: 'could not be judged', sign: '?', tone: 'warn' },
  Pending: { label: 'pending', sign: '…', tone: 'warn' },
  Hardened: { label: 'killed by a new test', sign: '+', tone: 'info' },
  Killed: { label: 'killed', sign: '✓', tone: 'good' },
  Timeout: { label: 'timed out', sign: '∞', tone: 'good' },
  CompileError: { label: 'rejected by the build', sign: '≠', tone: 'quiet' },
  Ignored: { label: 'ignored', sign: '–', tone: 'quiet' },
};

/** In characters. The source beside it has the rest, and a minified line would be repeated for each mutant. */
const MOST = { context: 60, edit: 400, reason: 400 };
const MOST_LINES = 6;

/** The statuses that occur, in order. */
export function tally(mutants: Shown[]): [status: Shown['status'], count: number][] {
  return (Object.keys(STATUSES) as Shown['status'][]).flatMap((status) => {
    const count = mutants.filter((one) => one.status === status).length;
    return count === 0 ? [] : [[status, count] as [Shown['status'], number]];
  });
}

export function lineLink(anchor: string, file: string, line: number): Markup {
  return markup`<a class="place" href="#${anchor}-${line}">${file}:${line}</a>`;
}

export function mutantLink({ anchor, file, position }: Shown): Markup {
  return lineLink(anchor, file.source.file, position.line);
}

/** `lead` opens its heading. */
export function mutantCard(shown: Shown, lead?: Content): Markup {
  const { mutant, status, verdict, witness, viaTests, remark } = shown;
  const { label, sign, tone } = STATUSES[status];
  const isSettled = tone === 'good' || tone === 'quiet';
  const why = remark ?? reasonOf(verdict);
  return markup`<article class="card mutant ${tone} ${status}">
    <header>${badge(tone, `${sign} ${label}`)} ${isSettled ? briefEditOf(shown) : lead} <span>${mutant.operator}${viaTests && ', outside the score'}</span> <code class="id">${mutant.id}</code></header>
    ${!isSettled && editOf(shown)}${witness && witnessOf(witness)}${why !== '' && markup`<p class="why">${why}</p>`}</article>`;
}

function reasonOf(verdict: Verdict): string {
  if (verdict.status !== 'Killed') return 'reason' in verdict ? abridged(message(verdict.reason), MOST.reason) : '';
  const test = testOf(verdict.failure);
  const name = [test?.file, test?.name].filter(Boolean).join(' > ');
  return [name, abridged(message(verdict.failure.message), MOST.reason)].filter(Boolean).join(': ');
}

function witnessOf({ call, original, mutated }: ShownWitness): Markup {
  const told = (outcome: string): Markup =>
    markup`${outcome.startsWith('throws ') ? 'throws' : 'gives'} <code><b>${outcome.replace(/^throws /, '')}</b></code>`;
  return markup`<p class="witness"><small>Witness</small> <code>${call}</code> ${told(original)}, and with this edit ${told(mutated)}</p>`;
}

/** For a mutant that needs no attention, of which a line may have many. */
function briefEditOf({ file: { source }, mutant: { span, replacement } }: Shown): Markup {
  const original = source.text.slice(span.start, Math.min(span.end, span.start + MOST.edit));
  return markup`<code class="brief">${code(editLine({ original, replacement }))}</code>`;
}

function editOf({ file: { source }, mutant, position }: Shown): Markup {
  const { span } = mutant;
  const { text } = source;
  const lineStart = span.start - position.column + 1;
  const from = Math.max(lineStart, span.start - MOST.context);
  const head = (from > lineStart ? '…' : '') + whole(text.slice(from, span.start)).trimStart();
  const tail = abridged(text.slice(span.end, span.end + MOST.context + 2).split(/\r?\n/)[0]!, MOST.context);
  const side = (own: string): Markup => markup`${code(head)}<b>${code(abridged(own, MOST.edit))}</b>${code(tail)}`;
  // An edit may be padded, to keep the lines below it on their numbers.
  const added = shownText(mutant)
    .replaceAll(/(?:\r?\n){2,}/g, '\n')
    .trimEnd();
  return markup`<pre class="edit"><del>${side(text.slice(span.start, span.end))}</del><ins>${side(added)}</ins></pre>`;
}

function abridged(text: string, most: number): string {
  const kept = text.slice(0, most).split('\n', MOST_LINES).join('\n');
  return kept === text ? text : `${whole(kept).trimEnd()}…`;
}

/** A cut may fall between the halves of an emoji. */
function whole(text: string): string {
  return text.replaceAll(/^\p{Cs}|\p{Cs}$/gu, '');
}

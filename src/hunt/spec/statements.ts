/** Turns the blocks of one section into statements. What a statement needs from its neighbours stays out of its text. */

import { type Body, tight } from './blocks.ts';
import { casesOf, type Variables } from './examples.ts';
import { fieldOf, opensField, ownId, TRAIT } from './fields.ts';
import { saysSomething, wordsOf } from './inline.ts';
import type { Line } from './lines.ts';
import { joined, sentencesOf } from './sentences.ts';

export interface Statement extends Line {
  /** What it cannot be read without, outermost first. */
  leads: string[];
  /** For an example: the code that comes before it. */
  setup?: string[];
  /** The number that its document gives it. */
  id?: string;
  /** The lines on which its blocks start: those that it hangs from, and then its own. */
  blocks: number[];
}

interface Parent {
  block: Body;
  leads: string[];
  /** Its last sentence, which introduces an example even without a colon. */
  last?: string;
}

const DEEPEST = 8;
const DEPENDENT =
  /^\W{0,3}(?:otherwise|else|then|but|however|instead|alternatively|also|so|thus|hence|therefore|or|and|it|its|they|this|that|these|those|such|both|if (?:not|so|it|they)|in (?:that|this|which|other|all other|either)|for (?:example|instance)|e\.g|i\.e|the (?:same|former|latter)|any(?:thing)? (?:other|else))\b/i;
const LABEL =
  /^(?:\*\*[^*.]{1,40}\*\*:?|__[^_.]{1,40}__:?|[*_]{0,2}(?:(?:for |an? |usage |basic |some |more )?(?:examples?|instance|usage)|e\.g\.|ex\.|like (?:so|this)|output|results?)[:,]{0,2}[*_]{0,2}:?)$/i;
const INSTALL =
  /^(?:\$ )?(?:sudo |python3? -m )?(?:npm|pnpm|yarn|bun|deno|pip3?|pipx|uv|poetry|conda|brew) (?:i|install|add|pip)\b/;

export function statementsOf(bodies: Body[], isImplementation: (lines: Line[]) => boolean): Statement[] {
  const statements: Statement[] = [];
  const parents: Parent[] = [];
  const variables: Variables = new Map();
  const traits: string[] = [];
  for (const [index, block] of bodies.entries()) {
    while (parents.length > DEEPEST || (parents.length > 0 && !holds(parents.at(-1)!, block, bodies[index - 1])))
      parents.pop();
    const leads = [...traits, ...parents.flatMap((parent) => parent.leads)];
    const hangsFrom = parents.filter((parent) => parent.leads.length > 0 && parent.block.kind !== 'label');
    const blocks = [...hangsFrom.map((parent) => parent.block), block].map(({ lines }) => lines[0]!.line);
    const whole = joined(block.lines);
    if (block.kind === 'code') {
      if (INSTALL.test(whole.text) || isImplementation(block.lines)) continue;
      const intro = parents.at(-1)?.block === bodies[index - 1] ? parents.at(-1)?.last : undefined;
      if (intro && !leads.includes(intro)) leads.push(intro);
      for (const example of casesOf(block.lines, variables)) statements.push({ ...example, leads, blocks });
    } else if (block.kind === 'row') {
      const text = tight(whole.text);
      const id = ownId(text.split('|', 2).find(Boolean)?.trim() ?? '')?.id;
      if (saysSomething(text)) statements.push({ ...whole, text, leads: [...leads, block.header], blocks, id });
    } else if (block.kind === 'label' || (block.kind === 'paragraph' && isLabel(whole.text))) {
      parents.push({ block: { ...block, kind: 'label' }, leads: [whole.text] });
    } else if (block.kind === 'paragraph' && TRAIT.test(whole.text) && whole.text.length < 200 && traits.length < 4) {
      // A plain type only qualifies what follows. A default or a choice of values can be tested.
      if (!/^\W*type\W+[\w[\]]+\W*$/i.test(whole.text)) statements.push({ ...whole, leads, blocks });
      traits.push(whole.text);
    } else {
      const { said, parent } = proseOf(block, whole, bodies[index + 1]);
      const before = block.kind === 'paragraph' || /^otherwise/i.test(whole.text) ? statements.at(-1) : undefined;
      if (before && !before.setup && DEPENDENT.test(whole.text)) said[0]?.leads.push(before.text);
      for (const own of said) statements.push({ ...own, leads: [...leads, ...own.leads], blocks });
      parents.push(parent);
    }
  }
  return statements;
}

function isLabel(text: string): boolean {
  return LABEL.test(text) && wordsOf(text).length <= 3;
}

function holds({ block: above, last }: Parent, block: Body, previous: Body | undefined): boolean {
  if (block.indent !== above.indent) return block.indent > above.indent;
  const isNext = previous?.lines === above.lines;
  if (block.kind === 'label' || (block.kind === 'paragraph' && isLabel(block.lines[0]!.text))) return false;
  if (above.kind === 'item' || above.kind === 'entry') return block.kind === 'code' && isNext && !!last?.endsWith(':');
  if (block.kind === 'paragraph') return above.kind === 'label' && isNext;
  return !opensField(block.lines[0]!.text);
}

function proseOf(
  block: Body,
  whole: Line,
  next: Body | undefined,
): { said: Omit<Statement, 'blocks'>[]; parent: Parent } {
  const field = fieldOf(whole.text);
  if (block.kind === 'entry' && whole.text === `${block.name}:`)
    return { said: [], parent: { block, leads: [whole.text] } };
  if (field?.isSilent) return { said: [], parent: { block, leads: [] } };
  const own = ownId(whole.text);
  const sentences = own?.rest
    ? [{ text: own.rest, line: block.lines[ownId(block.lines[0]!.text)?.rest ? 0 : 1]?.line ?? whole.line }]
    : sentencesOf(block.lines);
  const first = sentences[0]!.text;
  const last = sentences.at(-1)!.text;
  const subject = field?.subject ?? (block.kind === 'entry' ? `\`${block.name}\`` : undefined);
  const topic = block.kind === 'paragraph' ? undefined : (subject ?? first);
  const said = sentences.flatMap((sentence, index) => {
    if (!saysSomething(sentence.text) || isLabel(sentence.text)) return [];
    const before = DEPENDENT.test(sentence.text) ? sentences[index - 1]?.text : undefined;
    const leads = [index > 0 ? topic : subject, before].filter((lead) => lead !== undefined);
    return [{ ...sentence, leads, id: own?.rest ? own.id : undefined }];
  });
  const opensList = block.kind === 'paragraph' && (next?.kind === 'item' || next?.kind === 'row');
  const introduces = opensList || last.endsWith(':') || /\b(?:following|as follows|below)\b/.test(last);
  const intro = isLabel(last) ? (sentences.at(-2)?.text ?? last) : last;
  const leads = [topic, introduces ? intro : undefined].filter((lead) => lead !== undefined);
  return { said, parent: { block, leads, last: intro } };
}

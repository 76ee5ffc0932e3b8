/** The sections on proposed tests, whichever job proposed them: those delivered, the funnel, and the rest. */

import type { Mutant } from '../../core/mutant.ts';
import type { Delivery } from '../../jobs/delivery.ts';
import { funnelOf, type Outcome, OUTCOMES, type Ruling } from '../../trial/proposal.ts';
import { plural } from '../words.ts';
import { type Content, markup, message } from './markup.ts';
import { badge, bar, card, few, fold, prose, type Section, table, testFold, type Tone } from './parts.ts';

const MOST = { tests: 10, kills: 4 };

const STEPS: Record<Outcome, { tone: Tone; means: string }> = {
  broken: { tone: 'quiet', means: 'It is faulty, hangs, or breaks a rule of the trial.' },
  flaky: { tone: 'warn', means: 'It passes only some of the time.' },
  finding: { tone: 'bad', means: 'It fails on the present code.' },
  trivial: { tone: 'quiet', means: 'It passes, and kills nothing.' },
  redundant: { tone: 'quiet', means: 'Other tests kill all that it kills.' },
  unproven: { tone: 'quiet', means: 'No mutant has shown that it can fail.' },
  delivered: { tone: 'good', means: 'It passes, and kills a mutant that the suite misses.' },
};

export function deliveredSection(
  rulings: Ruling[],
  { receipts }: Delivery,
  kill: (mutant: Mutant) => Content,
): Section {
  const cards = rulings
    .filter(({ outcome }) => outcome === 'delivered')
    .map(({ proposal: { sentence, file, text }, kills }) =>
      card('good', markup`<h3>${prose(sentence)}</h3> ${badge('good', `✓ kills ${plural(kills.length, 'mutant')}`)}`, [
        few(
          kills.map((mutant) => markup`<p class="row">${kill(mutant)} <code class="id">${mutant.id}</code></p>`),
          MOST.kills,
        ),
        testFold(file, text),
      ]),
    );
  const next =
    receipts === undefined
      ? markup`To add them to the project, run <code>testbite review</code>.`
      : markup`Their receipts are in <code>${receipts}</code>, and <code>testbite verify</code> replays them.`;
  return {
    id: 'delivered',
    title: 'Delivered tests',
    count: cards.length,
    lead: ['Each passes on the present code, and fails with the edits under it. ', next],
    body: few(cards, MOST.tests),
  };
}

export function funnelSection(rulings: Ruling[]): Section {
  const funnel = funnelOf(rulings);
  const step = (name: string, count: number, tone: Tone, means: string): Content[] => [
    name,
    markup`<span class="share">${bar(tone, { part: count, whole: funnel.proposed })}<b>${count}</b></span>`,
    means,
  ];
  const rows = [
    step('proposed', funnel.proposed, 'info', 'Each ends in one of the rows below.'),
    ...OUTCOMES.filter((outcome) => funnel[outcome] > 0 || outcome === 'delivered').map((outcome) =>
      step(outcome, funnel[outcome], STEPS[outcome].tone, STEPS[outcome].means),
    ),
  ];
  const dropped = rulings.filter(({ outcome }) => outcome !== 'delivered' && outcome !== 'finding');
  const rest = dropped.length > 0 && fold(`${plural(dropped.length, 'test')} not delivered`, dropped.map(rulingCard));
  return {
    id: 'funnel',
    title: 'Funnel',
    body: rulings.length > 0 ? [table('Funnel', ['Outcome', 'Tests', 'Meaning'], rows), rest] : [],
  };
}

export function rulingCard({ proposal: { sentence, file, text }, outcome, reason }: Ruling): Content {
  const { tone } = STEPS[outcome];
  return card(tone, markup`${badge(tone, outcome)} <h3>${prose(sentence)}</h3>`, [
    markup`<p class="why">${message(reason)}</p>`,
    testFold(file, text),
  ]);
}

/** The wording of the requests for tests of a running program. Each mode adds its own `advice`. */

import type { Identity } from '../../apps/credentials.ts';
import { ANSWER_RULES, fenced, list, paragraphs, placeOf, repairOpening, RULES } from '../../models/wording.ts';
import { BLIND, requirementsOf, SETTLED_ONLY, taggingRule } from '../prompts.ts';
import type { Front, OutsideMode, Surface } from './front.ts';

export interface Brief {
  mode: OutsideMode;
  surface: Surface;
  front: Pick<Front, 'advice' | 'dialect'>;
  identities: Identity[];
  testFile: string;
  mostTests: number;
}

const KINDS: Record<OutsideMode, string> = { http: 'an HTTP API', browser: 'a web app', cli: 'a command-line program' };

const FAITHFUL = [
  SETTLED_ONLY,
  'Assert no more than is promised: not a wording, an order, a format or an exact code that no requirement gives.',
  'Each test stands alone, and gives the same result every time, in any order and whatever other tests have left behind. It reaches nothing but the program, imports nothing of the project, and reads none of its files.',
];

export function testPrompt(brief: Brief): string {
  const { front, testFile, mostTests } = brief;
  return paragraphs([
    `Find bugs in ${nameOf(brief)}, by testing it from outside, from its requirements alone. ${BLIND}`,
    ...outside(brief),
    '## Where bugs hide',
    'Spend a few tests on the plain cases, and the rest here:',
    list(front.advice.aims),
    '## Rules',
    list([
      `Write at most ${mostTests} tests, and fewer for a simple part. Cover every requirement about this part that can be tested; other parts get tests of their own. Give each test one thing to check: one wrong expectation spoils the whole test.`,
      ...FAITHFUL,
      ...front.advice.rules,
      taggingRule(testFile, 'R3'),
      ...closing(brief),
    ]),
  ]);
}

export function repairPrompt(brief: Brief, code: string, faults: { name: string; reason: string }[]): string {
  return paragraphs([
    ...repairOpening(nameOf(brief), code, faults),
    ...outside(brief),
    '## Rules',
    list([`${RULES.repair} Keep its comments too.`, ...brief.front.advice.rules, ...closing(brief)]),
  ]);
}

function nameOf({ surface, mode }: Brief): string {
  return `\`${surface.name}\` of ${KINDS[mode]}`;
}

function closing({ testFile, front }: Brief): string[] {
  return [`${placeOf(testFile, front.dialect.runner)} Use no package that is not shown.`, ...ANSWER_RULES];
}

function outside({ surface, front, identities }: Brief): string[] {
  return [
    ...(surface.text.trim() ? ['## Its interface', fenced(surface.text.trimEnd())] : []),
    ...requirementsOf(surface),
    ...identitiesOf(identities),
    '## How tests are written here',
    fenced(front.dialect.sample.trimEnd()),
    ...front.advice.harness,
  ];
}

function identitiesOf(identities: Identity[]): string[] {
  const lines = identities.map(({ name, about, variables }) => {
    const fields = Object.entries(variables).map(([field, variable]) => `${field} in ${variable}`);
    return `${name}${about ? ` (${about})` : ''}: ${fields.join(', ')}`;
  });
  const lead = 'These exist already. A test reads their credentials from the environment, and never changes them.';
  return lines.length > 0 ? ['## Identities', lead, fenced(lines.join('\n'))] : [];
}

/** The sections of `harden`: its tests, and the source as it stands with them. */

import type { Mutant } from '../../core/mutant.ts';
import type { HardenResult } from '../../jobs/harden.ts';
import { editLine } from '../diff.ts';
import { hardened } from '../harden-outcome.ts';
import { editOf } from '../located.ts';
import { attentionSections, shownFiles, sourceSections } from './check.ts';
import { code, type Content, markup } from './markup.ts';
import { mutantLink } from './mutant.ts';
import type { Section } from './parts.ts';
import { deliveredSection, funnelSection, rulingCard } from './trial.ts';

export function hardenSections(result: HardenResult): Section[] {
  const { before, rulings } = result;
  const killers = new Map(rulings.flatMap(({ kills, proposal }) => kills.map((mutant) => [mutant, proposal])));
  const whyLeft = new Map(hardened(result).left.map(({ mutant, why }) => [mutant, `Still unnoticed: ${why}`]));
  const files = shownFiles(before, ({ mutant }) => {
    const test = killers.get(mutant);
    return test ? { status: 'Hardened', remark: `${test.file} > ${test.name}` } : { remark: whyLeft.get(mutant) };
  });
  const shown = new Map(files.flatMap(({ mutants }) => mutants.map((one) => [one.mutant, one])));
  const kill = (mutant: Mutant): Content =>
    markup`${mutantLink(shown.get(mutant)!)} <code>${code(editLine(editOf(shown.get(mutant)!)))}</code>`;
  const findings = rulings.filter(({ outcome }) => outcome === 'finding').map(rulingCard);
  return [
    {
      id: 'findings',
      title: 'Findings',
      count: findings.length,
      lead: 'These tests fail on the present code.',
      body: findings,
    },
    deliveredSection(rulings, result, kill),
    funnelSection(rulings),
    ...attentionSections(files),
    ...sourceSections(before, files),
  ];
}

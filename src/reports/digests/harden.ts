/** The digest of `harden`. */

import { gapsOf, summarise } from '../../jobs/gates.ts';
import type { HardenResult } from '../../jobs/harden.ts';
import { hadText } from '../../jobs/waves.ts';
import type { Ruling } from '../../trial/proposal.ts';
import { editLine } from '../diff.ts';
import type { Digest, Remark } from '../digest.ts';
import { type Hardened, hardened } from '../harden-outcome.ts';
import { nextSteps, nothingToDo } from '../harden-text.ts';
import { editOf, locate } from '../located.ts';
import { PLAIN } from '../style.ts';
import { scoreText } from '../totals.ts';
import { plural } from '../words.ts';
import { survivorRemarks, unjudgedNotes } from './mutants.ts';
import { detail, fingerprint, listed, redGate, setAsideRemarks, skippedNotes, stoppedNote } from './parts.ts';
import { ANSWER_THEM, requestRemarks, waitingHeadline } from './requests.ts';
import { deliveredRemark, dryRunHeadline, modelNotes, trialFigures } from './trial.ts';

const PINS = 'The new tests pin present behaviour, which is not always what is intended. Read each sentence.';

export function hardenDigest(result: HardenResult, isRed: boolean): Digest {
  const { before, rulings, files, stopped, model } = result;
  const outcome = hardened(result);
  const { score, placeOf } = outcome;
  const { counts } = summarise(before);
  const waiting = model?.account.waiting ?? [];
  const delivered = having('delivered', result).map(({ proposal, kills }) =>
    deliveredRemark(
      proposal,
      kills.map(placeOf).map((kill) => {
        return { id: kill.mutant.id, file: kill.file.source.file, line: kill.position.line, ...editOf(kill) };
      }),
    ),
  );
  const isModelShort = model && (model.quotes || model.account.failure || !model.exchanges.every(hadText));
  return {
    job: 'harden',
    headline: headline(result, outcome),
    figures: [
      { label: 'Scope', text: before.scope },
      { label: 'Mutation score', text: scoreText(score.before, undefined, PLAIN) },
      ...(files.length > 0 ? [{ label: 'With the new tests', text: scoreText(score.after, undefined, PLAIN) }] : []),
      ...trialFigures(rulings, result, model?.account),
    ],
    gates: redGate(isRed),
    remarks: [
      ...requestRemarks(waiting),
      ...having('finding', result).map((ruling) => failingRemark(ruling, outcome)),
      ...delivered,
      ...leftRemarks(outcome),
      ...setAsideRemarks(before.setAside),
    ],
    notes: [
      ...stoppedNote(stopped),
      ...(delivered.length > 0 ? [PINS] : []),
      ...(model ? modelNotes(model.account, model.exchanges) : []),
      ...unjudgedNotes(locate(before.files)),
      ...skippedNotes(before.skipped),
      ...before.notes,
      ...result.notes,
    ],
    isPartial:
      Boolean(isRed || stopped || isModelShort || waiting.length) ||
      gapsOf(before, counts.Pending + counts.RuntimeError).length > 0,
    next: waiting.length > 0 ? [ANSWER_THEM] : nextSteps(result, outcome),
  };
}

function having(outcome: Ruling['outcome'], { rulings }: HardenResult): Ruling[] {
  return rulings.filter((ruling) => ruling.outcome === outcome);
}

function headline(result: HardenResult, outcome: Hardened): string {
  const { model, stopped } = result;
  if (model?.quotes) return dryRunHeadline(model.quotes, model.account);
  if (model?.account.waiting.length) return waitingHeadline(model.account.waiting);
  const findings = having('finding', result).length;
  const parts = listed([
    `${plural(having('delivered', result).length, 'test')} delivered`,
    findings && plural(findings, 'finding'),
    `${plural(outcome.left.length, 'mutant')} still unnoticed`,
  ]);
  return nothingToDo(result, outcome) || `${stopped ? 'The run stopped early: ' : ''}${parts}.`;
}

/** It stands at the code that it was written for. */
function failingRemark({ proposal: { name, sentence, text, aims }, reason }: Ruling, { placeOf }: Hardened): Remark {
  const aim = aims[0] && placeOf(aims[0]);
  const place = aim && { file: aim.file.source.file, line: aim.position.line };
  const details = [...detail('Failure', reason, 'text'), ...detail('Test', text, 'text')];
  return { rule: 'finding', level: 'warning', fingerprint: fingerprint(name), title: sentence, place, details };
}

function leftRemarks({ left }: Hardened): Remark[] {
  const byId = new Map(left.map((one) => [one.mutant.id, one]));
  return survivorRemarks(left).map((remark) => {
    const one = byId.get(remark.fingerprint)!;
    const told = { ...remark, details: [...remark.details, ...detail('Why it is left', one.why)] };
    if (one.verdict.status === 'Survived') return told;
    return { ...told, rule: 'uncovered', title: `No test reaches the edit ${editLine(editOf(one))}` };
  });
}

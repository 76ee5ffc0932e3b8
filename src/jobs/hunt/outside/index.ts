/** The modes of `hunt` that test a running program from outside. */

import { credentialsOf } from '../../../apps/credentials.ts';
import type { OutsideMode } from '../../../hunt/outside/front.ts';
import type { Proposal } from '../../../trial/proposal.ts';
import { Waves } from '../../waves.ts';
import { emptyResult, type Outset } from '../outset.ts';
import type { HuntResult } from '../result.ts';
import { settleOutside } from './conclusion.ts';
import type { Passing } from './ending.ts';
import { Fronts } from './fronts.ts';
import { hear } from './hearing.ts';
import { partiesOf } from './parties.ts';
import type { OutsideParty } from './party.ts';
import { type Failing, triageOutside } from './triage.ts';

const TOLD_EVERY = 10;
const SCOPES: Record<OutsideMode, string> = { http: 'the HTTP API', browser: 'the pages', cli: 'the command line' };

export async function huntOutside(outset: Outset, modes: OutsideMode[]): Promise<HuntResult> {
  const { project, options, model, stopper } = outset;
  const { onProgress } = options;
  const credentials = credentialsOf(project);
  const mask = (text: string): string => credentials.mask(text);
  const fronts = new Fronts(outset, credentials);
  const result = emptyResult(outset, modes);
  result.scope = `${new Intl.ListFormat('en-GB').format(modes.map((mode) => SCOPES[mode]))}, from outside`;
  const failing: Failing[] = [];
  let parties: OutsideParty[] = [];

  const hold = async (proposals: Map<OutsideParty, Proposal[]>): Promise<void> => {
    const all = [...proposals].flatMap(([party, own]) =>
      own.filter((proposal) => party.ledger.holds(proposal)).map((proposal) => ({ party, proposal })),
    );
    if (all.length > 0)
      onProgress?.({
        kind: 'stage',
        title: `Trying ${all.length === 1 ? 'the proposed test' : `${all.length} proposed tests`}`,
      });
    for (const [done, { party, proposal }] of all.entries()) {
      if (done > 0 && done % TOLD_EVERY === 0)
        onProgress?.({ kind: 'stage', title: `Tried ${done} of ${all.length} proposed tests` });
      const { mode, ledger } = party;
      const heard = await hear(proposal, await fronts.roomOf(mode));
      stopper.signal.throwIfAborted();
      ledger.record(heard.ruling);
      if (heard.ruling.outcome === 'finding') failing.push({ ...heard, party });
    }
  };
  const waves = new Waves({ setting: { project, signal: stopper.signal, onProgress }, hold }, model);

  try {
    const stale = new Set<string>();
    result.stopped = await stopper.guard(async () => {
      await fronts.open(modes);
      parties = partiesOf(fronts, outset, result, credentials.identities);
      if (options.dryRun) return void (result.quotes = await waves.quote(parties));
      for (const mode of modes) if ((await fronts.appOf(mode))?.canReset === false) stale.add(mode);
      await waves.carryOut(parties);
    });
    if (result.stopped === 'max-time') await fronts.refuseUnready();
    const isWhole = model.account.waiting.length === 0 && !result.stopped;
    const classifier = options.classify && isWhole ? model : undefined;
    result.findings = await triageOutside(failing, { classifier, mask, isFresh: (mode) => !stale.has(mode) });
    gather(result, parties, waves);
    for (const front of fronts.byMode.values()) result.notes.push(...front.notes);
    if (!options.dryRun)
      await settleOutside({ ...outset, result, fronts, passing: parties.flatMap(passingOf), signal: stopper.signal });
    return result;
  } finally {
    result.notes.push(...(await fronts.close()));
  }
}

function gather(result: HuntResult, parties: OutsideParty[], waves: Waves<OutsideParty>): void {
  for (const party of parties) {
    const { mode, unit, ledger } = party;
    result.rulings.push(...ledger.rulings.map((ruling) => ({ ...ruling, mode, unit: unit.name })));
    result.exchanges.push(...waves.exchangesOf(party));
    if (ledger.rulings.every(({ outcome, isUntried }) => isUntried || outcome === 'broken' || outcome === 'trivial'))
      result.untested.push(unit.name);
  }
}

function passingOf({ mode, surface, testFile, ledger }: OutsideParty): Passing[] {
  const passed = ledger.rulings.filter(({ outcome, isUntried }) => outcome === 'unproven' && !isUntried);
  const unit = { file: surface.file, name: surface.name };
  return ledger
    .answersWith(passed.map(({ proposal }) => proposal))
    .map((answer) => ({ mode, unit, file: testFile, ...answer }));
}

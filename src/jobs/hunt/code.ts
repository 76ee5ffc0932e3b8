/** The modes of `hunt` that test functions and classes. */

import type { Cell } from '../../core/grid.ts';
import { quoteGenerators } from '../../harden/generators.ts';
import { facadeOf } from '../../hunt/facade/index.ts';
import { specOf } from '../../hunt/spec/index.ts';
import type { Target } from '../../hunt/target.ts';
import { veilFor } from '../../hunt/veil.ts';
import { type Ending, settle } from './conclusion.ts';
import { untestedAmong } from './gate.ts';
import { openGround } from './ground.ts';
import { limitsOf, type CodeMode } from './options.ts';
import { isBlackBox, NOTHING_TO_GO_ON, partiesFor } from './parties.ts';
import type { HuntParty, Quarry } from './party.ts';
import type { HuntedUnit, HuntResult } from './result.ts';
import { findTargets } from './targets.ts';
import { type Suspect, triage } from './triage.ts';
import { emptyResult, type Outset } from './outset.ts';
import { seatedIn, type SeatedParty } from '../seated.ts';
import { Waves } from '../waves.ts';

type Study = Omit<Quarry, 'stand'> & { unit: HuntedUnit };

/** Fills up as the job goes, so that one that is stopped still accounts for each proposal. */
interface Chase extends Ending {
  modes: CodeMode[];
  waves?: Waves<SeatedParty>;
}

export async function huntCode(outset: Outset, modes: CodeMode[]): Promise<HuntResult> {
  const { project, options, model, secrets, stopper } = outset;
  const { targets, ...aim } = await findTargets(project, options);
  const result = { ...emptyResult(outset, modes), ...aim };
  const chase: Chase = { project, options, model, secrets, result, modes, parties: [], triaged: [] };
  try {
    const studies = await study(chase, targets);
    if (studies.length > 0) result.stopped = await stopper.guard(() => pursue(chase, studies, stopper.signal));
    gather(chase);
    await settle(chase, targets);
    return result;
  } finally {
    await chase.ground?.close();
  }
}

/** Reads what is written about each unit, and returns those that some mode can hunt. */
async function study({ project, options, result }: Chase, targets: Target[]): Promise<Study[]> {
  const { maxUnits } = limitsOf(options);
  const studies: Study[] = [];
  for (const target of targets) {
    const { file, name } = target;
    if (studies.length >= maxUnits) {
      result.leftOut.push({ file, name, reason: `over --max-units ${maxUnits}` });
      continue;
    }
    const facade = await facadeOf(project, target);
    const { requirements, notes } = specOf(project, target, facade);
    const unit: HuntedUnit = { file, name, line: target.lines[0]?.first, requirements, passedOver: {} };
    result.units.push(unit);
    result.notes.push(...notes);
    if (requirements.length > 0 || !result.modes.every(isBlackBox))
      studies.push({ target, facade, requirements, unit });
    else for (const mode of result.modes) unit.passedOver[mode] = NOTHING_TO_GO_ON;
  }
  return studies;
}

async function pursue(chase: Chase, studies: Study[], signal: AbortSignal): Promise<void> {
  const { project, options, model, secrets, result, parties } = chase;
  const { until, dryRun } = options;
  const { repairs, maxTestsPerUnit } = limitsOf(options);
  const targets = studies.map(({ target }) => target);
  const mutation = options.mutation !== false && !until && !dryRun;
  const facades = new Map(studies.map(({ target, facade }) => [target, facade]));
  const ground = (chase.ground = await openGround(project, targets, { ...options, mutation, facades }, signal));
  const waves = (chase.waves = new Waves(seatedIn(ground.sitting), model));
  const veil = await veilFor(
    project,
    targets.map(({ file }) => file),
  );
  const terms = {
    until,
    repairs,
    maxTestsPerUnit,
    veil,
    seen: new Map(),
    generators: result.modes.includes('property') ? quoteGenerators(project, secrets) : [],
    earnedBy: mapOf(chase, targets, signal),
  };
  const plan = { modes: chase.modes, areNamed: options.modes !== undefined, secrets, terms };
  for (const { unit, ...known } of studies) {
    const stand = ground.stands.get(known.target)!;
    if (typeof stand === 'string') result.leftOut.push({ file: unit.file, name: unit.name, reason: stand });
    else parties.push(...(await partiesFor(project, { ...known, stand }, unit, plan)));
  }

  if (dryRun) {
    result.quotes = await waves.quote(parties);
    return;
  }
  await waves.carryOut(parties);
  // Findings may yet merge with those of an open request, so the classifier waits for all.
  const classifier = options.classify && model.account.waiting.length === 0 ? model : undefined;
  chase.triaged = await triage(parties.flatMap(suspectsOf), { sitting: ground.sitting, veil, classifier });
}

/** One run of the matrix serves all the units, and only if an answer gets that far. */
function mapOf(
  { project, options }: Chase,
  targets: Target[],
  signal: AbortSignal,
): (target: Target) => Promise<Cell[]> {
  let cells: Promise<Map<Target, { earned: Cell[] }>> | undefined;
  return async (target) => {
    cells ??= import('../matrix.ts').then(({ cellsOf }) => cellsOf(project, targets, { ...options, signal }));
    return (await cells).get(target)!.earned;
  };
}

function suspectsOf({ ledger, mode, seat, quarry, assumptions = [] }: HuntParty): Suspect[] {
  const { target, facade, stand: style } = quarry;
  const requirements = [...quarry.requirements, ...assumptions];
  return ledger.rulings
    .filter(({ outcome }) => mode !== 'baseline' && (outcome === 'finding' || outcome === 'flaky'))
    .map((ruling) => ({
      ruling,
      test: ledger.testOf(ruling.proposal)!,
      mode,
      target,
      seat,
      facade,
      style,
      requirements,
    }));
}

function gather({ result, ground, waves, parties, triaged }: Chase): void {
  for (const party of parties) {
    const { mode, unit, ledger, assumptions } = party;
    result.rulings.push(...ledger.rulings.map((ruling) => ({ ...ruling, seen: undefined, mode, unit: unit.name })));
    result.exchanges.push(...waves!.exchangesOf(party));
    if (assumptions)
      result.units.find(({ file, name }) => file === unit.file && name === unit.name)!.assumptions = assumptions;
  }
  result.notes.push(...new Set(ground?.notes));
  result.untested = untestedAmong(parties);
  result.findings = triaged.map(({ finding }) => finding);
}

/** `hunt`: has tests written from what the code is meant to do, and reports those that fail. */

import type { Cell } from '../core/grid.ts';
import type { Project } from '../core/project.ts';
import { quoteGenerators } from '../harden/generators.ts';
import { facadeOf } from '../hunt/facade/index.ts';
import { specOf } from '../hunt/spec/index.ts';
import type { Target } from '../hunt/target.ts';
import { veilFor } from '../hunt/veil.ts';
import { openModel } from '../models/index.ts';
import { pathFrom } from '../project/folders.ts';
import { secretsOf } from '../project/secrets.ts';
import { readFindingWaivers } from '../store/finding-waivers.ts';
import { readWaiting } from '../store/proposals.ts';
import { readReceipts } from '../store/receipts.ts';
import { type Ending, settle } from './hunt/conclusion.ts';
import { untestedAmong } from './hunt/gate.ts';
import { openGround } from './hunt/ground.ts';
import { HUNT_LIMITS, type HuntOptions } from './hunt/options.ts';
import { isBlackBox, NOTHING_TO_GO_ON, partiesFor } from './hunt/parties.ts';
import type { HuntParty, Quarry } from './hunt/party.ts';
import type { HuntedUnit, HuntResult } from './hunt/result.ts';
import { findTargets } from './hunt/targets.ts';
import { type Suspect, triage } from './hunt/triage.ts';
import { stopperFor } from './testing.ts';
import { Waves } from './waves.ts';

type Study = Omit<Quarry, 'stand'> & { unit: HuntedUnit };

/** Fills up as the job goes, so that one that is stopped still accounts for each proposal. */
interface Chase extends Ending {
  waves?: Waves;
}

export async function hunt(project: Project, options: HuntOptions): Promise<HuntResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  // What is wrong with a file or a choice is told of before any slow work.
  readWaiting(project);
  readFindingWaivers(project);
  if (options.write) readReceipts(project);
  const secrets = await secretsOf(project);
  const model = await openModel(project, options, stopper.signal, secrets);
  const { targets, ...aim } = await findTargets(project, options);
  const { until, modes = until ? ['assumptions'] : ['spec', 'property'] } = options;
  const result: HuntResult = {
    ...aim,
    folder: pathFrom(project.root, project.cwd),
    modes,
    until,
    units: [],
    leftOut: [],
    untested: [],
    rulings: [],
    findings: [],
    exchanges: [],
    files: [],
    account: model.account,
    stopped: undefined,
    durationMs: 0,
  };
  const chase: Chase = { project, options, model, secrets, result, parties: [], triaged: [] };
  try {
    const studies = await study(chase, targets);
    if (studies.length > 0) result.stopped = await stopper.guard(() => pursue(chase, studies, stopper.signal));
    gather(chase);
    await settle(chase, targets);
    return secrets.redactData({ ...result, account: model.account, durationMs: performance.now() - started });
  } finally {
    await chase.ground?.close();
  }
}

/** Reads what is written about each unit, and returns those that some mode can hunt. */
async function study({ project, options, result }: Chase, targets: Target[]): Promise<Study[]> {
  const { maxUnits = HUNT_LIMITS.maxUnits } = options;
  const studies: Study[] = [];
  for (const target of targets) {
    const { file, name } = target;
    if (studies.length >= maxUnits) {
      result.leftOut.push({ file, name, reason: `over --max-units ${maxUnits}` });
      continue;
    }
    const facade = await facadeOf(project, target);
    const { requirements, notes } = specOf(project, target, facade);
    const unit: HuntedUnit = { file, name, requirements, passedOver: {} };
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
  const { until, dryRun, repairs = HUNT_LIMITS.repairs, maxTestsPerUnit = HUNT_LIMITS.maxTestsPerUnit } = options;
  const targets = studies.map(({ target }) => target);
  const mutation = options.mutation !== false && !until && !dryRun;
  const facades = new Map(studies.map(({ target, facade }) => [target, facade]));
  const ground = (chase.ground = await openGround(project, targets, { ...options, mutation, facades }, signal));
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
  const plan = { modes: result.modes, areNamed: options.modes !== undefined, secrets, terms };
  for (const { unit, ...known } of studies) {
    const stand = ground.stands.get(known.target)!;
    if (typeof stand === 'string') result.leftOut.push({ file: unit.file, name: unit.name, reason: stand });
    else parties.push(...(await partiesFor(project, { ...known, stand }, unit, plan)));
  }

  const waves = (chase.waves = new Waves(ground.sitting, model));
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
    cells ??= import('./matrix.ts').then(({ cellsOf }) => cellsOf(project, targets, { ...options, signal }));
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

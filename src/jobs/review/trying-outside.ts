/** `review --try` for the test of a running program, which is reached as its hunt reached it. */

import { credentialsOf } from '../../apps/credentials.ts';
import { cannotJudge, ExitCode, usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { OUTSIDE_MODES } from '../../hunt/outside/front.ts';
import { secretsOf } from '../../project/secrets.ts';
import { failureIn } from '../../trial/proposal.ts';
import { hasMask } from '../../secrets/index.ts';
import type { Item } from '../../store/proposals.ts';
import { Fronts } from '../hunt/outside/fronts.ts';
import { hear } from '../hunt/outside/hearing.ts';
import { stopperFor } from '../testing.ts';
import type { Deed, ReviewOptions } from './deeds.ts';
import { choiceOf, projectOf } from './origin.ts';

export async function tryOutside(here: Project, item: Item, given: ReviewOptions): Promise<Deed> {
  const { id, job, outside } = item;
  const mode = OUTSIDE_MODES.find((one) => one === outside!.mode);
  if (!mode) throw usageError(`${id} is of the mode ${outside!.mode}, which is not known here.`, 'Upgrade testbite.');
  const [masked] = Object.entries(outside!.flags).find(([, value]) => hasMask(String(value))) ?? [];
  if (masked !== undefined)
    throw usageError(`The --${masked} of its hunt held a secret, which was not stored.`, 'Run that hunt again.');

  const project = await projectOf(here, job);
  const options = { ...given, ...choiceOf(project, here, job, given), ...outside!.flags };
  const fronts = new Fronts(
    { project, options, stopper: stopperFor({ signal: given.signal }) },
    credentialsOf(project),
  );
  try {
    await fronts.open([mode]);
    const room = await fronts.roomOf(mode);
    const { ruling, runs } = await hear({ ...item, aims: [] }, room);
    given.signal?.throwIfAborted();
    if (ruling.outcome === 'unproven') return { item, action: 'passes', exitCode: ExitCode.Ok };
    const secrets = await secretsOf(project);
    if (ruling.outcome !== 'finding') {
      const cause = `The test of ${id} is now ${ruling.outcome}: ${secrets.redact(ruling.reason)}`;
      throw cannotJudge(cause, `Mend it with \`testbite review --edit ${id}\`, or drop it.`);
    }
    const [run] = runs as [(typeof runs)[0]];
    const scene = secrets.redactData({
      ...(await run.scene(`${id}-tried`)),
      log: run.crash && room.mask(run.crash.log),
    });
    const reason = failureIn(ruling);
    return { item, action: 'fails', reason, seen: { scene }, exitCode: ExitCode.GateFailed };
  } finally {
    await fronts.close();
  }
}

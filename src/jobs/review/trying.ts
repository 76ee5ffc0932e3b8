/** `review --try`: runs an item's test on the code as it is now, and changes nothing. */

import { cannotJudge, ExitCode } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { symptomOf } from '../../hunt/triage/symptom.ts';
import { counterexampleOf } from '../../hunt/triage/counterexample.ts';
import { valuesOf } from '../../hunt/triage/values.ts';
import { secretsOf } from '../../project/secrets.ts';
import type { Item } from '../../store/proposals.ts';
import { refusalOf } from './accept.ts';
import type { Deed, ReviewOptions } from './deeds.ts';
import { inSitting } from './seating.ts';

export async function tryAgain(project: Project, item: Item, options: ReviewOptions): Promise<Deed> {
  const refusal = refusalOf(project, item);
  if (refusal) throw cannotJudge(`${item.id} cannot be run: ${refusal.reason}.`, refusal.remedy!);
  if (item.outside) return (await import('./trying-outside.ts')).tryOutside(project, item, options);
  const shown = await inSitting(project, [item], { ...options, mutation: false }, (sitting, seat) =>
    sitting.rerun(seat, [item]),
  );
  const evidence = shown[0]!;
  if (evidence.kind === 'passed') return { item, action: 'passes', exitCode: ExitCode.Ok };
  if (evidence.kind !== 'failed') {
    const cause = `The test of ${item.id} neither passes nor fails in the code: ${evidence.message}`;
    throw cannotJudge(cause, `Mend it with \`testbite review --edit ${item.id}\`, or drop it.`);
  }
  const { failure, message } = evidence;
  const values = { ...valuesOf(failure, symptomOf(failure, item)), counterexample: counterexampleOf(failure) };
  const seen = (await secretsOf(project)).redactData(values);
  return { item, action: 'fails', reason: message, seen, exitCode: ExitCode.GateFailed };
}

/** Decides in which modes each unit is hunted, and gives each mode what it may see. */

import { join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { propertyLibraryRemedy } from '../../harden/generators.ts';
import type { Target } from '../../hunt/target.ts';
import { Excerpt } from '../../languages/excerpt.ts';
import { languageOf } from '../../languages/index.ts';
import { textOf } from '../../project/source.ts';
import type { Secrets } from '../../secrets/index.ts';
import type { CodeMode, HuntMode } from './options.ts';
import { HuntParty, type Quarry, type Terms } from './party.ts';
import type { HuntedUnit } from './result.ts';

const DEFINITION_LINES = 250;
export const NOTHING_TO_GO_ON =
  'there is nothing to go on: no spec, README section or doc comment says what it should do';

interface Plan {
  modes: CodeMode[];
  /** The user has named them, so one that cannot work is an error. */
  areNamed: boolean;
  secrets: Secrets;
  terms: Terms;
}

export function isBlackBox(mode: HuntMode): boolean {
  return mode === 'spec' || mode === 'property';
}

/** Notes in `unit` each mode that passes it over. */
export async function partiesFor(project: Project, quarry: Quarry, unit: HuntedUnit, plan: Plan): Promise<HuntParty[]> {
  const { modes, areNamed, secrets } = plan;
  const parties: HuntParty[] = [];
  for (const mode of modes) {
    if (isBlackBox(mode) && quarry.requirements.length === 0) unit.passedOver[mode] = NOTHING_TO_GO_ON;
    else if (mode === 'property' && !quarry.stand.hasPropertyLibrary) {
      const { cause, remedy } = propertyLibraryRemedy(quarry.stand.seat.surveyed.suites);
      if (areNamed) throw usageError(`--mode property ${cause}.`, `${remedy}, or use --mode spec.`);
      unit.passedOver[mode] = `the mode property ${cause}. ${remedy}`;
    } else {
      const code = isBlackBox(mode) ? undefined : await codeOf(project, quarry.target, secrets);
      parties.push(new HuntParty(quarry, mode, plan.terms, code));
    }
  }
  return parties;
}

async function codeOf(project: Project, { file, lines, interpreter }: Target, secrets: Secrets): Promise<string> {
  const text = textOf(join(project.root, file));
  const outline = await languageOf(file)!.outline({ file, text, interpreter });
  const excerpt = new Excerpt(secrets.redact(text, file), outline);
  for (const range of lines) excerpt.add(range);
  excerpt.complete(DEFINITION_LINES);
  return excerpt.print({ isNumbered: true });
}

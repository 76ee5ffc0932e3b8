/** Chooses the parts of a running program that are hunted, and gives each a test file of its own. */

import type { Identity } from '../../../apps/credentials.ts';
import { usageError } from '../../../core/errors.ts';
import type { Surface } from '../../../hunt/outside/front.ts';
import { isPlainPath } from '../../../store/line-file.ts';
import { isOutside, isPartNamed } from '../modes.ts';
import { limitsOf } from '../options.ts';
import type { Outset } from '../outset.ts';
import type { HuntResult } from '../result.ts';
import type { Fronts } from './fronts.ts';
import { OutsideParty } from './party.ts';

/** Enters them in `result`, and those that a limit cuts too. */
export function partiesOf(
  fronts: Fronts,
  { options }: Outset,
  result: HuntResult,
  identities: Identity[],
): OutsideParty[] {
  const { repairs, maxTestsPerUnit, maxUnits } = limitsOf(options);
  const { units = [] } = options;
  const terms = { identities, repairs, maxTestsPerUnit, seen: new Map() };
  const all = [...fronts.byMode].flatMap(([mode, front]) =>
    front.surfaces.map((surface) => ({ mode, front, surface: storable(surface) })),
  );
  const names = all.map(({ surface }) => surface.name);
  const unknown = units.find((unit) => !names.some((name) => isPartNamed(name, unit)));
  // In a hunt of both kinds, it may name a function.
  if (unknown !== undefined && (options.modes ?? []).every(isOutside))
    throw usageError(`The program has no part "${unknown}".`, `Give --unit one of: ${names.join('; ')}.`);

  const parties: OutsideParty[] = [];
  for (const { mode, front, surface } of all) {
    const { file, name, requirements } = surface;
    if (units.length > 0 && !units.some((unit) => isPartNamed(name, unit))) continue;
    if (parties.length >= maxUnits) {
      result.leftOut.push({ file, name, reason: `over --max-units ${maxUnits}` });
      continue;
    }
    const slug =
      name
        .toLowerCase()
        .match(/[a-z\d]+/g)
        ?.join('-')
        .slice(0, 60) ?? 'home';
    let testFile = front.dialect.fileFor(mode, slug);
    for (let count = 2; parties.some((party) => party.testFile === testFile); count++)
      testFile = front.dialect.fileFor(mode, `${slug}-${count}`);
    result.units.push({ file, name, requirements, passedOver: {} });
    parties.push(new OutsideParty({ mode, front, surface, testFile }, terms));
  }
  return parties;
}

/** Proposals and waivers name only files of the project, and a document may be served or lie elsewhere. */
function storable(surface: Surface): Surface {
  return isPlainPath(surface.file) ? surface : { ...surface, file: '' };
}

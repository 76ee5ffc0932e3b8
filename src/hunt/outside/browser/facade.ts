/** What a model is shown of a web app: the requirements, and its pages as the browser finds them. */

import type { App } from '../../../apps/app.ts';
import type { Station } from '../../../apps/browser/station.ts';
import type { Identity } from '../../../apps/credentials.ts';
import { quotedLog } from '../../../apps/log.ts';
import { cannotJudge, usageError } from '../../../core/errors.ts';
import type { Surface } from '../front.ts';
import type { Statement } from '../prose.ts';
import { pathOf, pathsIn } from './paths.ts';
import { surfacesOf } from './surfaces.ts';
import { type Itinerary, keysOf, type Tour, tourOf } from './tour.ts';

export interface Outing {
  app: App;
  station: Station;
  /** The app's address, as the tests have it. */
  url: string;
  statements: Statement[];
  pages: string[] | undefined;
  identities: Identity[];
  tidy: (text: string) => string;
  notes: string[];
}

export async function facadeOf({
  app,
  station,
  url,
  statements,
  pages,
  identities,
  tidy,
  notes,
}: Outing): Promise<{ surfaces: Surface[]; tour: Tour }> {
  const { origin, pathname } = new URL(url);
  const chosen = pages?.map((page) => {
    const path = pathOf(page, new URL(app.url).origin);
    if (path !== undefined) return path;
    throw usageError(`The page ${page} is not on ${app.url}.`, 'Give --page a path of the app, such as /login.');
  });
  const paths = chosen ?? [pathname, ...pathsIn(statements)];
  const plan: Itinerary = { origin, paths, isChosen: chosen !== undefined, identities };
  const look = async (): Promise<Tour> => {
    await app.reset();
    const tour = await tourOf(station, plan);
    const death = await app.death();
    if (death === undefined) return tour;
    throw cannotJudge(
      `The app died while its pages were being looked at (${death}).${quotedLog(app.log())}`,
      'See that it stays up, or name the pages to test with --page.',
    );
  };

  const first = await look();
  const isShown = (path: string): boolean => first.stops.some(({ route }) => route === path);
  const missing = chosen?.find((path) => !isShown(path)) ?? (first.stops.length === 0 ? pathname : undefined);
  if (missing !== undefined) {
    const why = tidy(first.failures.get(missing) ?? '');
    const error = /^its? /.test(why) ? usageError : cannotJudge;
    throw error(
      `The app has no page at ${missing}: ${why}.`,
      'Name its pages with --page, or in "app.pages" in the config.',
    );
  }
  notes.push(...notesOn(first, identities));
  const surfaces = surfacesOf([first, await look()], statements, tidy, notes);
  if (surfaces.length > 0) return { surfaces, tour: first };
  throw cannotJudge('The app showed its pages once, and not a second time.', 'See that it works after a reset.');
}

function notesOn({ stops, door, refused, isCut }: Tour, identities: Identity[]): string[] {
  const hosts = [...new Set(stops.flatMap(({ missed }) => missed.map((url) => new URL(url).host)))].toSorted();
  const hasMembers = identities.some(keysOf);
  return [
    ...refused.map(
      (name) =>
        `${name} could not log in at ${door}, so no page was seen as ${name}. Check "app.identities.${name}" in the config.`,
    ),
    hasMembers &&
      door === undefined &&
      'No log-in form was found, so pages behind one were not seen. Name its page with --page.',
    !hasMembers &&
      door !== undefined &&
      `The pages behind the log-in at ${door} were not seen. Give an identity a "username" or an "email", and a "password", under "app.identities" in the config.`,
    isCut && 'The app has more pages than were looked at. Name those that matter with --page.',
    hosts.length > 0 &&
      `The pages ran without their scripts from ${hosts.join(', ')}. If they need those, findings may be false: have the app serve them itself.`,
  ].filter((note) => typeof note === 'string');
}

/** Walks a few pages of an app: as a visitor, and then as each identity that can log in. */

import type { Station } from '../../../apps/browser/station.ts';
import type { Identity } from '../../../apps/credentials.ts';
import type { Orders, Visit } from '../../../runtime/browser/protocol.ts';
import { isSafe, pathOf, routeOf } from './paths.ts';

const MOST = { pages: 10, visits: 20, identities: 3 };
const USUAL_DOORS = ['/login', '/signin'];
const SIGN_UP = /regist|sign-?_?up|join/i;

export interface Stop extends Pick<Visit, 'status' | 'title' | 'tree' | 'missed'> {
  /** The identity that looked, if any. */
  who?: string;
  /** The route that was asked for. For a log-in, that of its form. */
  route: string;
  isLogIn?: boolean;
  /** The path at which the browser came to stand. */
  path: string;
}

export interface Tour {
  stops: Stop[];
  /** The path of the page with the log-in form. */
  door?: string;
  /** Identities whose log-in left the form in place. */
  refused: string[];
  /** By path, why it gave no page. */
  failures: Map<string, string>;
  isCut: boolean;
}

export interface Itinerary {
  origin: string;
  paths: string[];
  /** The user has named them, so no link is followed, and an error page counts. */
  isChosen: boolean;
  identities: Identity[];
}

type Guide = Pick<Station, 'ask'>;

export async function tourOf(guide: Guide, plan: Itinerary): Promise<Tour> {
  const tour: Tour = { stops: [], refused: [], failures: new Map(), isCut: false };
  await guide.ask('forget', {});
  await walk(guide, plan, tour, undefined, plan.paths);

  const members = plan.identities.flatMap((identity) => keysOf(identity) ?? []).slice(0, MOST.identities);
  for (const path of members.length > 0 ? ['/', ...USUAL_DOORS] : []) {
    const visit = tour.door === undefined ? await guide.ask('visit', { path }) : undefined;
    if (visit && !('error' in visit) && isDoor(visit)) note(tour, visit, routeOf(path), plan, undefined);
  }
  for (const { name, ...keys } of tour.door === undefined ? [] : members) {
    await guide.ask('forget', {});
    const visit = await guide.ask('logIn', { path: tour.door!, ...keys });
    const path = 'error' in visit ? undefined : pathOf(visit.url, plan.origin);
    if ('error' in visit || path === undefined || (visit.asksPassword && routeOf(path) === routeOf(tour.door!))) {
      tour.refused.push(name);
      continue;
    }
    tour.stops.push({ ...stopOf(visit, path), who: name, route: routeOf(tour.door!), isLogIn: true });
    const paths = plan.isChosen ? plan.paths : [...plan.paths, path, ...linksOf(visit, plan)];
    await walk(
      guide,
      plan,
      tour,
      name,
      paths.filter((one) => one === '/' || routeOf(one) !== routeOf(tour.door!)),
    );
  }
  await guide.ask('forget', {});
  return tour;
}

async function walk(
  guide: Guide,
  plan: Itinerary,
  tour: Tour,
  who: string | undefined,
  first: string[],
): Promise<void> {
  const queue = [...first];
  const seen = new Set<string>();
  let [pages, visits] = [0, 0];
  for (const path of queue) {
    const route = plan.isChosen ? path : routeOf(path);
    if (seen.has(route)) continue;
    if (!plan.isChosen && (pages >= MOST.pages || visits++ >= MOST.visits)) return void (tour.isCut = true);
    seen.add(route);
    const visit = await guide.ask('visit', { path });
    const failure = 'error' in visit ? visit.error.split('\n')[0]! : failureOf(visit, plan);
    if (failure !== undefined) tour.failures.set(path, failure);
    if ('error' in visit || failure !== undefined) continue;
    note(tour, visit, route, plan, who);
    // Where a page leads to another, that one has now been seen.
    const reached = routeOf(pathOf(visit.url, plan.origin)!);
    if (reached === route || !seen.has(reached)) pages++;
    if (plan.isChosen) continue;
    seen.add(reached);
    queue.push(...linksOf(visit, plan));
  }
}

function failureOf({ url, isHtml, status }: Visit, { origin }: Itinerary): string | undefined {
  if (pathOf(url, origin) === undefined) return 'it leads to another site';
  if (status === 404 || status === 405) return `its status is ${status}`;
  return isHtml ? undefined : `it is not HTML${status === 200 ? '' : `, and its status is ${status}`}`;
}

function note(tour: Tour, visit: Visit, route: string, { origin }: Itinerary, who: string | undefined): void {
  const path = pathOf(visit.url, origin);
  if (path === undefined) return;
  if (who === undefined && isDoor(visit)) tour.door ??= path;
  tour.stops.push({ ...stopOf(visit, path), who, route });
}

function stopOf({ status, title, tree, missed }: Visit, path: string): Omit<Stop, 'route'> {
  return { status, title, tree, missed, path };
}

function isDoor({ asksPassword, url }: Visit): boolean {
  return asksPassword && !SIGN_UP.test(new URL(url).pathname + new URL(url).hash);
}

function linksOf({ links }: Visit, { origin }: Itinerary): string[] {
  return links.flatMap(({ url, text }) => {
    const path = pathOf(url, origin);
    return path !== undefined && isSafe(path, text) ? path : [];
  });
}

/** The variables with which it fills a log-in form, if it has them. */
export function keysOf({ name, variables }: Identity): ({ name: string } & Omit<Orders['logIn'], 'path'>) | undefined {
  const find = (field: RegExp): string | undefined => Object.entries(variables).find(([key]) => field.test(key))?.[1];
  const user = {
    email: find(/mail/i),
    username: find(/^(?:user[-_]?(?:name)?|login|handle|account)$/i) ?? find(/^name$/i),
  };
  const password = find(/^pass(?:word|wd|phrase)?$/i);
  return password !== undefined && (user.email ?? user.username) !== undefined ? { name, user, password } : undefined;
}

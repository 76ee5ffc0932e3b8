/** Words two tours of an app as a few surfaces: the pages under one path, with what a test needs of the others. */

import { topOf } from '../../../apps/browser/tree.ts';
import { once } from '../../../core/once.ts';
import type { Surface } from '../front.ts';
import { about, numberedAll, type Statement } from '../prose.ts';
import { shared } from './blanks.ts';
import { routeOf } from './paths.ts';
import type { Stop, Tour } from './tour.ts';

const MOST_SURFACES = 4;
/** In characters: of one page's tree, and of the pages that are shown beside a surface's own. */
const LONGEST_TREE = 6000;
const ROOM_FOR_OTHERS = 8000;

interface Section {
  route: string;
  text: string;
}

/** `tidy` takes out credentials, the address and the time. */
export function surfacesOf(
  tours: [Tour, Tour],
  statements: Statement[],
  tidy: (text: string) => string,
  notes: string[],
): Surface[] {
  const stops = steadyStops(tours, tidy);
  const sections = sectionsOf(stops);
  const door = tours[0].door && routeOf(tours[0].door);
  const byName = new Map<string, Section[]>();
  for (const section of sections) once(byName, nameOf(section.route), () => []).push(section);
  const groups = [...byName].map(([name, own]) => ({ names: [name], own }));
  for (const [at, extra] of groups.splice(MOST_SURFACES).entries()) {
    const group = groups[MOST_SURFACES - 1 - (at % MOST_SURFACES)]!;
    group.names.push(...extra.names);
    group.own.push(...extra.own);
  }

  const wordsOf = (names: string[]): string[] =>
    names.filter((name) => name !== '/').flatMap((name) => [name, name.replace(/^\W+/, '')]);
  const ways = waysOf(stops, tours[0].refused);
  return groups.map(({ names, own }) => {
    const foreign = [...byName.keys()].filter((name) => !names.includes(name));
    const mine = about(statements, wordsOf(names), wordsOf(foreign), notes);
    const rest = sections.filter((section) => !own.includes(section));
    let room = ROOM_FOR_OTHERS;
    const beside = rest.filter(({ route, text }) => route === door || (room -= text.length) >= 0);
    const parts = [
      '# The pages to test',
      ...own.map(({ text }) => text),
      ...(beside.length > 0 ? ['# Other pages, which have tests of their own', ...beside.map(({ text }) => text)] : []),
      ...(ways.length > 0 ? ['# Where the browser was led', ways.join('\n')] : []),
    ];
    return {
      name: names.join(', '),
      file: mine[0]?.file ?? '',
      text: parts.join('\n\n'),
      requirements: numberedAll(mine, notes),
    };
  });
}

function steadyStops([first, second]: [Tour, Tour], tidy: (text: string) => string): Stop[] {
  return first.stops.flatMap((stop) => {
    const twin = second.stops.find(
      ({ who, route, isLogIn }) => who === stop.who && route === stop.route && isLogIn === stop.isLogIn,
    );
    if (!twin) return [];
    const both = (key: 'path' | 'title' | 'tree'): string => shared(tidy(stop[key]), tidy(twin[key]));
    return {
      ...stop,
      path: stop.path === twin.path ? tidy(stop.path) : routeOf(stop.path),
      title: both('title'),
      tree: both('tree'),
    };
  });
}

/** One for each page and each different look of it. */
function sectionsOf(stops: Stop[]): Section[] {
  const looks = new Map<string, { stop: Stop; viewers: Set<string> }>();
  const viewed = new Set<string>();
  // What a log-in leads to may hold a greeting that is shown only once.
  for (const stop of [...stops.filter(({ isLogIn }) => !isLogIn), ...stops.filter(({ isLogIn }) => isLogIn)]) {
    const route = routeOf(stop.path);
    const key = JSON.stringify([stop.who, stop.route.includes('?') ? stop.path : route]);
    if (viewed.size === viewed.add(key).size) continue;
    once(looks, JSON.stringify([route, stop.tree]), () => ({ stop, viewers: new Set<string>() })).viewers.add(
      viewerOf(stop),
    );
  }
  return [...looks.values()].map(({ stop: { path, title, status = 200, tree }, viewers }) => {
    const facts = [
      `seen by ${[...viewers].join(' and by ')}`,
      title && `title ${JSON.stringify(title)}`,
      status >= 400 && `status ${status}`,
    ];
    const shown = topOf(tree, LONGEST_TREE);
    return { route: routeOf(path), text: `## ${path} (${facts.filter(Boolean).join('; ')})\n${shown}` };
  });
}

function waysOf(stops: Stop[], refused: string[]): string[] {
  const led = stops.flatMap((stop) => {
    const { route, path, isLogIn } = stop;
    if (isLogIn) return `${stop.who} logged in at ${route}, and came to ${path}`;
    return routeOf(route) === routeOf(path) ? [] : `${viewerOf(stop)} asked for ${route}, and came to ${path}`;
  });
  return [...new Set(led), ...refused.map((name) => `${name} could not log in. Write no test that needs ${name}.`)];
}

function viewerOf({ who }: Stop): string {
  return who ?? 'a visitor who is not logged in';
}

function nameOf(route: string): string {
  return /^(?:\/#!?)?\/[^/{]*/.exec(route)?.[0] ?? '/';
}

/** Groups routes into resources, each of which is worth one request. */

import { once } from '../../../core/once.ts';
import { type Route, segmentsOf } from './routes.ts';

/** In routes. One request gives about 25 tests. */
const MOST = 10;
/** Smaller resources share a request, and in a large API more of them do. */
const FEWEST_ALONE = { usual: 3, inLarge: 6 };
const LARGE = 50;
/** It says where the API is, and not which resource. */
const PREFIX = /^(?:api|rest|v\d[\w.]*)$/i;

export interface Resource<One extends Route> {
  name: string;
  routes: One[];
}

export function resourcesOf<One extends Route>(routes: One[]): Resource<One>[] {
  const all = routes.map(({ path }) => segmentsOf(path));
  let shared = 0;
  while (all.length > 1 && all.every((one) => one.length > shared + 1 && one[shared] === all[0]![shared])) shared++;
  // What a path parameter follows is a resource.
  while (shared > 0 && all.some((one) => one[shared]!.startsWith('{'))) shared--;
  return divided(routes, shared, true);
}

function divided<One extends Route>(routes: One[], depth: number, isTop: boolean): Resource<One>[] {
  const groups = new Map<string, { depth: number; routes: One[] }>();
  for (const route of routes) {
    const segments = segmentsOf(route.path);
    const at = segments.findIndex((one, index) => index >= depth && !PREFIX.test(one) && !one.startsWith('{'));
    const stem = segments.slice(0, at === -1 ? depth : at + 1);
    once(groups, `/${stem.join('/')}`, () => ({ depth: at + 1, routes: [] })).routes.push(route);
  }
  const fewest = routes.length > LARGE ? FEWEST_ALONE.inLarge : FEWEST_ALONE.usual;
  const whole: Resource<One>[] = [];
  const small: Resource<One>[][] = [];
  for (const [name, group] of groups) {
    const size = group.routes.length;
    if (size > MOST)
      whole.push(...(group.depth > 0 ? divided(group.routes, group.depth, false) : cut(name, group.routes)));
    else if (isTop && size >= fewest) whole.push({ name, routes: group.routes });
    else {
      const roomy = small.find((pack) => pack.flatMap((one) => one.routes).length + size <= MOST);
      (roomy ?? small[small.push([]) - 1]!).push({ name, routes: group.routes });
    }
  }
  // The parts of a large resource follow its own routes.
  return isTop ? [...whole, ...small.map(joined)] : [...small.map(joined), ...whole];
}

function cut<One extends Route>(name: string, routes: One[]): Resource<One>[] {
  const length = Math.ceil(routes.length / MOST);
  const size = Math.ceil(routes.length / length);
  return Array.from({ length }, (_, at) => ({
    name: at === 0 ? name : `${name} (${at + 1})`,
    routes: routes.slice(at * size, (at + 1) * size),
  }));
}

function joined<One extends Route>(pack: Resource<One>[]): Resource<One> {
  const names = pack.map(({ name }) => name);
  const name = names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(', ');
  return { name, routes: pack.flatMap(({ routes }) => routes) };
}

import { expect, test } from 'vitest';
import type { Station } from '../../../../src/apps/browser/station.ts';
import { shared, withoutClock } from '../../../../src/hunt/outside/browser/blanks.ts';
import { isSafe, pathsIn } from '../../../../src/hunt/outside/browser/paths.ts';
import { surfacesOf } from '../../../../src/hunt/outside/browser/surfaces.ts';
import { tourOf } from '../../../../src/hunt/outside/browser/tour.ts';
import type { Statement } from '../../../../src/hunt/outside/prose.ts';
import type { Visit } from '../../../../src/runtime/browser/protocol.ts';

const ORIGIN = 'http://127.0.0.1:3000';
const said = (text: string): Statement => ({ text, origin: 'spec', file: 'spec.md', line: 1 });

/** Only alice can log in, and every page has the same links. */
async function tour(links: string[], names = ['alice']) {
  const visited: string[] = [];
  let who: string | undefined;
  const page = (asked: string): Visit => {
    const path = who ? asked : '/login';
    const all = who ? links.map((link) => ({ url: new URL(link, ORIGIN).href, text: '' })) : [];
    const tree = `- heading "${path}"`;
    return {
      url: ORIGIN + path,
      status: 200,
      isHtml: true,
      title: '',
      tree,
      links: all,
      asksPassword: !who,
      missed: [],
    };
  };
  const ask = async (kind: string, { path, password }: Record<string, string>): Promise<object> => {
    if (kind === 'visit') return (visited.push(path!), page(path!));
    who = password === 'alice' ? password : undefined;
    return page('/');
  };
  const identities = names.map((name) => ({ name, variables: { email: 'E', password: name } }));
  return {
    visited,
    ...(await tourOf({ ask } as Pick<Station, 'ask'>, { origin: ORIGIN, paths: ['/'], isChosen: false, identities })),
  };
}

test('follows one link of each kind, and none that leaves, logs out or deletes', async () => {
  const { visited } = await tour([
    '/notes/1',
    '/notes/2',
    '/notes/1/delete',
    '/auth/signOut',
    'http://other.example/a',
    '/a.pdf',
    '/#top',
  ]);
  expect(visited).toEqual(['/', '/', '/notes/1']);
  expect([isSafe('/s/end', 'Log out'), isSafe('/n?action=remove'), isSafe('/presets')]).toEqual([false, false, true]);
});

test('takes from the spec only the paths of pages', () => {
  const text =
    'See `/notes`, /about. `POST /save` and `GET /feed`, /notes/:id, /notes/{id}, /api/x, /logout, and/or http://a/b.';
  expect(pathsIn([said(text)])).toEqual(['/notes', '/about', '/feed']);
});

test('makes few surfaces of many pages, each with the log-in form', async () => {
  const seen = await tour(
    Array.from('abcdefghijklmnop', (letter) => `/${letter}`),
    ['alice', 'bob'],
  );
  const surfaces = surfacesOf([seen, seen], [said('It works.')], (text) => text, []);
  expect(seen.isCut).toBe(true);
  expect(surfaces.map(({ name }) => name)).toEqual(['/login, /f', '/, /e, /i', '/a, /d, /h', '/b, /c, /g']);
  for (const { text } of surfaces) expect(text).toMatch(/## \/login \(seen by a visitor[^]*bob could not log in/);
});

test('pages with random ids read the same in every run', async () => {
  const textOf = async (...ids: [string, string]) =>
    surfacesOf(
      [await tour([`/n/${ids[0]}`]), await tour([`/n/${ids[1]}`])],
      [said('It works.')],
      (text) => text,
      [],
    ).at(-1)!.text;
  const text = await textOf('x81kq0z', 'p02mm4a');
  expect(text).toContain('## /n/{id} (seen by alice)\n- heading "/n/…"');
  expect(await textOf('b7-1ccd9', '99zzyx_')).toBe(text);
});

test.each([
  ['- text: took 12 ms', '- text: took 7 ms', '- text: took … ms'],
  ['- text: be kind now', '- text: be brave too', '- text: …'],
  ['- a\n- b', '- a\n- c\n- b', '- a\n- b\n…'],
])('blanks what differs between %j and %j', (one, other, left) => {
  expect([shared(one, other), shared(other, one)]).toEqual([left, left]);
});

test('blanks the clock, and no other number', () => {
  const text = '2027-01-02, 1/2/2027, Sat, Jan 2, 2027 at 9:05 PM, 3 minutes ago, © 2027; 3 of 12, $4.50, Market 12';
  expect(withoutClock(text)).toBe('…, …, … at …, …, © …; 3 of 12, $4.50, Market 12');
});

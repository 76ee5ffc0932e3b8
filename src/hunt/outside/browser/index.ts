/** The mode `browser`: Playwright tests on Chromium, written from the spec and the pages' accessibility trees. */

import { findChromium, findPlaywright } from '../../../apps/browser/chromium.ts';
import { commandFor, companionsOf, ENDING, SAMPLE } from '../../../apps/browser/files.ts';
import { Patience } from '../../../apps/browser/patience.ts';
import { play } from '../../../apps/browser/run.ts';
import { Station } from '../../../apps/browser/station.ts';
import { maskingTyped } from '../../../apps/browser/typed.ts';
import type { Dialect } from '../../../apps/tests/dialect.ts';
import { placeFor } from '../../../apps/tests/place.ts';
import { usageError } from '../../../core/errors.ts';
import type { Scene } from '../../../core/scene.ts';
import { secretFieldsOf } from '../../../project/app.ts';
import type { OpenFront } from '../front.ts';
import { proseOf } from '../prose.ts';
import { ADVICE } from './advice.ts';
import { withoutAddress, withoutClock } from './blanks.ts';
import { excuseFor } from './excuse.ts';
import { facadeOf } from './facade.ts';
import { dropOld, keep } from './keepsakes.ts';

export const openFront: OpenFront = async ({ project, options, copies, credentials, app: start, signal }) => {
  const notes: string[] = [];
  const statements = proseOf(project, options.specs, notes);
  if (statements.length === 0)
    throw usageError(
      'Nothing says what the pages are to do: there is no spec, and no README.',
      'Give one with --spec.',
    );
  findPlaywright(project);
  const chromium = findChromium(project);

  const app = await start();
  const url = app.grant.env?.TESTBITE_URL ?? app.url;
  const { origin, hostname } = new URL(url);
  const secrets = secretFieldsOf(project.config.app?.identities ?? []);
  const mask = maskingTyped(secrets, (text) => credentials.mask(text));
  const hide = (text: string): string => mask([origin, new URL(app.url).origin].reduce(withoutAddress, text));
  const tidy = (text: string): string => withoutClock(hide(text));

  const copy = copies.granting(app.grant).make(1);
  const station = new Station({ project, chromium, copy, hosts: [hostname, 'localhost', '127.0.0.1'], signal });
  const variables = secrets.map(({ variable }) => variable);
  const patience = new Patience({
    async play(test, pace) {
      const { error, ...played } = await play(station, test, pace, variables);
      // Before any of it is cut short, which would hide a credential from the mask.
      for (const sight of played.watched?.sights ?? [])
        Object.assign(sight, { url: tidy(sight.url), tree: tidy(sight.tree) });
      return { ...played, error: error && { ...error, text: hide(error.text) } };
    },
    reset: async () => (await app.death()) === undefined && app.reset().then(() => true),
  });
  const dialect: Dialect = {
    runner: 'Playwright Test',
    sample: SAMPLE,
    fileFor: (mode, slug) => placeFor(project, mode, slug, ENDING),
    companionsOf,
    commandFor,
  };

  const { identities } = credentials;
  const { surfaces, tour } = await facadeOf({
    app,
    station,
    url,
    statements,
    pages: options.pages,
    identities,
    tidy,
    notes,
  });
  dropOld(project);
  return {
    surfaces,
    dialect,
    notes,
    advice: ADVICE,
    async attempt(test, traffic) {
      const { evidence, cause, played } = await patience.judge(test);
      const scene = async (id: string): Promise<Scene> =>
        keep(project, id, played, { mask, learn: (one) => credentials.learn(one) });
      const sent = traffic();
      const excuse = evidence.kind === 'failed' ? excuseFor(test, sent, tour, credentials) : undefined;
      return {
        evidence: excuse ? { kind: 'void', message: excuse } : evidence,
        cause,
        hasReached: sent.length > 0,
        scene,
      };
    },
    close: () => station.close(),
  };
};

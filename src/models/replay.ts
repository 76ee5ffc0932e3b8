/** A recording as a model. It asks nobody, and writes nothing. */

import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { usageError } from '../core/errors.ts';
import type { Secrets } from '../secrets/index.ts';
import { newAccount, noCost } from './account.ts';
import { replyOf } from './answer.ts';
import type { Model, Reply } from './model.ts';
import { seal, type Sealed } from './request.ts';
import { Store } from './store.ts';

export function replayModel(cwd: string, folder: string, secrets: Secrets): Model {
  const stores = storesIn(resolve(cwd, folder), folder, secrets);
  const account = newAccount(`the answers recorded in ${folder}`);
  const tally = { reworded: 0, missing: 0 };

  function find({ id, request }: Sealed): { store: Store; id: string } | undefined {
    const exact = stores.find((store) => store.has(id));
    if (exact) return { store: exact, id };
    const store = stores.find((one) => one.latestLike(request) !== undefined);
    return store && { store, id: store.latestLike(request)! };
  }

  function replay(sealed: Sealed): Reply {
    const found = find(sealed);
    const answer = found?.store.read(found.id);
    if (!answer) {
      tally.missing++;
      return { outcome: 'not-recorded', reason: `${folder} holds no answer to this request` };
    }
    account.recalled++;
    if (found?.id !== sealed.id) tally.reworded++;
    return replyOf(answer);
  }

  function notes(): string[] {
    const models = stores.map(({ dir }) => basename(dir)).join(', ');
    return [
      tally.reworded > 0 &&
        `Matched by target, kind and round, since the prompt has changed: ${tally.reworded} of ${account.recalled} recorded answers.`,
      tally.missing > 0 &&
        `Requests with no answer in ${folder}: ${tally.missing}. To record them, give --model beside --answers.`,
      stores.length > 1 &&
        `${folder} holds the answers of several models, tried in this order: ${models}. To replay one, name its folder.`,
    ].filter((note) => note !== false);
  }

  return {
    account,
    async ask(requests) {
      const replies = requests.map((request) => replay(seal(request, secrets)));
      account.notes = notes();
      return replies;
    },
    async quote(requests) {
      const all = requests.map((request) => seal(request, secrets));
      return all.map((sealed) => ({ request: sealed.request, isStored: find(sealed) !== undefined, cost: noCost() }));
    },
  };
}

/** The folder may be one model's, or hold those of several. */
function storesIn(dir: string, asGiven: string, secrets: Secrets): Store[] {
  let inner: string[];
  try {
    inner = readdirSync(dir, { withFileTypes: true }).flatMap((one) => (one.isDirectory() ? join(dir, one.name) : []));
  } catch (error) {
    throw usageError(
      `--answers got "${asGiven}", which is no folder that can be read (${(error as NodeJS.ErrnoException).code}).`,
      'Name a folder of recorded answers. To record into a new one, give --model as well.',
    );
  }
  return [dir, ...inner.toSorted()].map((one) => new Store(one, secrets)).filter((store) => !store.isEmpty);
}

/** The user's coding agent as a model: prompts go into files, and a later run finds the answers in the store. */

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Project } from '../core/project.ts';
import { pathFrom } from '../project/folders.ts';
import type { Secrets } from '../secrets/index.ts';
import { writeWhole } from '../store/local.ts';
import { newAccount, noCost } from './account.ts';
import { replyOf } from './answer.ts';
import { promptsFolder, storing } from './folders.ts';
import type { Model, Reply } from './model.ts';
import { seal, type Sealed } from './request.ts';
import type { Store } from './store.ts';

export function agentModel(project: Project, store: Store, secrets: Secrets): Model {
  const account = newAccount('agent');
  const folder = promptsFolder(project);
  let isTidy = false;

  function dropStalePrompts(): void {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (!/^[\da-f]{16}\.md$/.test(name)) continue;
      store.withdraw(basename(name, '.md'));
      rmSync(join(folder, name), { force: true });
    }
    isTidy = true;
  }

  function pose(sealed: Sealed): Reply {
    const { id, request } = sealed;
    if (!account.waiting.some((open) => open.id === id)) {
      const file = join(folder, `${id}.md`);
      storing(() => {
        writeWhole(file, request.prompt);
        store.announce(sealed);
      });
      const [promptFile, answerFile] = [pathFrom(project.cwd, file), pathFrom(project.cwd, store.answerFile(id))];
      account.waiting.push({ id, kind: request.kind, promptFile, answerFile, testFile: request.testFile });
    }
    return { outcome: 'waiting' };
  }

  return {
    account,
    async ask(requests) {
      // Not on opening: a run that fails before it asks must leave the prompts that the agent is working on.
      if (!isTidy) storing(dropStalePrompts);
      return requests.map((request) => {
        const sealed = seal(request, secrets);
        const answer = store.read(sealed.id, { mend: true });
        if (answer) account.recalled++;
        return answer ? replyOf(answer) : pose(sealed);
      });
    },
    async quote(requests) {
      const all = requests.map((request) => seal(request, secrets));
      return all.map(({ id, request }) => ({ request, isStored: store.has(id), cost: noCost() }));
    },
  };
}

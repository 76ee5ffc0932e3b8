import { expect, test } from 'vitest';
import type { Mutant } from '../../src/core/mutant.ts';
import type { Witness } from '../../src/core/witness.ts';
import { Survey } from '../../src/engine/survey.ts';
import { openProject } from '../../src/project/project.ts';
import { withoutSecrets } from '../../src/witness/secrecy.ts';
import { isolate, repository } from '../project/folder.ts';

isolate();

test("drops a witness that quotes what only an ignored file holds, unless that file is testbite's own", async () => {
  const { path } = repository({ '.gitignore': 'local.*\n', 'a.py': 'MODE = "staging"' }).write({
    'local.py': 'URL = "db://me:made-up-word@host"\nMODE = "staging"',
    'local.json': '{ "testbite": {}, "original": "reported" }',
    '.testbite/local/.gitignore': '*',
    '.testbite/local/proposal.txt': 'proposed',
  });
  const results = ['as made-up-word', 'staging', 'reported', 'proposed'];
  const witnesses = results.map((text): [Mutant, Witness] => {
    const outcome = { kind: 'returns', text, isLiteral: true } as const;
    const call = { beside: '', imports: [], setup: [], expression: 'f()' };
    return [{ id: text } as Mutant, { ...call, original: outcome, mutated: outcome }];
  });
  const ground = { project: await openProject(path), survey: new Survey(new Map(), []) };
  const kept = await withoutSecrets(ground, new Map(witnesses));
  expect([...kept.keys()].map(({ id }) => id)).toEqual(results.slice(1));
});

import { expect, test } from 'vitest';
import { openProject } from '../../src/project/project.ts';
import { withheldNotes } from '../../src/witness/variables.ts';
import { folder, isolate } from '../project/folder.ts';

isolate();

async function notesIn(files: Record<string, string>): Promise<string[]> {
  const project = await openProject(folder({ 'package.json': '{}', ...files }).path);
  return withheldNotes({ project, suites: { dir: 'api' } });
}

test('names the files of variables that a search runs without, and the remedy', async () => {
  expect(await notesIn({ '.env': 'A=1', 'api/.env.test': 'B=2', 'web/.env': 'C=3' })).toEqual([
    expect.stringMatching(/runs without api\/\.env\.test, \.env, to keep.*a default for each variable.*--no-witness/),
  ]);
});

test('blames neither an example nor a virtual environment', async () => {
  expect(await notesIn({ '.env.example': 'A=', '.env/pyvenv.cfg': '' })).toEqual([]);
});

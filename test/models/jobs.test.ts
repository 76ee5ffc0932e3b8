/** The job that is kept for `resume`. */

import { expect, test } from 'vitest';
import { forgetJob, keepJob, keptJob } from '../../src/jobs/resume.ts';
import { openProject } from '../../src/project/project.ts';
import { isolate, refusal, repository } from '../project/folder.ts';
import { everythingIn, home, open, requests, SECRET } from './asking.ts';

isolate();

const JOB = '.testbite/local/job.json';

test('lists the requests that have a prompt and no answer, until it is forgotten', async () => {
  const place = home().write({ 'src/a.js': '' }).at('src');
  const [project, model] = [await openProject(place.path), await open({}, place)];
  await model.ask(requests(3));
  const [answered, lost, left] = model.account.waiting;
  keepJob(project, ['harden', 'a.js'], model.account.waiting);
  place.write({ [answered!.answerFile]: 'kept' }).remove(lost!.promptFile);
  const above = await openProject(project.packageDir);
  expect(await keptJob(above)).toEqual({ cwd: place.path, words: ['harden', 'a.js'], open: [left] });

  forgetJob(project);
  expect((await refusal(() => keptJob(project))).cause).toContain('no job');
  expect(everythingIn(place.at('..'))).toContain('kept');
  expect(everythingIn(place.at('..'))).not.toContain('Test f2');
});

test('stores no command line that holds a secret', async () => {
  const place = home();
  const project = await openProject(place.path);
  keepJob(project, ['harden', '--model-command', `TOKEN=${SECRET} llm`]);
  expect((await keptJob(project)).words).toBeUndefined();
  expect(everythingIn(place)).not.toContain(SECRET);
});

test.for([
  ['--base', '4e3cab5d2bda75d4da4a051c58759ca6e790447a'],
  ['--answers', '/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/run-Xk3fQ9/answers'],
  ['--model-command', 'OPENAI_API_KEY=$KEY node /tmp/tmp8f3k_x2q/model.mjs --max-tokens 4000'],
  ['--model', 'anthropic/claude-sonnet-4-5-20250929', '--model-url', 'http://127.0.0.1:43127/v1'],
])('takes %j for no secret', async (flags) => {
  const project = await openProject(home().path);
  keepJob(project, ['harden', ...flags]);
  expect((await keptJob(project)).words).toEqual(['harden', ...flags]);
});

test.for([
  ['{"folder": "", "wor', 'damaged'],
  [{ formatVersion: 1, folder: '', words: [1], requests: [] }, 'damaged'],
  [{ formatVersion: 1, folder: '', words: [], requests: [null] }, 'damaged'],
  [{ formatVersion: 1, folder: 'gone', words: [], requests: [] }, 'which is gone'],
  [{ formatVersion: 2 }, 'has format 2'],
] as const)('refuses the job %j', async ([content, cause]) => {
  const project = await openProject(home().write({ [JOB]: content }).path);
  expect((await refusal(() => keptJob(project))).cause).toContain(cause);
});

test('refuses a job that came with the repository', async () => {
  const { path } = repository({ [JOB]: { formatVersion: 1, folder: '', words: ['harden'], requests: [] } });
  expect((await refusal(async () => keptJob(await openProject(path)))).cause).toContain('is committed');
});

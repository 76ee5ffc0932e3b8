/** The tools `get_requests` and `answer_requests`. They work on the job that `testbite resume` would. */

import { existsSync, readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { keptJob } from '../../jobs/resume.ts';
import { decode, MOST_ANSWER_BYTES, plainText } from '../../models/answer.ts';
import { answersFolder, storing } from '../../models/folders.ts';
import { Store } from '../../models/store.ts';
import { openProject } from '../../project/project.ts';
import { secretsOf } from '../../project/secrets.ts';
import { plural } from '../../reports/words.ts';
import { jobPath } from '../../store/job.ts';
import { writeWhole } from '../../store/local.ts';
import { max_time, offset, project as folder, request, resultOf, text } from '../shapes.ts';
import { type Call, LOOKS, type ModelJob, PROPOSES, tool } from '../tool.ts';
import { answersSoFar, carryOut } from './model-jobs.ts';
import { howToAnswer, listed } from './open-requests.ts';
import { type Yield, yielded } from './yield.ts';

const PROMPT_CHARACTERS = 20_000;
const NO_JOB = { cause: 'No job waits for answers.', remedy: 'Start one with harden or hunt.' };

const id = z.string().regex(/^[\da-f]{16}$/, 'This is not the id of a request.');
const given = z.strictObject({
  id,
  text: z.string().optional().describe('The answer. An empty one skips the request.'),
  file: text.optional().describe('In place of text: a file in the project that holds the answer.'),
});

interface Kept {
  project: Project;
  /** Absent when its command line held a secret. */
  resumed?: { job: ModelJob; words: string[] };
  requests: z.output<typeof request>[];
}

export const getRequests = tool({
  name: 'get_requests',
  title: 'Fetch the open requests',
  description:
    'Lists the requests of harden or hunt that have no answer yet, also those of a job from the command line. With an id, it gives that prompt. A fresh context that has not seen the code must answer a black-box request: hand over its promptFile and answerFile, and do not fetch it yourself.',
  input: z.strictObject({
    project: folder,
    id: id.optional().describe('Give the prompt of this request.'),
    offset: offset.describe('Skip this many requests, or with an id this many characters, as `cut` tells you.'),
  }),
  output: resultOf({ requests: z.array(request), prompt: z.string() }),
  annotations: LOOKS,
  async answer(input, call) {
    const kept = await keptFor(call);
    if (!kept && input.id === undefined)
      return { summary: NO_JOB.cause, partial: false, requests: [], next: NO_JOB.remedy };
    const open = kept?.requests ?? [];
    if (input.id === undefined) return stillOpen(open);
    const one = open.find((other) => other.id === input.id);
    if (!one) throw notOpen(input.id);
    const whole = (await secretsOf(kept!.project)).redact(
      readFileSync(call.bounds.inside(kept!.project, one.promptFile), 'utf8'),
    );
    const [start, end] = [input.offset ?? 0, (input.offset ?? 0) + PROMPT_CHARACTERS];
    const rest = `prompt: it has ${whole.length} characters. For more, call again with offset ${end}, or read promptFile.`;
    return {
      summary: `The prompt of request ${one.id}.`,
      partial: false,
      requests: [one],
      prompt: whole.slice(start, end),
      cut: whole.length > end ? [rest] : [],
      next: one.blackBox ? howToAnswer([one]) : 'Answer it, and call answer_requests with its id and your text.',
    };
  },
});

export const answerRequests = tool({
  name: 'answer_requests',
  title: 'Answer requests, and go on',
  description:
    'Stores answers to the requests of harden or hunt. Once none is open, it goes on with that job, as `testbite resume` does, and returns its result or its next requests. Leave `answers` out when they were written to their answerFile. The tests in an answer run in a sandbox, and none is written into the project.',
  input: z.strictObject({ project: folder, answers: z.array(given).max(200).optional(), max_time }),
  output: yielded,
  annotations: PROPOSES,
  more: 'get_requests and get_tests list all that waits, and harden or hunt called again takes an offset.',
  async answer({ answers = [] }, call) {
    const notes = await store(answers, call);
    const before = await keptFor(call);
    if (before?.requests.length) return { ...stillOpen(before.requests), notes };
    // The job may have ended since an earlier call ran out of time, so its absence is no fault yet.
    const result = await call.run<Yield>(answersSoFar(call.project), async (work) => {
      const kept = await keptFor(call);
      if (!kept) throw usageError(NO_JOB.cause, `${NO_JOB.remedy} get_tests lists what an earlier job has yielded.`);
      if (kept.requests.length > 0) return stillOpen(kept.requests);
      if (kept.resumed) return carryOut(kept.project, kept.resumed.job, kept.resumed.words, work);
      throw usageError(
        "The job's command line seemed to hold a secret, so it was not stored.",
        'Start it again. The answers that are stored will be used.',
      );
    });
    return { ...result, notes: [...notes, ...(result.notes ?? [])] };
  },
});

async function keptFor({ project: asked, bounds, jobOf }: Call): Promise<Kept | undefined> {
  if (!existsSync(jobPath(asked))) return undefined;
  const { cwd, words, open } = await keptJob(asked);
  const project = cwd === asked.cwd ? asked : await openProject(bounds.folder(cwd));
  const resumed = words && { words, job: jobOf(words, cwd) };
  return { project, resumed, requests: listed(project, resumed?.job, open) };
}

function stillOpen(requests: Kept['requests']): Pick<Yield, 'summary' | 'partial' | 'requests' | 'next'> {
  const next =
    requests.length > 0 ? howToAnswer(requests) : 'Call answer_requests with no answers, to go on with the job.';
  return { summary: `${plural(requests.length, 'open request')}.`, partial: false, requests, next };
}

/** All or none. Returns notes on those that had an answer already, as they have when a call is made again. */
async function store(answers: z.output<typeof given>[], call: Call): Promise<string[]> {
  if (answers.length === 0) return [];
  const { project = call.project, resumed, requests = [] } = (await keptFor(call)) ?? {};
  const secrets = await secretsOf(project);
  const stored = new Store(answersFolder(project, resumed?.job.options.answers, 'agent'), secrets);
  const notes: string[] = [];
  const writes = answers.flatMap((answer, at) => {
    if (answers.findIndex((other) => other.id === answer.id) < at)
      throw usageError(`Request ${answer.id} is answered twice.`, 'Give one answer for each.');
    const body = secrets.redact(plainText(textOf(answer, call)));
    const open = requests.find((one) => one.id === answer.id);
    if (open) return { file: call.bounds.inside(project, open.answerFile), body };
    if (!stored.has(answer.id)) throw notOpen(answer.id);
    if (stored.read(answer.id)?.text !== body)
      notes.push(`Request ${answer.id} had another answer already, which stays.`);
    return [];
  });
  for (const { file, body } of writes) storing(() => writeWhole(file, body));
  return notes;
}

function textOf(answer: z.output<typeof given>, { project, bounds }: Call): string {
  if ((answer.text === undefined) === (answer.file === undefined))
    throw usageError(`The answer to ${answer.id} needs either \`text\` or \`file\`.`, 'Give one of them.');
  const path = answer.file && bounds.inside(project, answer.file);
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  if (path && !stats?.isFile())
    throw usageError(`${answer.file} is not a file.`, 'Name the file that holds the answer.');
  if ((stats?.size ?? Buffer.byteLength(answer.text!)) > MOST_ANSWER_BYTES)
    throw usageError(`The answer to ${answer.id} is over ${MOST_ANSWER_BYTES / 1024} KB.`, 'Give a shorter one.');
  return path ? decode(readFileSync(path)) : answer.text!;
}

function notOpen(unknown: string): Error {
  return usageError(`No open request has the id ${unknown}, so nothing was done.`, 'get_requests lists the open ones.');
}

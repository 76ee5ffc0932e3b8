/** Lists the requests that wait for the agent, and says who may answer them. */

import { resolve } from 'node:path';
import type { z } from 'zod';
import type { Project } from '../../core/project.ts';
import type { OpenRequest } from '../../models/model.ts';
import type { request } from '../shapes.ts';
import type { ModelJob } from '../tool.ts';

type Listed = z.output<typeof request>;

/** With absolute paths, since another context may stand in another folder. Without the job, any may be black-box. */
export function listed({ cwd }: Project, job: ModelJob | undefined, open: OpenRequest[]): Listed[] {
  const isBlind =
    job?.command === 'hunt'
      ? !job.options.until && (job.options.modes?.some((mode) => mode !== 'assumptions') ?? true)
      : job === undefined;
  return open.map(({ id, kind, promptFile, answerFile }) => ({
    id,
    kind,
    blackBox: kind === 'classify' || (isBlind && kind !== 'assumptions'),
    promptFile: resolve(cwd, promptFile),
    answerFile: resolve(cwd, answerFile),
  }));
}

export function howToAnswer(requests: Listed[]): string {
  return [
    requests.some(({ blackBox }) => blackBox) &&
      'A fresh context must answer each black-box request, since whoever has seen the code repeats its bugs. Start a new subagent for each, and tell it only: "Read PROMPTFILE, write your answer to ANSWERFILE, and open no other file." If you cannot, answer from the prompt alone, and tell the user that you had seen the code.',
    requests.some(({ blackBox }) => !blackBox) &&
      'Answer yourself each request that is not black-box: get_requests with its id gives the prompt.',
    'Change no other file meanwhile. Then call answer_requests, with the answers that are not in their answerFile.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What a digest says of requests that wait for the user's coding agent. */

import type { OpenRequest } from '../../models/model.ts';
import type { Digest, Remark } from '../digest.ts';
import { plural } from '../words.ts';
import { detail } from './parts.ts';

export const ANSWER_THEM = 'Read each prompt, write the answer to its file as plain text, then run `testbite resume`.';

export function waitingDigest(job: string, requests: OpenRequest[]): Digest {
  const [headline, remarks] = [waitingHeadline(requests), requestRemarks(requests)];
  return { job, headline, figures: [], gates: [], remarks, notes: [], isPartial: true, next: [ANSWER_THEM] };
}

export function waitingHeadline({ length }: OpenRequest[]): string {
  return `Waiting for your coding agent to answer ${plural(length, 'request')}.`;
}

export function requestRemarks(requests: OpenRequest[]): Remark[] {
  return requests.map(({ id, kind, mode, promptFile, answerFile }) => ({
    rule: 'request',
    level: 'note',
    fingerprint: id,
    title: `A request of the kind ${kind}${mode === undefined ? '' : `, in the mode ${mode}`}`,
    details: [...detail('Read', promptFile, 'text'), ...detail('Write', answerFile, 'text')],
  }));
}

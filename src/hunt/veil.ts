/** Keeps function bodies out of what a black-box writer or the classifier is told of a failure. */

import type { Project } from '../core/project.ts';
import type { Proposal } from '../trial/proposal.ts';

/** `shown` is what the model has been given already: the façade and the requirements. */
export type Veil = (message: string, test: Proposal, shown: string) => string;

const WORD = /[\p{L}_$][\p{L}\p{M}\d_$]*/gu;
const PLAIN =
  /^(?:[A-Z][a-z]+Error|Error|it|its|is|not|a|to|be|in|at|own|code|fails|throws|expected|cannot|find|module)$/i;

export function veilFor(_project: Project): Promise<Veil> {
  return Promise.resolve((message, test, shown) => {
    const known = new Set(`${shown} ${test.text} ${test.file}`.match(WORD));
    return message.replaceAll(WORD, (word) => (known.has(word) || PLAIN.test(word) ? word : '…'));
  });
}

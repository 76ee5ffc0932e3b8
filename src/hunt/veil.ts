/** Keeps function bodies out of what a black-box writer or the classifier is told of a failure. */

import type { Project } from '../core/project.ts';
import type { Proposal } from '../trial/proposal.ts';

/** `shown` is what the model has been given already: the façade and the requirements. */
export type Veil = (message: string, test: Proposal, shown: string) => string;

export function veilFor(_project: Project): Promise<Veil> {
  throw new Error('not built');
}

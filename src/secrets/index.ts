/** The one door to the secret scanner. */

import { Secrets } from './secrets.ts';

export { hasMask } from '../core/mask.ts';
export { Secrets };

/**
 * The same text with each secret masked. Every line and column keeps its place. `file` tells what kind of text it is.
 *
 * It knows only this text and the environment. Where there is a project, use `(await secretsOf(project)).redact(text)`
 * from src/project/secrets.ts, which also masks a password that a failure or a mutant quotes without its name.
 */
export function redact(text: string, file?: string): string {
  return new Secrets().redact(text, file);
}

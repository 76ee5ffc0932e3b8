/** The named identities of the config, whose values only the tests may see. */

import type { Project } from '../core/project.ts';

/** All that a prompt may say of one. */
export interface Identity {
  name: string;
  /** Its role, in the user's words. */
  about?: string;
  /** By field, such as `token` or `password`: the variable from which a test reads it. */
  variables: Record<string, string>;
}

export interface Credentials {
  identities: Identity[];
  env: Record<string, string>;
  /** Writes each value, also in its usual encodings, as `$VARIABLE`, and masks the sessions that it has been told of. */
  mask(text: string): string;
  /** For a cookie or token that the app has handed out. */
  learn(secret: string): void;
}

/** Throws a usage error when a variable that the config names is not set. */
export function credentialsOf(_project: Project): Credentials {
  throw new Error('not built');
}

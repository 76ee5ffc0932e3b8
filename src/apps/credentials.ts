/** The named identities of the config, whose values only the tests may see. */

import { usageError } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import { secretFieldsOf, valueOf } from '../project/app.ts';
import { Mask } from './mask.ts';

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
  /**
   * Writes each secret value, also in its usual encodings, as `$VARIABLE`, Basic credentials as `base64(user:$VARIABLE)`,
   * and the sessions that it has been told of as `<session>`. A username or the like stays.
   */
  mask(text: string): string;
  /** For a cookie or token that the app has handed out. */
  learn(secret: string): void;
}

/** Throws a usage error when a variable that the config names is not set. */
export function credentialsOf({ config }: Pick<Project, 'config'>): Credentials {
  const given = config.app?.identities ?? [];
  const env: Record<string, string> = {};
  for (const { name, fields } of given) {
    for (const field of fields) {
      const value = valueOf(field);
      if (value !== undefined) env[field.variable] = value;
      else if (typeof field.from !== 'string') {
        throw usageError(
          `The variable ${field.from.env} is not set, and "app.identities.${name}.${field.name}" in the config names it.`,
          `Set it before you run testbite: export ${field.from.env}=…`,
        );
      }
    }
  }
  const mask = new Mask(secretFieldsOf(given));
  return {
    identities: given.map(({ name, about, fields }) => ({
      name,
      about,
      variables: Object.fromEntries(fields.map((field) => [field.name, field.variable])),
    })),
    env,
    mask: (text) => mask.apply(text),
    learn: (secret) => mask.learn(secret),
  };
}

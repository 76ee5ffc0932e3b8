/** Reads the config's `app`, and tells which fields of its identities are secret. */

import { usageError } from '../core/errors.ts';
import type { AppConfig, IdentityConfig } from '../core/project.ts';
import type { ConfigFile } from './config-schema.ts';

type Given = NonNullable<ConfigFile['app']>;

/** Such a field says who someone is, and proves nothing. */
const PUBLIC =
  /^(?:user|login|handle|account|tenant|org|organi[sz]ation|team|group|phone|locale|uid|uuid)$|(?:name|mail|roles?|id)$/i;
const PRIVATE = /sess|token|secret|key|pass|cookie|auth(?!or)|^sid$/i;
const STOCK_WORD =
  /^(?:password|passwd|secret|token|admin|administrator|guest|default|example|testing|tester|login|postgres|\d{1,5})$/i;
const SHORTEST_TELLING = 5;

export function readApp(given: Given, file: string, absolute: (path: string) => string): AppConfig {
  const { openapi, specs = [], pages = [], identities = {}, ...rest } = given;
  return {
    ...rest,
    openapi: openapi === undefined || /^https?:\/\//i.test(openapi) ? openapi : absolute(openapi),
    specs: [specs].flat().map(absolute),
    pages: [pages].flat(),
    identities: readIdentities(identities, file),
  };
}

function readIdentities(given: NonNullable<Given['identities']>, file: string): IdentityConfig[] {
  const taken = new Map<string, string>();
  return Object.entries(given).map(([owner, { about, ...fields }]) => ({
    name: owner,
    about,
    fields: Object.entries(fields).map(([name, from]) => {
      const key = `"app.identities.${owner}.${name}"`;
      const unaccented = `TESTBITE_${owner}_${name}`.normalize('NFD').replaceAll(/\p{M}/gu, '');
      const variable = unaccented.toUpperCase().replaceAll(/\W/g, '_');
      if (taken.has(variable))
        throw usageError(`${taken.get(variable)} and ${key} in ${file} would both be ${variable}.`, 'Rename one.');
      taken.set(variable, key);
      return { name, variable, from: typeof from === 'number' ? String(from) : from };
    }),
  }));
}

/** Absent when its variable is not set, or is empty. */
export function valueOf({ from }: IdentityConfig['fields'][number]): string | undefined {
  return typeof from === 'string' ? from : process.env[from.env] || undefined;
}

export interface SecretField {
  name: string;
  variable: string;
  value: string;
  /** It also turns up where it is no secret, as the password `admin` does. */
  isCommon: boolean;
}

export function secretFieldsOf(identities: IdentityConfig[]): SecretField[] {
  const all = identities.flatMap(({ fields }) => fields).map((field) => ({ ...field, value: valueOf(field) ?? '' }));
  const isPublic = ({ name }: { name: string }): boolean => PUBLIC.test(name) && !PRIVATE.test(name);
  const open = new Set([...identities.map(({ name }) => name), ...all.filter(isPublic).map(({ value }) => value)]);
  return all
    .filter((field) => field.value !== '' && !isPublic(field))
    .map(({ name, variable, value }) => {
      const isCommon = value.length < SHORTEST_TELLING || STOCK_WORD.test(value) || open.has(value);
      return { name, variable, value, isCommon };
    });
}

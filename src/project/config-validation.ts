/** Checks a config against its schema, and words the first fault as a cause and a remedy. */

import { z } from 'zod';
import { distance } from '../core/distance.ts';
import { usageError, type UserError } from '../core/errors.ts';
import { CONFIG_VERSION, configSchema, type ConfigFile } from './config-schema.ts';
import { isRecord, valueAt } from './json.ts';

export function validateConfig(settings: Record<string, unknown>, path: string): ConfigFile {
  // First, because a newer format's keys are no typing mistakes.
  if (typeof settings.version === 'number' && settings.version > CONFIG_VERSION) {
    throw usageError(
      `${path} has version ${settings.version}, and this testbite reads version ${CONFIG_VERSION}.`,
      'Upgrade testbite.',
    );
  }
  const result = configSchema.safeParse(settings);
  if (result.success) return result.data;

  const issue = result.error.issues[0]!;
  const schema = z.toJSONSchema(configSchema);
  const [outer, name] = issue.path;
  const isInPackage = outer === 'packages' && issue.path.length > Number(issue.code !== 'unrecognized_keys') + 1;
  const known = isInPackage
    ? knownKeys(valueAt(schema, 'properties', 'packages', 'additionalProperties'), `packages.${String(name)}.`)
    : knownKeys(schema, '');
  if (issue.code === 'unrecognized_keys') throw unknownKey([...issue.path, issue.keys[0]].join('.'), known, path);
  const key = issue.path.filter((step) => typeof step === 'string');
  const example = valueAt(known.get(key.join('.')), 'examples', 0);
  const subject = `${key.length < issue.path.length ? 'Each entry of ' : ''}"${key.join('.')}"`;
  throw usageError(
    `${subject} in ${path} must be ${issue.message}, but found ${JSON.stringify(valueAt(settings, ...issue.path))}.`,
    example === undefined ? 'Correct or remove it.' : `For example: "${key.at(-1)}": ${JSON.stringify(example)}`,
  );
}

/** The JSON Schema of every key at every depth, by its dotted name. */
function knownKeys(schema: unknown, prefix: string): Map<string, unknown> {
  const properties = valueAt(schema, 'properties');
  return new Map(
    Object.entries(isRecord(properties) ? properties : {}).flatMap(([key, inner]): [string, unknown][] => [
      [prefix + key, inner],
      ...knownKeys(inner, `${prefix}${key}.`),
    ]),
  );
}

function unknownKey(key: string, known: Map<string, unknown>, path: string): UserError {
  // Last parts are compared, so that a key at the wrong depth finds its place.
  const leaf = (name: string): string => name.split('.').pop()!.toLowerCase();
  const farness = (name: string): number =>
    distance(leaf(key), leaf(name)) / Math.max(leaf(key).length, leaf(name).length);
  const names = [...known.keys()];
  const nearest = names.reduce((best, name) => (farness(name) < farness(best) ? name : best));
  const dot = nearest.lastIndexOf('.');
  const hint = `Did you mean "${nearest.slice(dot + 1)}"${dot === -1 ? '' : ` inside "${nearest.slice(0, dot)}"`}?`;
  return usageError(
    `${path} has an unknown key, "${key}".`,
    farness(nearest) <= 0.5 ? hint : `${hint} The keys are: ${names.join(', ')}.`,
  );
}

/** What differs from one model API to the next. */

import { valueAt } from '../../project/json.ts';
import type { Completion, Tokens } from '../provider.ts';

export interface Call {
  name: string;
  prompt: string;
  mostOutput: number;
  /** With no slash at its end. */
  baseURL: string;
  apiKey: string | undefined;
  /** The only way out. */
  fetch: typeof fetch;
}

export interface Vendor {
  /** The variables that may hold its key. The first one that is set counts. */
  keys: string[];
  /** Its own address, and the variable that names another. */
  home?: { url: string; variable: string };
  /** Turns the path of an address, as people write it, into the base of the API. */
  basePath(path: string): string;
  /** May throw at a response that it cannot read. */
  complete(call: Call): Promise<Completion>;
  /** The grounds, where a response is a refusal. The SDKs overlook or choke on some. */
  refusalIn?(body: unknown): string | undefined;
  /** From a response that `complete` could not read. */
  tokensIn?(body: unknown): Tokens | undefined;
}

export function listAt(value: unknown, ...keys: PropertyKey[]): unknown[] {
  const found = valueAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function textAt(value: unknown, ...keys: PropertyKey[]): string | undefined {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' && found !== '' ? found : undefined;
}

export function tokensOf(input: unknown, output: unknown): Tokens | undefined {
  const [inputTokens = 0, outputTokens = 0] = [input, output].map((one) =>
    typeof one === 'number' && one > 0 ? one : 0,
  );
  return inputTokens + outputTokens > 0 ? { inputTokens, outputTokens } : undefined;
}

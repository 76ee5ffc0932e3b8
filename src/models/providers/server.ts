/** A model behind an HTTP API. */

import { TOO_LONG } from '../answer.ts';
import { tariffOf } from '../prices.ts';
import type { Completion, Fault, Provider } from '../provider.ts';
import type { Endpoint } from './endpoint.ts';
import { faultOfBreak, faultOfResponse, wantsLessOutput } from './faults.ts';
import { Broken, post, type Received } from './http.ts';
import { withoutKeys } from './keys.ts';

/** A test file takes two or three thousand tokens, and a reasoning model thinks within the same limit. */
const MOST_OUTPUT = 16_000;
/** Ollama sets memory aside for all of it. */
const MOST_OLLAMA_OUTPUT = 8192;
const MODEST_OUTPUT = 4096;
/** Some servers leave the thinking in the text, with drafts of code in it. */
const THINKING = /^\s*<think>[^]*?(?:<\/think>\s*|$)/;

export async function serverProvider(endpoint: Endpoint): Promise<Provider> {
  const isOllama = endpoint.vendorId === 'ollama';
  const mostOutput = isOllama ? MOST_OLLAMA_OUTPUT : MOST_OUTPUT;
  return {
    name: endpoint.label,
    width: isOllama ? 2 : 4,
    mostOutput,
    tariff: isOllama ? 'none' : await tariffOf(endpoint),
    async call({ prompt }, signal) {
      let attempt = await exchange(endpoint, prompt, mostOutput, signal);
      if (attempt.received && wantsLessOutput(attempt.received)) {
        attempt = await exchange(endpoint, prompt, MODEST_OUTPUT, signal);
      }
      return withoutKeys(resultOf(attempt, endpoint), endpoint);
    },
  };
}

interface Attempt {
  received?: Received;
  broken?: Broken;
  completion?: Completion;
}

async function exchange(endpoint: Endpoint, prompt: string, mostOutput: number, signal: AbortSignal): Promise<Attempt> {
  const { vendor, name, url, key: apiKey } = endpoint;
  const attempt: Attempt = {};
  const send: typeof fetch = async (address, init) => {
    const { username, password, search } = url;
    // Whatever an SDK asks for, it reaches no other host.
    const target = Object.assign(new URL(url.origin), { pathname: new Request(address).url.slice(url.origin.length) });
    Object.assign(target, { username, password, search });
    const headers = Object.fromEntries(new Headers(init?.headers));
    attempt.received = await post(target, headers, init?.body as string, signal).catch((error: unknown) => {
      if (error instanceof Broken) attempt.broken = error;
      throw error;
    });
    if (attempt.received.status >= 300) throw new Error('The server gave no answer.');
    return new Response(attempt.received.text, { headers: { 'content-type': 'application/json' } });
  };
  try {
    const baseURL = url.origin + url.pathname.replace(/\/$/, '');
    attempt.completion = await vendor.complete({ name, prompt, mostOutput, baseURL, apiKey, fetch: send });
  } catch (error) {
    if (!attempt.received && !attempt.broken) throw error;
  }
  return attempt;
}

function resultOf({ received, broken, completion }: Attempt, endpoint: Endpoint): Completion | Fault {
  if (!received) return faultOfBreak(broken!, endpoint);
  if (received.status >= 300) return faultOfResponse(received, endpoint);
  if (received.isTooLong) return TOO_LONG;
  const { vendor } = endpoint;
  const refusal = vendor.refusalIn?.(received.body);
  if (refusal)
    return { outcome: 'refused', text: refusal, tokens: completion?.tokens ?? vendor.tokensIn?.(received.body) };
  if (!completion) return faultOfResponse(received, endpoint);
  return { ...completion, text: completion.text.replace(THINKING, '') };
}

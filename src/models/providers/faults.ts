/** Names what went wrong with a call to a server, and says what to do next. */

import { valueAt } from '../../project/json.ts';
import type { Fault } from '../provider.ts';
import type { Endpoint } from './endpoint.ts';
import type { Broken, Received } from './http.ts';
import { listAt, textAt } from './vendor.ts';

const DOES_NOT_FIT = /context[ _](?:length|size|window)|too (?:long|large)|exceeds the maximum number of tokens/i;
const OUTPUT_LIMIT = /max_(?:completion_|output_|new_)?tokens|maxOutputTokens|in the completion/;

export function faultOfBreak({ message, wasSent }: Broken, { where }: Endpoint): Fault {
  const remedy = /CERT|SIGNATURE/.test(message)
    ? 'If you trust its certificate, name the file of its authority in NODE_EXTRA_CA_CERTS.'
    : `Check that the server at ${where} is running, and that this machine can reach it.`;
  return wasSent
    ? { lapse: 'unreachable', reason: `${where} broke off (${message})`, remedy, next: 'retry', mayBeBilled: true }
    : { lapse: 'unreachable', reason: `${where} cannot be reached (${message})`, remedy, next: 'halt' };
}

export function faultOfResponse(received: Received, { where, keyRemedy, nameRemedy }: Endpoint): Fault {
  const { status, body, text } = received;
  const said = messageIn(received);
  const reason = `${where} answered ${status}${said && `: ${said}`}`;
  const fault = (lapse: Fault['lapse'], next: Fault['next'], remedy?: string): Fault => ({
    lapse,
    reason,
    remedy,
    next,
  });
  const billing = "Check the account's credit, quota and spending limit, or choose another model.";

  if (status < 300) {
    const unread = `${where} answered in a form that is not this API's${said && `: ${said}`}`;
    return { ...fault('server-error', 'go-on', nameRemedy), reason: unread, mayBeBilled: true };
  }
  if (status < 400) return fault('rejected', 'halt', 'Redirects are not followed. Give the final address.');
  // Gemini answers a wrong key with 400.
  if (status === 401 || status === 403 || text.includes('API_KEY_INVALID'))
    return fault('unauthorised', 'halt', keyRemedy);
  if (status === 402 || isSpent(body)) return fault('rate-limited', 'halt', billing);
  if (status === 404 || status === 405) return fault('rejected', 'halt', nameRemedy);
  const waitMs = waitOf(received);
  if (status === 429) return { ...fault('rate-limited', 'retry', 'Wait for the rate limit to pass.'), waitMs };
  if (status >= 500 || status === 408 || status === 409) {
    return { ...fault('server-error', 'retry', 'Wait until the server is well again.'), waitMs };
  }
  if (status === 413 || DOES_NOT_FIT.test(said)) return fault('rejected', 'go-on');
  return fault('rejected', 'go-on', "Mend what the server's message names, or choose another model.");
}

/** Old and small models refuse a limit on output that is above their own. */
export function wantsLessOutput(received: Received): boolean {
  return (received.status === 400 || received.status === 422) && OUTPUT_LIMIT.test(messageIn(received));
}

function messageIn({ body, text }: Received): string {
  const said = textAt(body, 'error', 'message') ?? textAt(body, 'error') ?? textAt(body, 'message');
  return (said ?? text).slice(0, 16_384).trim();
}

/** A limit that no short wait lifts, as each vendor tells of it. */
function isSpent(body: unknown): boolean {
  const error = valueAt(body, 'error');
  const quotas = listAt(error, 'details').flatMap((detail) => listAt(detail, 'violations'));
  return (
    valueAt(error, 'details', 'error_code') === 'enforced_spend_limit_reached' ||
    [valueAt(error, 'type'), valueAt(error, 'code')].includes('insufficient_quota') ||
    quotas.some((quota) => /PerDay|Daily/.test(textAt(quota, 'quotaId') ?? ''))
  );
}

function waitOf({ headers, body }: Received): number | undefined {
  const after = String(headers['retry-after']);
  const delay = listAt(body, 'error', 'details')
    .map((detail) => textAt(detail, 'retryDelay'))
    .find(Boolean);
  return [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Number.parseFloat(delay ?? '') * 1000,
    Date.parse(after) - Date.now(),
  ].find((ms) => ms >= 0);
}

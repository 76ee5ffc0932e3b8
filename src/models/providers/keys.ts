/** Servers quote the key that they were sent, and the scanner does not know every key for one. */

import { masked } from '../../core/mask.ts';
import type { Completion, Fault } from '../provider.ts';
import type { Endpoint } from './endpoint.ts';

/** A shorter key is a placeholder, such as `none`, and may well be a word of the answer. */
const SHORTEST_KEY = 8;

export function withoutKeys(result: Completion | Fault, { key = '', url }: Endpoint): Completion | Fault {
  const keys = [key, url.password].filter((one) => one.length >= SHORTEST_KEY);
  const hide = (text: string): string =>
    keys.reduce((rest, one) => rest.replaceAll(one, masked(one, [{ start: 0, end: one.length }])), text);
  // OpenAI shows both ends of a wrong key, with stars between them.
  const hideEnds = (text: string): string => text.replaceAll(/[\w-]{0,40}\*{4,}[\w-]*/g, '…');
  return 'lapse' in result
    ? { ...result, reason: hideEnds(hide(result.reason)) }
    : { ...result, text: hide(result.text) };
}

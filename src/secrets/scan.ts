/** Finds the secrets that a text gives away by itself. */

import type { Span } from '../core/source.ts';
import { addressSecrets } from './addresses.ts';
import { hasMask } from '../core/mask.ts';
import { isRandom } from './looks.ts';
import { namedSecrets } from './named.ts';
import { privateKeySecrets } from './private-keys.ts';
import { tokenSecrets } from './tokens.ts';

const SETTINGS =
  /(?:^|\/)\.(?:env(?:\.(?![cm]?[jt]s$)[^/]*)?|envrc|npmrc|pypirc|dev\.vars)$|\.(?:env|ya?ml|ini|cfg|conf|properties)$/;

const VARIABLES = /(?:^|\/)\.env(?:\.(?![cm]?[jt]s$)[^/]*)?$|\.env$/;
const LONG_VALUE = /=['"]?([\w+/=-]{16,400})['"]?(?=[ \t]{0,40}(?:#|$))/dgm;

export function scan(text: string, file = ''): Span[] {
  return [
    ...tokenSecrets(text),
    ...privateKeySecrets(text),
    ...addressSecrets(text),
    ...namedSecrets(text, SETTINGS.test(file)),
    ...(VARIABLES.test(file) ? randomVariables(text) : []),
  ].filter(({ start, end }) => !hasMask(text.slice(start, end)));
}

/** A `.env` file is made for secrets, so there a random value is one under any name. */
function randomVariables(text: string): Span[] {
  return [...text.matchAll(LONG_VALUE)].flatMap(({ 1: value, indices }) => {
    const [start, end] = indices![1]!;
    return isRandom(value!) ? { start, end } : [];
  });
}

/** Finds the secrets that a text gives away by itself. */

import type { Span } from '../core/source.ts';
import { addressSecrets } from './addresses.ts';
import { hasMask } from '../core/mask.ts';
import { namedSecrets } from './named.ts';
import { privateKeySecrets } from './private-keys.ts';
import { tokenSecrets } from './tokens.ts';

const SETTINGS =
  /(?:^|\/)\.(?:env(?:\.(?![cm]?[jt]s$)[^/]*)?|envrc|npmrc|pypirc|dev\.vars)$|\.(?:env|ya?ml|ini|cfg|conf|properties)$/;

export function scan(text: string, file = ''): Span[] {
  return [
    ...tokenSecrets(text),
    ...privateKeySecrets(text),
    ...addressSecrets(text),
    ...namedSecrets(text, SETTINGS.test(file)),
  ].filter(({ start, end }) => !hasMask(text.slice(start, end)));
}

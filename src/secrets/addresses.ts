/** Finds the password in an address, and the credentials of an Authorization header. */

import type { Span } from '../core/source.ts';
import { isRandom, isStandIn, isUnlikeWords } from './looks.ts';

/** The last `@` ends the password, which people often leave unescaped. */
const USER_INFO = /(?::\/\/[^\s:/'"`\\]{0,100}:|:thin:\w{1,100}\/)([^\s/'"`\\]{4,200})@(?=[\w[${/])/dg;
const LONE_TOKEN = /:\/\/([\w-]{16,200})(?::[\w-]{0,20})?@/dg;
const CURL_USER = / (?:-u|--user)[ =]['"]?[\w.@-]{1,100}:([^\s'"`\\]{4,200})/dg;
const SCHEME = /\b(?:[Bb]earer|Basic|Token|token|ApiKey|Bot) ([\w+/.~-]{8,}=*)/dg;

export function addressSecrets(text: string): Span[] {
  const find = (pattern: RegExp, isSecret: (value: string, start: number) => boolean): Span[] =>
    [...text.matchAll(pattern)].flatMap(({ 1: value, indices }) => {
      const [start, end] = indices![1]!;
      return isSecret(value!, start) && !isStandIn(value!) ? { start, end } : [];
    });
  const isInHeader = (start: number): boolean => /authorization/i.test(text.slice(Math.max(0, start - 40), start));
  return [
    ...find(USER_INFO, () => true),
    ...find(LONE_TOKEN, isUnlikeWords),
    ...find(CURL_USER, () => true),
    ...find(SCHEME, (value, start) => {
      if (isInHeader(start) || text.endsWith('earer ', start)) return isUnlikeWords(value) || value.length >= 16;
      return value.length >= 12 && isRandom(value);
    }),
  ];
}

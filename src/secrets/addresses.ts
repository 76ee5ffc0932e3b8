/** Finds credentials by their place: in an address, an Authorization header, or a call that logs in or signs. */

import type { Span } from '../core/source.ts';
import { isRandom, isStandIn, isUnlikeWords } from './looks.ts';

/** The last `@` ends the password, which people often leave unescaped. */
const USER_INFO =
  /(?::\/\/[^\s:/'"`\\]{0,100}:|:thin:\w{1,100}\/)(?!\d+[/?#]|[/$*{])([^\s'"`\\]{4,200})@(?=[\w[${/])/dg;
const LONE_TOKEN = /:\/\/([\w-]{16,200})(?::[\w-]{0,20})?@/dg;
const CURL_USER = / (?:-u|--user)[ =]['"]?[\w.@-]{1,100}:([^\s'"`\\]{4,200})/dg;
const SECOND_ARGUMENT =
  /(?:(?:[lL]og|[sS]ign)_?[iI]n|authenticate|createHmac|jwt\.(?:sign|verify|encode|decode))\((?:\{[^{}\n]{0,200}\}|[^,()\n]{1,100}),\s{0,40}b?(?:'([^'\s\\]{7,200})'|"([^"\s\\]{7,200})")/dg;
const SCHEME = /(?:earer|asic|oken|iKey) ([\w+/.~-]{8,}=*)/dg;

export function addressSecrets(text: string): Span[] {
  const find = (pattern: RegExp, isSecret: (value: string, start: number) => boolean): Span[] =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const [start, end] = indices![1] ?? indices![2]!;
      const value = text.slice(start, end);
      return isSecret(value, start) && !isStandIn(value) ? { start, end } : [];
    });
  const isInHeader = (start: number): boolean => /authorization/i.test(text.slice(Math.max(0, start - 40), start));
  return [
    ...find(USER_INFO, () => true),
    ...find(LONE_TOKEN, isUnlikeWords),
    ...find(SECOND_ARGUMENT, isUnlikeWords),
    ...find(CURL_USER, () => true),
    ...find(SCHEME, (value, start) => {
      if (isInHeader(start) || text.endsWith('earer ', start)) return isUnlikeWords(value) || value.length >= 16;
      return value.length >= 12 && isRandom(value);
    }),
  ];
}

/** Tells whether a name is that of a secret, and whether a value under that name is one. */

import { isRandom, isStandIn, isUnlikeWords, wordsOf } from './looks.ts';

/** `sure`: whatever it holds is a secret. `likely`: unless it is words. `possible`: if it is random. */
export type Suspicion = 'sure' | 'likely' | 'possible';

export const SHORTEST_SECRET = 6;

const PASSWORD = /(?:pass(?:word|wd|phrase|code)|secret|apikey)s?$/;
const SURE_PAIR =
  /(?:api|access|auth|secret|private|signing|encryption|master|license|account|app|client) ?key$|(?:api|access|auth|refresh|bearer|bot|admin|secret) ?token$|(?:db|smtp|mail|admin|user|database) ?(?:pass|pwd|pw)$/;
const LIKELY = /^(?:pass|pwd|pw|credentials?|creds|auth|authorization|salt|pepper)$|token$/;
/** Such a name is about a secret, and holds none. */
const ABOUT =
  /^(?:name|id|url|uri|path|file|dir|field|label|type|kind|header|regex|re|pattern|message|msg|error|hint|prefix|length|chars|charset|alphabet|endpoint|algorithm|method|format|sock|version|ttl)s?$/;

export function suspicionOf(name: string): Suspicion | undefined {
  const words = wordsOf(name).filter((word) => !/^\d/.test(word));
  const last = words.at(-1) ?? '';
  // The shell's `PWD` is a folder.
  if (ABOUT.test(last) || /^(?:OLD)?PWD$/.test(name) || words.includes('public') || words.includes('publishable'))
    return undefined;
  if (PASSWORD.test(last) || SURE_PAIR.test(words.slice(-2).join(' '))) return 'sure';
  const pairs = words.map((word, at) => `${words[at - 1] ?? ''} ${word}`);
  if (LIKELY.test(last) || pairs.some((pair) => PASSWORD.test(pair) || SURE_PAIR.test(pair))) return 'likely';
  return words.some((word) => /^(?:key|token|sig|session|cookie)s?$/.test(word)) ? 'possible' : undefined;
}

export function isSecretUnder(name: string, suspicion: Suspicion, value: string): boolean {
  if (value.length < SHORTEST_SECRET || isStandIn(value)) return false;
  if (suspicion === 'possible') return value.length >= 16 && /^[\w+/=.%-]+$/.test(value) && isRandom(value);
  if (suspicion === 'likely') return value.length >= 7 && !/\s/.test(value) && isUnlikeWords(value);
  if (isUnlikeWords(value)) return true;
  // `RESET_PASSWORD = 'auth/reset-password'` and `apiKey: 'STRIPE_API_KEY'` are names themselves.
  const words = wordsOf(value);
  const isName = /^[\w./:#-]+$/.test(value) && wordsOf(name).every((word) => words.includes(word));
  return !(isName && (wordsOf(name).length > 1 || /[./:#]/.test(value))) && !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
}

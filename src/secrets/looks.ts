/** Tells by its looks whether a value is random, made of words, or only stands in for a secret. */

const VOWEL = /[aeiouy]/;
const COMMON_CLUSTERS = new Set(
  `bj bl br bs cc ch ck cl cr ct dd dl dr ds ff fl fr ft gg gh gl gn gr gs gt ht ld lf ll ls lt mb mm mp ms nc nd nf ng
   nk nl nn ns nt nv ph pl pp pr ps pt rc rd rf rg rk rl rm rn rr rs rt rv sc sh sk sl sm sp ss st sw tc th tl tr ts tt
   tw wh wn wr ws xc xp xt`.split(/\s+/),
);
/** Words of which placeholders, labels and types are made. */
const STOCK_WORDS = new Set(
  `a abc access admin an and another any api app array auth authorization bad bar base basic baz bearer big boolean
   buffer bytes change changeme client confirm correct credential credentials current data database db default demo dev
   dummy empty env error example expired fake false field float foo goes guest header here hidden id in include input
   insert int invalid is key keys label local long masked me missing mock my mypassword mysecret mysql name new nil no
   none not null number oauth object of old omit optional origin other pass passphrase passwd password passwords
   placeholder postgres private public pwd qux real redacted redis refresh replace required reset root salt same sample
   secret secrets session set sha short some str string test testing text the this todo token tokens true type uint
   different incorrect mismatch strong weak undefined unknown unset user username utf valid value with wrong x your`.split(
    /\s+/,
  ),
);
const TECHNICAL_NUMBER = /(?<=int|float|base|sha|utf|oauth|md|[hre]s)(?:1|2|5|8|16|32|64|256|384|512)(?!\d)/gi;
const REFERENCE = /\$\{[^}]*\}?|\{\{[^}]*|\$\(\w+|#?\{[\w.[\]!:]*\}|%\(\w+\)|%[sd]\b/g;
const TEMPLATE = /^\$\{|^\{\{|^\$[A-Z_a-z]+$|^%\w+%$|^<.*>$|^\[.*\]$|x{5}|X{5}|\*{3}|(?:\.{3}|…)$/;
const PLACE = /^(?:\.{0,2}|~)\/[\w.@-]+(?:\/|$)|^[A-Z]:\\|^[a-z]+:\/\/|^[\w./-]+\.(?:pem|key|json|txt|ya?ml|[jt]s|py)$/;
const PATTERN = /^\^[[(.\\]|^\.[*+]|\\[dwsb][+*{]|\[\^?(?:a-z|A-Z|0-9)|\(\?[:=!<]/;
const LABEL = /^\p{Lu}\p{Ll}+ (?:\p{Ll}\D*|\p{L}+(?: \p{L}+)?)$|^\s|[\s:]$|[^ -~]/u;
const PROSE = /\b(?:must|should|is|are|not|be|your|please|enter|invalid|required|least|too|the|cannot|does|for|to)\b/i;

export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** The share of neighbouring letters and digits that words would not have: about 0.2 in names, and 0.7 in keys. */
function oddness(value: string): number {
  let [pairs, odd] = [0, 0];
  for (const [piece] of value.matchAll(/[A-Za-z\d]+/g)) {
    for (let at = 1; at < piece.length; at++, pairs++) if (isOdd(piece[at - 1]!, piece[at]!)) odd++;
  }
  return pairs === 0 ? 0 : odd / pairs;
}

function isOdd(first: string, second: string): boolean {
  if (first <= '9' || second <= '9') return first <= '9' !== second <= '9';
  if (first >= 'a' && second < 'a') return true;
  const pair = (first + second).toLowerCase();
  return !VOWEL.test(pair) && !COMMON_CLUSTERS.has(pair);
}

/** As in an alphabet, or a row of one letter. */
export function isOrderly(value: string): boolean {
  let steps = 0;
  for (let at = 1; at < value.length; at++) {
    const step = (value.charCodeAt(at) | 0x20) - (value.charCodeAt(at - 1) | 0x20);
    if (step === 0 || step === 1) steps++;
  }
  return steps > 0.6 * value.length;
}

export function isRandom(value: string, least = 0.45): boolean {
  // Hexadecimal has too many digits in a row to be odd.
  const isHex = /^[\da-f]{16,}$/i.test(value) && /[a-f]/i.test(value);
  return (
    (isHex || oddness(value) >= least) && new Set(value).size >= Math.min(8, value.length / 2) && !isOrderly(value)
  );
}

/** Whether it has what words lack: digits among its letters, or no way to say it. */
export function isUnlikeWords(value: string): boolean {
  const rest = value.replaceAll(TECHNICAL_NUMBER, '');
  return (/\d/.test(rest) && /[A-Za-z]/.test(rest)) || (value.length >= 12 && isRandom(value));
}

/** A placeholder, a reference, a path, a pattern or a message: what a secret's name is often given in its stead. */
export function isStandIn(value: string): boolean {
  if (PATTERN.test(value) || !/[\p{L}\d]/u.test(value)) return true;
  const rest = value.replaceAll(REFERENCE, '');
  if (rest.length >= 16 && !/\s/.test(rest) && isRandom(rest)) return false;
  if (TEMPLATE.test(value) || PLACE.test(value) || (rest !== value && !isUnlikeWords(rest))) return true;
  if (/\s/.test(value) && (PROSE.test(value) || LABEL.test(value))) return true;
  if (isOrderly(value) && (value.length < 12 || new Set(value).size < 4)) return true;
  const words = wordsOf(value.replaceAll(TECHNICAL_NUMBER, ''));
  return words.every((word) => STOCK_WORDS.has(word) || /^\d$/.test(word));
}

/** Blanks what would differ in the next run. Requests are keyed by their hash, so a page has to read the same each time. */

const MONTH = String.raw`(?:(?:Jan|Febr?)(?:uary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Oct(?:ober)?|(?:Sept?|Nov|Dec)(?:ember)?)\.?`;
const DAY = '(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? )?';
/** Two looks a second apart cannot tell that these will change. */
const OF_THE_CLOCK = new RegExp(
  [
    String.raw`\b\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:?\d\d)?)?`,
    String.raw`\b\d{1,2}([/.])\d{1,2}\1\d{4}\b`,
    String.raw`\b${DAY}(?:${MONTH} \d{1,2}(?:st|nd|rd|th)?|\d{1,2} ${MONTH})(?:,? \d{4})?\b`,
    String.raw`\b\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp][Mm])?\b`,
    String.raw`\b(?:\d+|an?|a few) (?:second|minute|hour|day|week|month|year)s? ago\b|\b[Jj]ust now\b`,
    String.raw`(?<=(?:©|Copyright) ?(?:\d{4} ?[-–] ?)?)\d{4}\b`,
    String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`,
  ].join('|'),
  'g',
);
const WORDS = /([\p{L}\p{N}_-]+)/u;

export function withoutAddress(text: string, origin: string): string {
  const { host } = new URL(origin);
  return text
    .replaceAll(`${origin}/`, '/')
    .replaceAll(origin, '')
    .replaceAll(host, '…')
    .replaceAll(encodeURIComponent(host), '…');
}

export function withoutClock(text: string): string {
  return text.replaceAll(OF_THE_CLOCK, '…');
}

/** What two looks at a page share. It is the same whichever comes first, but for the order of lines that have moved. */
export function shared(one: string, other: string): string {
  const [lines, others] = [one.split('\n'), other.split('\n')];
  if (lines.length === others.length) return lines.map((line, at) => sharedInLine(line, others[at]!)).join('\n');
  const kept = lines.filter((line) => others.includes(line));
  return [...kept, '…'].join('\n');
}

function sharedInLine(one: string, other: string): string {
  if (one === other) return one;
  const [words, others] = [one.split(WORDS), other.split(WORDS)];
  const isAligned = words.length === others.length;
  const differs = (at: number): boolean => words[at] !== others[at];
  const first = words.findIndex((_, at) => differs(at));
  // Two random sentences may share a word by chance, so only a lone word is blanked in place.
  const isLone =
    isAligned && words.every((_, at) => !differs(at) || (/\d|.{12}/.test(words[at]! + others[at]!) && at % 2 === 1));
  if (isLone) return words.map((word, at) => (differs(at) ? '…' : word)).join('');
  const role = /^\s*- [\w/]+:? /.exec(one)?.[0] ?? '';
  return `${first > 0 && other.startsWith(role) ? role : /^\s*(?:- )?/.exec(one)![0]}…`;
}

/** Reads one of Playwright's errors: which assertion or action failed, on what, and whether that was found. */

import type { Compared } from '../../core/run.ts';

const MATCHER =
  /^(?:\w*Error: |Timed out \d+ms waiting for )*(expect\((\w+)\)\.(?:resolves\.|rejects\.)?(not\.)?(\w+)\(.*)/m;
const NOT_FOUND = /^(?:Error: element\(s\) not found|Received(?: \w+)?: +<element\(s\) not found>)/m;
const RESOLVED = /locator resolved to (?:(\d+) elements?|(?:visible |hidden )?<)/g;
const MISUSE =
  /Matcher error|(?:expected|received) value must|can be only used with|^Error: (?!expect\(|element\(s\))/m;
const TIMED_OUT = /Timeout \d+ms exceeded\.?/;
/** Differs with the time allowed. */
const TIME = /^Timeout: +\d+ms\n?/gm;

export interface Complaint {
  /** Less the log of the call, and the time allowed. */
  text: string;
  log: string;
  /** `receiver` is `locator`, `page`, or `received` for a plain value. */
  assertion?: { receiver: string; matcher: string; isNegated: boolean; isMisused: boolean; compared?: Compared };
  locator?: string;
  /** The locator matched no element. */
  isUnmatched: boolean;
  hasWaited: boolean;
}

export function complaintIn(error: string): Complaint {
  const [whole = '', log = ''] = error.split(/\n+Call [lL]og:\n/);
  const said = whole.replaceAll(TIME, '').replace(TIMED_OUT, 'it timed out.').trim();
  const locator = (/^Locator: +(.*)/m.exec(said) ?? /waiting for ((?:getBy|locator|frameLocator).*)/.exec(log))?.[1];
  const found = [...log.matchAll(RESOLVED)].at(-1);
  const isEmpty = found === undefined || found[1] === '0';
  const match = MATCHER.exec(said);
  if (!match) {
    const hasWaited = TIMED_OUT.test(whole);
    return { text: said, log, locator, isUnmatched: hasWaited && locator !== undefined && isEmpty, hasWaited };
  }

  const [line, heading, receiver = '', not, matcher = ''] = match;
  const rest = said.slice(match.index + line.length);
  const compared = statedIn(rest) ?? differingIn(rest, matcher);
  // What the page says may look like an error too.
  const isMisused = MISUSE.test(rest.replaceAll(/"(?:\\.|[^"\\])*"|^[-+ ] .*/gm, ''));
  const isNone = matcher === 'toHaveCount' && compared ? compared.actual === '0' : NOT_FOUND.test(rest) || isEmpty;
  // Both values in a line each, also where Playwright gives a diff of many.
  const values = compared && !isMisused ? [`Expected: ${compared.expected}`, `Received: ${compared.actual}`] : [rest];
  return {
    text: [heading, ...(locator && compared ? [`Locator: ${locator}`] : []), ...values].join('\n'),
    log,
    assertion: { receiver, matcher, isNegated: not !== undefined, isMisused, compared },
    locator,
    isUnmatched: receiver === 'locator' && !isMisused && isNone,
    hasWaited: !isMisused && (receiver !== 'received' || TIMED_OUT.test(log)),
  };
}

function statedIn(text: string): Compared | undefined {
  const after = (label: string): string | undefined =>
    new RegExp(String.raw`^${label}(?: [\w ]+)?: +((?:not )?"(?:\\.|[^"\\])*"$|.*)`, 'm')
      .exec(text)?.[1]
      ?.replaceAll(/\s+/g, ' ');
  const [expected, actual] = [after('Expected'), after('Received')];
  return expected === undefined || actual === undefined ? undefined : { expected, actual };
}

function differingIn(text: string, matcher: string): Compared | undefined {
  const lines = /^- Expected.*\n\+ Received.*\n\n([^]*)/m.exec(text)?.[1]?.split('\n');
  if (!lines) return undefined;
  const side = (other: string): string => {
    const own = lines
      .filter((line) => !line.startsWith(other))
      .map((line) => (line.startsWith('@@') ? '…' : line.slice(1)));
    const value = own.join(' ').replaceAll(/\s+/g, ' ').trim();
    if (/^(?:Array|Object) [[{]/.test(value)) return value.replaceAll(/\b(?:Array|Object) (?=[[{])|,(?= [\]}])/g, '');
    return matcher === 'toMatchAriaSnapshot' ? value : JSON.stringify(value);
  };
  return { expected: side('+'), actual: side('-') };
}

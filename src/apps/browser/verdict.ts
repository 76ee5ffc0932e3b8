/** Tells what a Playwright test says of the app. Only an assertion on something that was found speaks of it. */

import { hostOf, isLoopback } from '../../core/allowance.ts';
import type { Compared, Failure, Thrown } from '../../core/run.ts';
import type { Watched } from '../../runtime/browser/protocol.ts';
import { placeIn } from '../../trial/blame.ts';
import type { Evidence, Subject } from '../../trial/evidence.ts';
import { describe, inOneLine } from '../../trial/wording.ts';
import type { Played } from './run.ts';

const LONGEST_TREE = 4000;
const MATCHER =
  /^(?:\w*Error: |Timed out \d+ms waiting for )*expect\((\w+)\)\.(?:resolves\.|rejects\.)?(not\.)?(\w+)\(/m;
const NOT_FOUND = /^(?:Error: element\(s\) not found|Received(?: \w+)?: +<element\(s\) not found>)/m;
const RESOLVED = /locator resolved to (?:(\d+) elements?|<)/g;
const UNREACHED =
  /net::ERR_\w+|\bECONN(?:REFUSED|RESET)\b|socket hang up|(?:Page|Target) crashed|browserType\.connect:/;
/** Lines that differ with the time allowed, or that only point to files. */
const PASSING = /^\s*(?:Timeout: +\d+ms|- Timeout \d+ms exceeded.*)\n?|Timed out \d+ms waiting for /gm;
const ANCHOR = 'To claim that something is missing or wrong, assert on the text of an element that is there.';

export interface Verdict {
  evidence: Evidence;
  /** The matcher and what it was applied to. */
  cause?: string;
  /** Whether more time might have changed it. */
  hasWaited?: boolean;
}

export function verdictOn({ stopped, hasPassed, error, watched }: Played, test: Subject): Verdict {
  if (stopped !== undefined) return { evidence: { kind: 'void', message: stopped } };
  if (hasPassed) return { evidence: { kind: 'passed' } };
  if (!error) return { evidence: { kind: 'faulty', message: 'it is skipped, or runs no test' } };

  const [whole = '', log = ''] = error.text.split(/\n+Call [lL]og:\n/);
  const said = whole
    .replaceAll(PASSING, '')
    .replace(/Timeout \d+ms exceeded\./, 'it timed out.')
    .trim();
  const hindrance = watched && hindranceIn(watched);
  if (hindrance) return { evidence: { kind: 'void', message: hindrance } };
  const match = MATCHER.exec(said);
  const unreached = !match && UNREACHED.exec(said)?.[0];
  if (unreached) return { evidence: { kind: 'void', message: `the browser got no answer: ${unreached}` } };

  const [, receiver, not = '', matcher] = match ?? [];
  const text = said.slice(match?.index ?? 0).replace(/^Error: /, '');
  const thrown: Thrown = { ...error, text, compared: comparedIn(text) };
  const failure: Failure = { kind: 'assertion', test: { file: test.file, name: test.name }, message: text, thrown };
  const locator = (/^Locator: +(.*)/m.exec(said) ?? /waiting for ((?:getBy|locator|frameLocator).*)/.exec(log))?.[1];
  const hasWaited = match
    ? receiver !== 'received' || /Timeout \d+ms exceeded/.test(log)
    : /Timeout \d+ms exceeded/.test(whole);
  const place = placeIn(failure, test);
  const faulty = (why: string): Verdict => ({
    evidence: {
      kind: 'faulty',
      message: [why, place && `At \`${place.code}\``, ...pagesIn(watched)].filter(Boolean).join('\n'),
    },
    hasWaited,
  });

  if (watched?.dismissed !== undefined)
    return faulty(
      `the page asked ${JSON.stringify(watched.dismissed)}, and the test did not answer. Before the click, add \`page.once('dialog', (dialog) => dialog.accept())\`, or \`dismiss()\`.`,
    );
  const several = /strict mode violation: (.*) resolved to (\d+) elements/.exec(said);
  if (several) return faulty(`the locator ${several[1]} matches ${several[2]} elements, and has to match one.`);
  const isOfLocator = receiver === 'locator' || (!match && hasWaited && locator !== undefined);
  if (isOfLocator && (NOT_FOUND.test(said) || !wasFound(log, matcher, thrown.compared)))
    return faulty(`the locator ${locator} matches nothing. ${ANCHOR}`);
  if (!match) {
    const state = /element is not (?:enabled|visible|editable|stable)|intercepts pointer events/.exec(log)?.[0];
    if (state)
      return faulty(
        `${locator} cannot be used (${state}). If a requirement says that it can, assert that first, as with \`toBeEnabled()\`.`,
      );
    return faulty(`it fails outside an assertion: ${inOneLine(said)}`);
  }
  if (!place || !watched) return faulty(`it fails outside the test: ${inOneLine(said)}`);
  if (/Matcher error|(?:expected|received) value must|can be only used with|^Error: (?!expect\()/m.test(text))
    return faulty(`it misuses an assertion: ${inOneLine(said)}`);
  const { read } = watched;
  if (receiver === 'received' && read?.isEmpty) return faulty(`the locator ${read.locator} matches nothing. ${ANCHOR}`);
  if (receiver === 'received' && !hasWaited && read && (read.isOutdated || watched.pending.length > 0))
    return faulty(
      'it reads the page without waiting, and the page went on to change. Use `await expect(locator)` or `await expect(page)`, which wait.',
    );

  const evidence: Evidence = { kind: 'failed', message: describe(failure, test), isCrash: false, failure };
  const subject = receiver === 'received' ? place.code : `expect(${locator ?? receiver}).${not}${matcher}`;
  return { evidence, cause: subject, hasWaited };
}

/** A list of elements that is empty is not told from a wrong locator. */
function wasFound(log: string, matcher: string | undefined, compared: Compared | undefined): boolean {
  if (matcher === 'toHaveCount' && compared) return compared.actual !== '0';
  const last = [...log.matchAll(RESOLVED)].at(-1);
  return last !== undefined && last[1] !== '0';
}

function comparedIn(text: string): Compared | undefined {
  const after = (label: string): string | undefined => new RegExp(`^${label}(?: [\\w ]+)?: +(.*)`, 'm').exec(text)?.[1];
  const [expected, actual] = [after('Expected'), after('Received')];
  if (expected !== undefined && actual !== undefined) return { expected, actual };
  const diff = /^- Expected.*\n\+ Received.*\n\n([^]*)/m.exec(text)?.[1]?.split('\n');
  const side = (other: string): string =>
    diff!
      .filter((line) => !line.startsWith(other) && !line.startsWith('@@'))
      .map((line) => line.slice(1).trim())
      .filter(Boolean)
      .join(' ')
      .replace(/^Array /, '');
  return diff && { expected: side('+'), actual: side('-') };
}

/** A picture or a font that is missing changes nothing. A page, a server of the app's own, or a library does. */
function hindranceIn({ missed, errors }: Watched): string | undefined {
  const lacksCode = errors.some((error) => /^ReferenceError|dynamically imported module/.test(error));
  for (const { url, type } of missed) {
    const { hostname, port, protocol } = new URL(url);
    const isLocal = isLoopback(hostOf(hostname)) && /^(?:fetch|xhr|script)$/.test(type);
    const entry = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
    if (type === 'document' || isLocal || (type === 'script' && lacksCode))
      return `the sandbox stopped it: the page's request to ${entry}, which needs "${entry}" in "sandbox.allow"`;
  }
  return undefined;
}

function pagesIn(watched: Watched | undefined): string[] {
  return (watched?.sights ?? []).slice(0, 2).map(({ url, tree }) => {
    const shown = tree.length > LONGEST_TREE ? `${tree.slice(0, tree.lastIndexOf('\n', LONGEST_TREE))}\n…` : tree;
    return `At that moment, ${url} showed:\n${shown || '(nothing)'}`;
  });
}

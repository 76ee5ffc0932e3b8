/** Tells what a Playwright test says of the app. Only an assertion on something that was found speaks of it. */

import { hostOf, isLoopback } from '../../core/allowance.ts';
import type { Failure } from '../../core/run.ts';
import type { Watched } from '../../runtime/browser/protocol.ts';
import { placeIn } from '../../trial/blame.ts';
import type { Evidence, Subject } from '../../trial/evidence.ts';
import { describe, inOneLine } from '../../trial/wording.ts';
import { type Complaint, complaintIn } from './complaint.ts';
import type { Played } from './run.ts';
import { topOf } from './tree.ts';

const LONGEST_TREE = 4000;
const UNREACHED = /net::ERR_\w+|\bECONN(?:REFUSED|RESET)\b|socket hang up|(?:Page|Target) crashed|browserType\.connect/;
const UNUSABLE = /element is not (?:enabled|visible|editable|stable)|intercepts pointer events/;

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

  const complaint = complaintIn(error.text);
  const { text, assertion, locator, hasWaited } = complaint;
  const unreached = assertion ? undefined : UNREACHED.exec(text)?.[0];
  const hindrance = (watched && hindranceIn(watched)) ?? (unreached && `the browser got no answer: ${unreached}`);
  if (hindrance) return { evidence: { kind: 'void', message: hindrance } };

  const thrown = { ...error, text, compared: assertion?.compared };
  const failure: Failure = { kind: 'assertion', test: { file: test.file, name: test.name }, message: text, thrown };
  const place = placeIn(failure, test);
  const fault = faultIn(complaint, watched, test.text);
  if (fault !== undefined || !assertion || !place || !watched) {
    const why = fault ?? `it fails outside ${assertion ? 'the test' : 'an assertion'}: ${inOneLine(text)}`;
    const message = [why, place && `At \`${place.code}\``, ...pagesIn(watched)].filter(Boolean).join('\n');
    return { evidence: { kind: 'faulty', message }, hasWaited };
  }
  const { receiver, isNegated, matcher } = assertion;
  const cause =
    receiver === 'received' ? place.code : `expect(${locator ?? receiver}).${isNegated ? 'not.' : ''}${matcher}`;
  return { evidence: { kind: 'failed', message: describe(failure, test), isCrash: false, failure }, cause, hasWaited };
}

/** What is wrong with the test itself, in words that let it be repaired. */
function faultIn(complaint: Complaint, watched: Watched | undefined, code: string): string | undefined {
  const { text, log, assertion, locator, isUnmatched, hasWaited } = complaint;
  if (watched?.dismissed !== undefined)
    return `the page asked ${JSON.stringify(watched.dismissed)}, and the test did not answer. Before the click, add \`page.once('dialog', (dialog) => dialog.accept())\`, or \`dismiss()\`.`;
  const several = /strict mode violation: (.*) resolved to (\d+) elements/.exec(text);
  if (several) return `the locator ${several[1]} matches ${several[2]} elements, and has to match one.`;
  const read = assertion?.receiver === 'received' ? watched?.read : undefined;
  if (isUnmatched || read?.isEmpty)
    return `the locator ${isUnmatched ? locator : read?.locator} matches nothing. To claim that something is missing or wrong, assert on the text of an element that is there.`;
  if (!assertion) {
    const state = UNUSABLE.exec(log)?.[0];
    return (
      state &&
      `${locator} cannot be used (${state}). If a requirement says that it can, assert that first, as with \`toBeEnabled()\`.`
    );
  }
  if (assertion.isMisused) return `it misuses an assertion: ${inOneLine(text)}`;
  if (read && !hasWaited && (read.isOutdated || watched!.pending.length > 0))
    return 'it reads the page without waiting, and the page went on to change. Use `await expect(locator)` or `await expect(page)`, which wait.';
  return code.includes('useInnerText') && assertion.isNegated ? undefined : misreadingIn(assertion, watched);
}

/** Playwright compares the text of the markup, which is not what a person sees. */
function misreadingIn(
  { matcher, isNegated, compared }: NonNullable<Complaint['assertion']>,
  watched: Watched | undefined,
): string | undefined {
  const wanted = /^(?:not )?"(.+)"$/.exec(compared?.expected ?? '')?.[1];
  if (wanted === undefined || !/^to(?:Contain|Have)Text$/.test(matcher)) return undefined;
  const squeezed = (text: string): string => text.replaceAll(/[\s\\]/g, '');
  if (isNegated) {
    const isShown = watched?.sights.some(({ tree }) => squeezed(tree).includes(squeezed(wanted)));
    return isShown ? undefined : `"${wanted}" is in the markup, but may be hidden. Add \`{ useInnerText: true }\`.`;
  }
  const [actual, expected] = [squeezed(compared!.actual.slice(1, -1)), squeezed(wanted)];
  const isThere = matcher === 'toHaveText' ? actual === expected : actual.includes(expected);
  return isThere
    ? `"${wanted}" is there but for its spaces, which the markup need not have between elements. Use a pattern with \`\\s*\`.`
    : undefined;
}

/** A picture or a font that is missing changes nothing. A page, a server of the app's own, or a library does. */
function hindranceIn({ missed, errors }: Watched): string | undefined {
  const lacksCode = errors.some((error) => /^ReferenceError|dynamically imported module/.test(error));
  for (const { url, type } of missed) {
    const { hostname, host } = new URL(url);
    const isLocal = isLoopback(hostOf(hostname)) && /^(?:fetch|xhr|script)$/.test(type);
    if (type === 'document' || isLocal || (type === 'script' && lacksCode))
      return `the sandbox stopped it: the page's request to ${host}, and a test of an app may reach only the app`;
  }
  return undefined;
}

function pagesIn(watched: Watched | undefined): string[] {
  return (watched?.sights ?? [])
    .slice(0, 2)
    .map(({ url, tree }) => `At that moment, ${url} showed:\n${topOf(tree, LONGEST_TREE) || '(nothing)'}`);
}

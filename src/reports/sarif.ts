/** A digest as SARIF 2.1.0, within the rules and limits of GitHub's code scanning. */

import { digestOfAll } from '../core/digest.ts';
import { VERSION } from '../core/version.ts';
import type { Digest, Remark } from './digest.ts';
import { messageLines, printJson } from './plain.ts';
import { remarkText, shortened } from './remark-text.ts';
import { RULES } from './rules.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub refuses a run with more. */
const MOST_RESULTS = 25_000;
const MOST_NOTES = 100;

/** Both are paths from the repository's root. */
export interface Site {
  /** Where the command ran. Empty for the root. */
  folder: string;
  /** The file that takes the results with no place, since GitHub refuses a run that has one without a location. */
  anchor: string;
}

/** The digest's paths lead from the repository's root. */
export function sarifOf(digest: Digest, { folder, anchor }: Site): string {
  const { job, headline, figures, gates, notes } = digest;
  const remarks = digest.remarks.slice(0, MOST_RESULTS);
  const cut = digest.remarks.length - remarks.length;
  const isWhole = !digest.isPartial && cut === 0;
  const ruleIds = [...new Set(remarks.map(({ rule }) => rule))];
  const fingerprintOf = fingerprinter();
  const notices = [...(cut > 0 ? [`${cut} more results were left out.`] : []), ...notes].slice(0, MOST_NOTES);
  const run = {
    tool: { driver: { name: 'testbite', semanticVersion: VERSION, rules: ruleIds.map(descriptorOf) } },
    // An upload replaces the alerts of its category, which is what stands before the last slash.
    automationDetails: { id: `${['testbite', job, folder].filter(Boolean).join('/')}/` },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        // GitHub closes no alert for a run that was not successful.
        executionSuccessful: isWhole,
        toolExecutionNotifications: [...(isWhole ? [] : [headline]), ...notices].map((text) => ({
          level: isWhole ? 'note' : 'warning',
          message: messageOf(shortened(messageLines(text).join('\n'))),
        })),
      },
    ],
    results: remarks.map((remark) => ({
      ruleId: remark.rule,
      ruleIndex: ruleIds.indexOf(remark.rule),
      level: remark.level,
      message: messageOf(remarkText(remark)),
      locations: [locationOf(remark.place ?? { file: anchor, line: 1 })],
      partialFingerprints: { primaryLocationLineHash: fingerprintOf(remark) },
    })),
    properties: { headline, figures, gates },
  };
  return printJson({ $schema: SCHEMA, version: '2.1.0', runs: [run] });
}

function descriptorOf(id: Remark['rule']): object {
  const { heading, meaning, help } = RULES[id];
  return {
    id,
    shortDescription: { text: heading },
    fullDescription: { text: meaning },
    help: { text: `${meaning} ${help}` },
    properties: { tags: ['testing'] },
  };
}

/** In SARIF, braces mark a placeholder and brackets a link. */
function messageOf(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/(\\*)([[\]])/g, '$1$1\\$2') };
}

function locationOf({ file, line, column, endLine = line, endColumn }: NonNullable<Remark['place']>): object {
  // By way of UTF-8, since half of a surrogate pair cannot be encoded.
  const uri = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } };
}

/**
 * GitHub reads only `primaryLocationLineHash`. Left to itself, it hashes the text from the line on: the same for all
 * the survivors of a line, and another after any edit just below. So this is a hash of what the remark is about.
 */
function fingerprinter(): (remark: Remark) => string {
  const counts = new Map<string, number>();
  return ({ rule, place, fingerprint }) => {
    const hash = Buffer.from(digestOfAll(rule, place?.file, fingerprint), 'base64url').toString('hex', 0, 8);
    counts.set(hash, (counts.get(hash) ?? 0) + 1);
    return `${hash}:${counts.get(hash)}`;
  };
}

/** The HTML report: one file that loads nothing. */

import { createHash } from 'node:crypto';
import type { MatrixResult } from '../../core/matrix.ts';
import type { CheckResult } from '../../core/result.ts';
import { VERSION } from '../../core/version.ts';
import type { HardenResult } from '../../jobs/harden.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import type { Digest } from '../digest.ts';
import type { RuleId } from '../rules.ts';
import { attentionSections, shownFiles, sourceSections } from './check.ts';
import { nextSection, outcomeOf, remarkSections } from './digest.ts';
import { hardenSections } from './harden.ts';
import { huntSections } from './hunt.ts';
import { markup, Markup } from './markup.ts';
import { matrixSections } from './matrix.ts';
import type { Section } from './parts.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';

/** A job's own result, which shows more than its digest. `report` gives that of `check`. */
export type Page =
  | { job: 'check'; result: CheckResult }
  | { job: 'harden'; result: HardenResult }
  /** `root` is the project's, where the screenshots of findings are read. */
  | { job: 'hunt'; result: HuntResult; root: string }
  | { job: 'matrix'; result: MatrixResult };

/** The rules of the remarks that a job's own sections show more fully. */
const SHOWN_FULLY = new Set<RuleId>([
  'survivor',
  'survivor-via-tests',
  'uncovered',
  'finding',
  'delivered-test',
  'assumption',
  'empty-cell',
  'unearned-cell',
  'unjudged',
]);

/** The page may load nothing, and run no script but its own. */
const POLICY = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}; img-src data:; base-uri 'none'; form-action 'none'`;

export function htmlOf(digest: Digest, page?: Page): string {
  const remarks = remarkSections(digest.remarks.filter(({ rule }) => !page || !SHOWN_FULLY.has(rule)));
  const sections = [...remarks, ...(page ? sectionsOf(page) : []), nextSection(digest)].filter(
    ({ body }) => body.length > 0,
  );
  const links = sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`);
  const { source } = markup`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new Markup(POLICY)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>testbite ${digest.job}: ${digest.headline}</title><link rel="icon" href="data:,">
    <style>${new Markup(STYLE)}</style></head><body>
    <nav aria-label="Sections"><div><a href="#top"><b>testbite</b> ${digest.job}</a>${links}</div></nav>
    <main>${outcomeOf(digest)}${sections.map(sectionOf)}</main><footer>testbite ${VERSION}</footer>
    <script>${new Markup(SCRIPT)}</script></body></html>`;
  return `${source}\n`;
}

function sectionsOf(page: Page): Section[] {
  if (page.job === 'harden') return hardenSections(page.result);
  if (page.job === 'hunt') return huntSections(page.result, page.root);
  if (page.job === 'matrix') return matrixSections(page.result);
  const files = shownFiles(page.result);
  return [...attentionSections(files), ...sourceSections(page.result, files)];
}

function sectionOf({ id, title, count, lead, body }: Section): Markup {
  return markup`<section id="${id}"><h2>${title}${count !== undefined && markup` <small>${count}</small>`}</h2>
    ${lead && markup`<p class="lead">${lead}</p>`}${body}</section>`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}

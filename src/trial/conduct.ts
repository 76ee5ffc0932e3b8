/** What a proposed test may not do, whether it passes or not. */

import { UserError } from '../core/errors.ts';
import { FLAWS } from '../core/placebo.ts';
import type { Run } from '../core/run.ts';
import type { Targets } from '../engine/target.ts';
import { languageOf } from '../languages/index.ts';
import { withoutTemplateText } from '../languages/javascript/syntax/templates.ts';
import type { TestFile } from './blame.ts';
import { inOneLine } from './wording.ts';

const USES_TESTBITE = /\b(?:from|import|require)[\s(]*['"]?_?testbite\b|__testbite/;
const OWN_VARIABLE = /\bTESTBITE_(?!URL\b)/;
const FOCUS = /^\s*(?:await )?(?:(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b|f(?:it|describe)\()/m;
const TOOL_FILES = /(?:^|\/)(?:\.hypothesis|\.pytest_cache|__pycache__|node_modules|\.cache)(?:\/|$)/;

/** From its text alone. A test of a running program is given variables with testbite's name. */
export function faultInText({ text }: TestFile, { isOutside = false } = {}): string | undefined {
  if (USES_TESTBITE.test(text) || (!isOutside && OWN_VARIABLE.test(text))) return 'it depends on testbite';
  return FOCUS.test(withoutTemplateText(text)) ? 'it is marked `only`, which turns other tests off' : undefined;
}

/** Why it seems to check nothing, where reading it is enough to tell. */
export async function flawOf({ file, text }: TestFile, root: string): Promise<string | undefined> {
  try {
    const tests = (await languageOf(file)?.tests({ file, text }, { root })) ?? [];
    const flaws = tests.map(({ suspicion: one }) =>
      one && !one.isUncertain && !one.mayRelyOnThrow ? one.flaw : undefined,
    );
    return flaws[0] && flaws.every(Boolean) ? FLAWS[flaws[0]] : undefined;
  } catch (error) {
    // Its first run says more of a test that does not parse.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** What a run did to files that the suite, in its `usual` run, does not. */
export function litterOf({ altered, created = [], wroteOutside }: Run, usual: Run): string | undefined {
  if (wroteOutside && !usual.wroteOutside) return 'it writes outside the project';
  const shapeOf = (file: string): string => file.replaceAll(/[\da-f-]{8,}|\d+/g, '0');
  const isNew = (file: string): boolean =>
    !TOOL_FILES.test(file) && !usual.created?.some((other) => `${shapeOf(file)}/`.startsWith(`${shapeOf(other)}/`));
  const changed = altered.toSorted().find((file) => !usual.altered.includes(file));
  const left = created.toSorted().find(isNew);
  return changed ? `it changes ${changed}` : left && `it leaves ${inOneLine(left)} behind`;
}

/** From a run of the test alone, with its coverage. */
export function readingIn({ coverage }: Run, { file }: TestFile, targets: Targets): string | undefined {
  const source = coverage?.read.toSorted().find((read) => targets.has(read));
  if (source !== undefined) return `it reads the text of ${source}`;
  return coverage?.printedBy?.includes(file) ? 'it reads the text or the bytecode of a function' : undefined;
}

export function leftoverIn({ leftProcess, leftTimers }: Run, { file }: TestFile): string | undefined {
  if (leftProcess) return 'it leaves a process running';
  return leftTimers?.includes(file) ? 'it leaves a timer running' : undefined;
}

/** A short, marked block in the files of standing instructions that agents read. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOfAll } from '../../core/digest.ts';
import { textOf } from '../../project/source.ts';
import { appended, type Edit, kept, lineEndOf, refused } from './edit.ts';

const SHARED = 'AGENTS.md';
const COPILOT = '.github/copilot-instructions.md';
/** The agents that have a file of their own, and where it may stand. They follow `@FILE` to another. */
const OWN_FILES: Partial<Record<string, string[]>> = {
  'claude-code': ['CLAUDE.md', '.claude/CLAUDE.md'],
  gemini: ['GEMINI.md'],
};

const START = /^<!-- testbite:start\b(.*?)-->[ \t]*\r?\n/m;
const END = /^<!-- testbite:end -->/m;

/** `typed` starts testbite. With no agents, the block goes where most of them look. */
export function rulesEdits(root: string, agents: string[], typed: string): Edit[] {
  const has = (file: string): boolean => existsSync(join(root, file));
  const fileOf = (agent: string): string => {
    const own = OWN_FILES[agent];
    if (!own) return agent === 'copilot' && has(COPILOT) ? COPILOT : SHARED;
    const file = own.find(has) ?? own[0]!;
    return /(?:^|\s)@(?:\.\.?\/)?AGENTS\.md\b/.test(textOf(join(root, file))) ? SHARED : file;
  };
  const files = new Set([...(has(SHARED) || agents.length === 0 ? [SHARED] : []), ...agents.map(fileOf)]);
  return [...files].map((file) => blockEdit(file, bodyOf(typed)));
}

function bodyOf(typed: string): string {
  return `
## Checking tests

- After you change code or tests, and before you say that you are done, run \`${typed} check\`.
- A survivor is an edit of the code that no test notices. Add or strengthen a test for each, and mend each placebo test.
- Take expected values from the task, not from what the code returns: the code may be wrong.
- Do not silence testbite with a disable comment, a waiver, an exclusion or a skipped test, unless the user agrees.

`;
}

/** The seal in the first marker tells a block that testbite wrote, which it may renew, from one that was edited. */
function blockEdit(file: string, body: string): Edit {
  const snippet = `<!-- testbite:start ${sealOf(body)} -->\n${body}<!-- testbite:end -->`;
  const merge: Edit['merge'] = (text) => {
    const [start, end] = [START.exec(text), END.exec(text)];
    if (!start && !end) return appended(text, `${snippet}\n`);
    if (!start || !end || end.index < start.index) return refused('one of the two testbite markers is missing');
    const present = sealOf(text.slice(start.index + start[0].length, end.index));
    if (present === sealOf(body)) return text;
    if (present !== start[1]!.trim()) return kept('its block on testbite has been edited');
    const block = snippet.replaceAll('\n', lineEndOf(text));
    return text.slice(0, start.index) + block + text.slice(end.index + end[0].length);
  };
  return { file, snippet, merge };
}

/** A formatter's line breaks are no edit. */
function sealOf(body: string): string {
  return `v1 ${digestOfAll(body.trim().split(/\s+/)).replaceAll(/\W/g, '').slice(0, 8)}`;
}

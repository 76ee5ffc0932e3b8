/** The comments by which an accepted finding names its requirement, and by which a later hunt knows it. */

import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Finding, Requirement } from '../../core/finding.ts';
import { withoutCitations } from '../../core/grid.ts';
import { statsOf } from '../../core/look.ts';
import { textOnOneLine } from '../../core/one-line.ts';
import type { Project } from '../../core/project.ts';
import type { Source } from '../../core/source.ts';
import { fingerprintOf, subjectKey } from '../../core/subject-key.ts';
import { languageOf, languages } from '../../languages/index.ts';
import { visibleFiles } from '../../project/git.ts';
import { roleOf } from '../../project/roles.ts';
import { textOf } from '../../project/source.ts';
import type { Unreadable } from '../../trial/drafts/draft.ts';
import { markedToFail } from '../../trial/expected-failure/index.ts';
import { MARK_NOTE } from '../../trial/expected-failure/words.ts';
import { hasTest } from '../../trial/receipts.ts';

const MARK = /\.(?:fails?|failing)\b|\bxfail\b|\bexpectedFailure\b/;
const COMMENT = /^\s*(?:\/\/|#)/;
/** After a sign, the test's name and its mark stand within so many lines of code. */
const HEAD_LINES = 6;
const WIDTH = 72;

/** The number that a test cites will not last, so the words of the requirement take its place. */
export function withRequirement({ file, text }: Source, name: string, cited: Requirement | undefined): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text.split(/\r?\n/);
  const tagAt = lines.findIndex((line) => COMMENT.test(line) && /\btestbite:/i.test(line));
  let at = tagAt === -1 ? lines.findLastIndex((line) => hasTest({ file, text: line }, name)) : tagAt;
  if (tagAt === -1) while (at > 0 && /^\s*(?:@|(?:test|it)[\w.]*\($)/.test(lines[at - 1]!)) at--;
  // Only a line that starts a test is sure to lie outside every string and decorator.
  if (tagAt === -1 && !/^\s*(?:@|(?:async )?def |(?:test|it)\b)/.test(lines[at] ?? '')) at = 0;
  const lead = `${/^\s*/.exec(lines[at]!)![0]}${file.endsWith('.py') ? '#' : '//'} `;
  const quote = cited ? wrapped(`Requirement (${cited.file}): "${cited.text}"`).map((line) => lead + line) : [];
  const [above, below] = [lines.slice(0, at), lines.slice(at)];
  return [...above, ...quote, withoutCitations(below.join(lineEnd))].join(lineEnd);
}

/** Each line starts with a word of ours or a `>`, so that none of the spec's is read as a pragma. */
function wrapped(text: string): string[] {
  const flowed = textOnOneLine(text.replaceAll(/\s+/g, ' '));
  const lines = flowed.match(new RegExp(String.raw`\S.{0,${WIDTH}}(?= |$)|\S+`, 'g'))!;
  return lines.map((line, at) => (at === 0 ? line : `> ${line}`));
}

/** As `markedToFail`. With a `key`, the note above the test says which bug it stands for. */
export async function markedAs(
  source: Source,
  { name, runner, key }: { name: string; runner?: string; key?: string },
): Promise<string | Unreadable> {
  const setAside = MARK_NOTE.toUpperCase();
  const marked = await markedToFail({ ...source, text: source.text.replaceAll(MARK_NOTE, setAside) }, name, runner);
  if (typeof marked !== 'string') return marked;
  return marked.replace(MARK_NOTE, key ? `${MARK_NOTE} ${signOf(key)}` : MARK_NOTE).replaceAll(setAside, MARK_NOTE);
}

/** The first lines of each test that stands for that bug, and is still marked to fail. */
export function headsIn(text: string, key: string): string[] {
  return text
    .split(signOf(key))
    .slice(1)
    .map((rest) => rest.split(MARK_NOTE)[0]!.split('\n'))
    .map((lines) => lines.filter((line) => !COMMENT.test(line)).slice(0, HEAD_LINES))
    .map((lines) => lines.join('\n'))
    .filter((head) => MARK.test(head));
}

/** The file in which each is accepted. One marked test stands for one finding: first for that of its own name. */
export async function acceptedAmong(project: Project, findings: Finding[]): Promise<Map<Finding, string>> {
  const accepted = new Map<Finding, string>();
  if (findings.length === 0) return accepted;
  const keyOf = (finding: Finding): string => subjectKey(finding.unit, fingerprintOf(finding));
  const files = await testFiles(project, findings);
  const marks = files.flatMap((file) => {
    const text = textOf(join(project.root, file));
    const keys = text.includes(MARK_NOTE) ? [...new Set(findings.map(keyOf))] : [];
    return keys.flatMap((key) => headsIn(text, key).map((head) => ({ key, file, text: head })));
  });
  for (const isByName of [true, false]) {
    for (const finding of findings.filter((one) => !accepted.has(one))) {
      const isNamed = (mark: Source): boolean => [finding.name, ...finding.alike].some((name) => hasTest(mark, name));
      const at = marks.findIndex((mark) => mark.key === keyOf(finding) && (!isByName || isNamed(mark)));
      if (at !== -1) accepted.set(finding, marks.splice(at, 1)[0]!.file);
    }
  }
  return accepted;
}

async function testFiles(project: Project, findings: Finding[]): Promise<string[]> {
  const { root, git } = project;
  const near = [...new Set(findings.map(({ test }) => posix.dirname(test.file)))]
    .filter((folder) => statsOf(join(root, folder))?.isDirectory())
    .flatMap((folder) => readdirSync(join(root, folder)).map((name) => posix.join(folder, name)));
  const far = (git ? await visibleFiles(root) : []).filter(
    (file) => languageOf(file) && roleOf(project, file, languages) === 'test',
  );
  return [...new Set([...near, ...far])].filter((file) => languageOf(file) && statsOf(join(root, file))?.isFile());
}

function signOf(key: string): string {
  return `(testbite bug ${key})`;
}

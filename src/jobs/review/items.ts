/** Turns what a trial has yielded into items and sheets for the store, with every secret masked. */

import { createHash } from 'node:crypto';
import { posix, relative } from 'node:path';
import { digestOfAll } from '../../core/digest.ts';
import type { Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import { abridged } from '../../core/one-line.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { LineIndex } from '../../core/source.ts';
import type { Targets } from '../../engine/target.ts';
import { secretsOf } from '../../project/secrets.ts';
import type { Secrets } from '../../secrets/index.ts';
import { type Change, currentText } from '../../store/changes.ts';
import { patchBetween } from '../../store/patch.ts';
import { type Aim, type Item, type Sheet, stampOf, type Waiting } from '../../store/proposals.ts';
import type { Proposal, Ruling } from '../../trial/proposal.ts';
import { receiptOf } from '../../trial/receipts.ts';
import { hasLinesOf } from './lines.ts';

/** Fills up as a job goes, so that one that is stopped still accounts for each proposal. */
export interface Yield {
  rulings: Ruling[];
  changes: Change[];
}

export interface Grounds {
  targets: Targets;
  choice: TestChoice;
  /** Default: the project's, which are read again. */
  secrets?: Secrets;
}

/** One item for each delivered test and each finding, in the order of the rulings. */
export async function waitingOf(project: Project, made: Yield, grounds: Grounds): Promise<Waiting> {
  const { targets, choice } = grounds;
  const kept = made.rulings.filter(({ outcome }) => outcome === 'delivered' || outcome === 'finding');
  if (kept.length === 0) return { items: [], sheets: [] };
  const secrets = grounds.secrets ?? (await secretsOf(project));
  const sheets = made.changes.flatMap((change) => sheetOf(change, kept, secrets));
  const job = jobOf(project, choice, secrets);
  const masked = new Map<string, string>();
  const maskedSource = (file: string): string =>
    once(masked, file, () => secrets.redact(targets.get(file)!.source.text, file));

  const items = kept.map(async (ruling): Promise<Item> => {
    const { proposal, reason } = ruling;
    const { file } = proposal;
    const isFinding = ruling.outcome === 'finding';
    const mutants = isFinding ? proposal.aims : ruling.kills;
    const change = made.changes.find((one) => one.file === file);
    const sources = sourcesOf(proposal, mutants, targets).map((one) => [one, stampOf(targets.get(one)!.source.text)!]);
    return {
      kind: isFinding ? 'finding' : 'delivered',
      id: idOf(proposal),
      order: 0,
      file,
      name: secrets.redact(proposal.name),
      sentence: secrets.redact(proposal.sentence),
      text: secrets.redact(proposal.text, file),
      mutants: await aimsOf({ ...ruling, kills: mutants }, targets, secrets, maskedSource),
      failure: isFinding ? secrets.redact(reason) : undefined,
      proof: {
        file: stampOf(change ? change.before : currentText(project, file)),
        sources: Object.fromEntries(sources),
      },
      sheet: isFinding ? undefined : sheets.find((sheet) => sheet.file === file)?.id,
      isReshaped: !isFinding && change !== undefined && !hasLinesOf(proposal.text, change.text),
      job,
    };
  });
  return { items: await Promise.all(items), sheets };
}

export function jobOf(project: Project, choice: TestChoice, secrets: Secrets): Item['job'] {
  const { runner, python, tests } = choice;
  const testCommand = choice.testCommand && secrets.redact(choice.testCommand);
  return { folder: relative(project.root, project.cwd) || undefined, runner, testCommand, python, tests };
}

/** A later job may put the same test in another file of the folder. */
export function idOf({ file, text }: Pick<Proposal, 'file' | 'text'>): string {
  const content = JSON.stringify([posix.dirname(file), text.replaceAll('\r\n', '\n')]);
  return createHash('sha256').update(content).digest('hex').slice(0, 8);
}

/** None where it would hold a secret. Its tests can still be added one by one. */
function sheetOf({ file, before, text }: Change, rulings: Ruling[], secrets: Secrets): Sheet[] {
  const patch = patchBetween(before ?? '', text);
  const added = patch.filter((part) => typeof part === 'string').join('\n');
  if (secrets.redact(added, file) !== added) return [];
  const own = rulings.filter(({ outcome, proposal }) => outcome === 'delivered' && proposal.file === file);
  const names = own.map(({ proposal }) => proposal.name);
  return [{ kind: 'sheet', id: digestOfAll(file, text), file, base: stampOf(before), patch, names }];
}

/** A test with no mutants still needs a source file, by which its suite is found again. */
function sourcesOf({ text }: Proposal, mutants: Mutant[], targets: Targets): string[] {
  if (mutants.length > 0) return mutants.map(({ file }) => file);
  const named = [...targets.keys()].filter((file) => text.includes(posix.parse(file).name));
  return named.length > 0 ? named : [...targets.keys()].slice(0, 1);
}

async function aimsOf(
  ruling: Ruling,
  targets: Targets,
  secrets: Secrets,
  maskedSource: (file: string) => string,
): Promise<Aim[]> {
  const { kills } = await receiptOf(ruling, targets);
  return ruling.kills.map((mutant, at): Aim => {
    const { file, span } = mutant;
    const [{ text }, masked] = [targets.get(file)!.source, maskedSource(file)];
    const start = text.slice(0, span.start).lastIndexOf('\n') + 1;
    const end = `${text}\n`.indexOf('\n', span.end);
    // An edit may keep a secret, and take away what the scanner knew it by.
    const after = secrets.redact(
      masked.slice(start, span.start) + mutant.replacement + masked.slice(span.end, end),
      file,
    );
    const replacement = after.slice(span.start - start, span.start - start + mutant.replacement.length);
    return {
      ...kills[at]!,
      original: abridged(masked.slice(span.start, span.end)),
      replacement: abridged(replacement),
      ...new LineIndex(text).position(span.start),
      before: masked.slice(start, end),
      after,
    };
  });
}

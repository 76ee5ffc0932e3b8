/** Replays receipts the slow way: the plain command passes each test now, and fails it with each edit on disk. */

import { join, resolve } from 'node:path';
import { parseFingerprint } from '../../core/fingerprint.ts';
import { applyMutant, type Mutant } from '../../core/mutant.ts';
import { once } from '../../core/once.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import { LineIndex, type Position, type Source } from '../../core/source.ts';
import { languageOf } from '../../languages/index.ts';
import { textOf } from '../../project/source.ts';
import type { Kill, Receipt } from '../../store/receipt-format.ts';
import { readReceipts, updateReceipts } from '../../store/receipts.ts';
import { evidenceOf, isOfTest } from '../../trial/evidence.ts';
import { hasTest } from '../../trial/receipts.ts';
import { fromCwd } from '../file-results.ts';
import type { Replayer, Setting } from './replayer.ts';
import { isGone, unlessUnreadable } from '../stale-waivers.ts';
import { mutantsOf, sourceOf } from '../subjects.ts';

/** What has become of one kill that a receipt names. Its paths are from the folder where the command ran. */
export interface ReceiptReplay {
  test: { file: string; name: string; sentence: string };
  mutant: Pick<Kill, 'id' | 'file' | 'original' | 'replacement'> & { position?: Position };
  state: 'holds' | 'test-gone' | 'code-changed' | 'kills-no-more' | 'fails-now' | 'unknown';
  detail?: string;
}

type Told = Pick<ReceiptReplay, 'state' | 'detail'>;

export interface Pledge {
  receipt: Receipt;
  /** That of the test's file. */
  text: string;
  kill: Kill;
  /** Set while the test and the code are both there. */
  now?: { source: Source; mutant: Mutant };
  told?: Told;
}

/** Those of the tests in the folder's package, with the ones that have gone stale told already. */
export async function pledgesOf(project: Project, { tests, python }: TestChoice): Promise<Pledge[]> {
  const places = tests?.length ? tests.map((path) => resolve(project.cwd, path)) : [project.packageDir];
  const receipts = readReceipts(project).filter(({ file }) =>
    places.some((dir) => isWithin(join(project.root, file), dir)),
  );
  const byFile = new Map<string, Pledge[]>();
  const pledges = receipts.flatMap((receipt) => {
    const text = textOf(join(project.root, receipt.file));
    const isThere = hasTest({ file: receipt.file, text }, receipt.name);
    return receipt.kills.map((kill) => {
      const pledge: Pledge = { receipt, text, kill, told: isThere ? undefined : { state: 'test-gone' } };
      if (isThere) once(byFile, kill.file, () => []).push(pledge);
      return pledge;
    });
  });
  for (const [file, own] of byFile) {
    const found = isGone(project, file) ? [] : await unlessUnreadable(() => follow(project, file, own, python));
    for (const [at, pledge] of own.entries()) {
      pledge.now = found?.[at];
      if (!found) pledge.told = { state: 'unknown', detail: `${fromCwd(project, file)} cannot be read or parsed` };
      else if (!pledge.now) pledge.told = { state: 'code-changed' };
    }
  }
  return pledges;
}

async function follow(project: Project, file: string, pledges: Pledge[], python?: string): Promise<Pledge['now'][]> {
  const language = languageOf(file);
  if (!language) return [];
  const source = await sourceOf(project, file, python);
  const ids = await language.follow(
    source,
    pledges.map(({ kill }) => parseFingerprint(kill.fingerprint)),
  );
  const mutants = new Map<string | undefined, Mutant>(
    (await mutantsOf(project, source, 'all')).map((one) => [one.id, one]),
  );
  return ids.map((id) => (mutants.has(id) ? { source, mutant: mutants.get(id)! } : undefined));
}

export async function replayPledge(
  replayer: Replayer,
  setting: Setting,
  { receipt, text, now }: Pledge,
): Promise<Told> {
  const { source, mutant } = now!;
  const edit = new Map([[source.file, applyMutant(source.text, mutant)]]);
  const subject = { ...receipt, text };
  let told: Told = { state: 'kills-no-more' };
  for await (const { setAside, run } of replayer.commandsFor(setting, source.file)) {
    const aside = setAside.find((test) =>
      test.name === '' ? test.file === receipt.file : isOfTest({ kind: 'throw', test, message: '' }, receipt.name),
    );
    if (aside) return { state: aside.kind === 'failing' ? 'fails-now' : 'unknown', detail: aside.message };
    const first = evidenceOf(await run(edit), subject, false);
    if (first.kind === 'failed') return { state: 'holds' };
    if (first.kind !== 'passed') told = { state: 'unknown', detail: first.message };
    // A receipt is called wrong only on a result that repeats.
    else if (evidenceOf(await run(edit), subject, false).kind !== 'passed')
      told = { state: 'unknown', detail: 'the result varies from run to run' };
  }
  return told;
}

function isStale({ state }: Told): boolean {
  return state === 'test-gone' || state === 'code-changed' || state === 'kills-no-more';
}

/** Takes the stale kills off their receipts, and drops those that are left with none. */
export async function prune(project: Project, pledges: Pledge[]): Promise<void> {
  const keyOf = ({ file, name }: Receipt, kill: Kill): string =>
    JSON.stringify([file, name, kill.file, kill.fingerprint]);
  const stale = new Set(
    pledges.flatMap(({ receipt, kill, told }) => (told && isStale(told) ? keyOf(receipt, kill) : [])),
  );
  if (stale.size === 0) return;
  await updateReceipts(project, (receipts) =>
    receipts
      .map((receipt) => ({ ...receipt, kills: receipt.kills.filter((kill) => !stale.has(keyOf(receipt, kill))) }))
      .filter(({ kills }) => kills.length > 0),
  );
}

export function shownPledges(project: Project, pledges: Pledge[]): ReceiptReplay[] {
  return pledges.flatMap(({ receipt: { file, name, sentence }, kill, now, told }) => {
    const position = now && new LineIndex(now.source.text).position(now.mutant.span.start);
    const { original, replacement } = kill;
    const mutant = {
      id: now?.mutant.id ?? kill.id,
      file: fromCwd(project, kill.file),
      position,
      original,
      replacement,
    };
    return told ? { test: { file: fromCwd(project, file), name, sentence }, mutant, ...told } : [];
  });
}

/** Seeks the placebo tests of one suite. Reading finds the suspects, and with none of those no test runs. */

import { Gate } from '../../core/gate.ts';
import type { Site } from '../../core/language.ts';
import type { Mutant, Verdict } from '../../core/mutant.ts';
import type { DeclaredTest, Placebos } from '../../core/placebo.ts';
import type { Progress } from '../../core/result.ts';
import { reachesOutside } from '../../core/run.ts';
import type { Worker } from '../../core/runner.ts';
import type { Memory } from '../memory.ts';
import type { Baseline } from '../survey.ts';
import type { Surveyor } from '../surveyor.ts';
import type { Targets } from '../target.ts';
import { Proof } from './proof.ts';
import { reachesIn } from './reach.ts';
import { type Suspect, suspectsAmong } from './suspects.ts';

export interface Inquiry {
  /** The mutants of the scope. */
  inScope: Mutant[];
  /** Those that changed tests brought in. They count only for the files of those tests, or for all if one is a helper. */
  viaTests: Mutant[];
  changedTests: string[];
  verdicts: ReadonlyMap<Mutant, Verdict>;
  /** `undefined` for a file that cannot be parsed. `ran` are the names of its tests, where they are known. */
  read(file: string, ran?: string[]): Promise<DeclaredTest[] | undefined>;
  /** Where no runner tells of single tests: why some test may be a placebo, if one may. */
  doubtUnseen(): Promise<string | undefined>;
}

export interface Grounds {
  surveyor: Surveyor;
  memory: Memory | undefined;
  targets: Targets;
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The mutants that count for a test file, of those that a run of these sites reaches. */
type Reached = (file: string, hasRun: (site: Site) => boolean) => Mutant[];

/** A group with suspects in it. */
interface Doubted {
  id: string;
  declared: Map<string, DeclaredTest[]>;
  found: Placebos;
}

export async function searchPlacebos(grounds: Grounds, inquiry: Inquiry): Promise<Placebos> {
  const { surveyor, memory } = grounds;
  const { inScope, viaTests, changedTests } = inquiry;
  const listed = new Set(surveyor.survey.baselines.flatMap(({ group }) => group.files));
  const isHelperChanged = changedTests.some((file) => !listed.has(file));
  const all = [...inScope, ...viaTests];
  const reaches = reachesIn(grounds.targets, surveyor.survey);
  const reached: Reached = (file, hasRun) =>
    (isHelperChanged || changedTests.includes(file) ? all : inScope).filter((mutant) => reaches(mutant, hasRun));
  const question = memory?.placeboQuestion([inScope, viaTests], changedTests);

  const found = new Map<string, Placebos>();
  const doubted: Doubted[] = [];
  for (const baseline of surveyor.survey.judges) {
    const recalled = question && memory?.recallPlacebos(question, baseline);
    const own = recalled || { tests: [], gaps: [] };
    found.set(baseline.group.id, own);
    if (recalled) continue;
    if (baseline.group.files.length === 0) {
      const isReached = all.some((mutant) => surveyor.survey.runs(mutant));
      const doubt = isReached ? await inquiry.doubtUnseen() : undefined;
      if (doubt) own.gaps.push(doubt);
      continue;
    }
    const declared = new Map<string, DeclaredTest[]>();
    for (const file of filesThatReach(baseline, reached)) {
      const ran = baseline.coverage?.byTest?.filter((test) => test.file === file).map(({ name }) => name);
      const tests = await inquiry.read(file, ran);
      if (!tests) own.gaps.push(`${file} cannot be parsed`);
      else if (tests.some(({ suspicion }) => suspicion)) declared.set(file, tests);
    }
    if (declared.size > 0) doubted.push({ id: baseline.group.id, declared, found: own });
  }
  if (doubted.length > 0) await tryAll(doubted, grounds, inquiry.verdicts, reached);

  for (const baseline of surveyor.survey.judges) {
    const own = found.get(baseline.group.id);
    if (question && own?.gaps.length === 0) memory?.rememberPlacebos(question, baseline, own);
  }
  const results = [...found.values()];
  return { tests: results.flatMap(({ tests }) => tests), gaps: results.flatMap(({ gaps }) => gaps) };
}

function filesThatReach({ group, coverage, needsPlainSource }: Baseline, reached: Reached): string[] {
  return group.files.filter((file) => {
    // A run that failed on instrumented code may have stopped short of the scope.
    if (needsPlainSource || !coverage) return reached(file, () => true).length > 0;
    const own = coverage.byTest?.filter((test) => test.file === file);
    const sites = own && new Set(own.flatMap((test) => test.sites));
    return reached(file, (site) => (sites ? sites.has(site) : !!coverage.switchable.get(site))).length > 0;
  });
}

async function tryAll(
  doubted: Doubted[],
  { surveyor, targets, signal, onProgress }: Grounds,
  verdicts: Inquiry['verdicts'],
  reached: Reached,
): Promise<void> {
  await surveyor.proveGroups(new Set(doubted.map(({ id }) => id)));
  onProgress?.({ kind: 'stage', title: 'Trying the tests that may be placebos' });
  const { fast: crew, survey, overlay } = surveyor;
  const court = { startsClean: crew?.suite.startsClean ?? false, targets, overlay, survey, verdicts, signal };
  const baselineOf = ({ id }: Doubted): Baseline | undefined => survey.judges.find(({ group }) => group.id === id);
  const usable = doubted.filter((one) => crew && baselineOf(one)?.needsPlainSource === false);
  const giveUp = ({ found }: Doubted, file: string): void =>
    void found.gaps.push(`${file} holds a suspect, and the runner cannot tell what each of its tests runs`);
  for (const one of doubted) if (!usable.includes(one)) for (const file of one.declared.keys()) giveUp(one, file);

  const outside = new Gate();
  const inTurn = <T>(worker: Worker, one: Doubted, work: (proof: Proof) => Promise<T>): Promise<T> => {
    const baseline = baselineOf(one)!;
    const go = (): Promise<T> => work(new Proof(court, worker, baseline));
    return reachesOutside(baseline.contact) ? outside.pass(undefined, go) : go();
  };
  const batches: [Doubted, Suspect[]][] = [];
  await crew?.each(usable, async (worker, one) => {
    const ran = await inTurn(worker, one, (proof) => proof.record([...one.declared.keys()]));
    for (const [file, declared] of one.declared) {
      if (!ran) giveUp(one, file);
      const own = ran?.filter((test) => test.file === file) ?? [];
      for (const batch of inBatches(suspectsAmong(own, declared, (hasRun) => reached(file, hasRun))))
        batches.push([one, batch]);
    }
  });
  await crew?.each(batches, async (worker, [one, suspects]) => {
    const { tests, gaps } = await inTurn(worker, one, (proof) => proof.prove(suspects));
    one.found.tests.push(...tests);
    one.found.gaps.push(...gaps);
  });
}

/** An assertion that comes late fails no test by name, so a test that may hold one runs alone. */
function inBatches(suspects: Suspect[]): Suspect[][] {
  const late = suspects.filter(({ flaw }) => flaw === 'unawaited');
  const others = suspects.filter((suspect) => !late.includes(suspect));
  return [...(others.length > 0 ? [others] : []), ...late.map((suspect) => [suspect])];
}

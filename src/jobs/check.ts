/** `check`: mutates the scope, and asks whether the tests notice. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Mutant } from '../core/mutant.ts';
import type { Project, Scope } from '../core/project.ts';
import type { CheckResult } from '../core/result.ts';
import { isUnsure } from '../core/run.ts';
import type { Copies } from '../core/runner.ts';
import { holdsCode, instrumentAll, type Subject } from '../engine/target.ts';
import { secretsIn, secretsOf } from '../project/secrets.ts';
import { refuseUnmatchedPackages } from '../project/workspace/config-keys.ts';
import type { Secrets } from '../secrets/index.ts';
import { Candidates } from './candidates.ts';
import { fileResults, type Findings, fromCwd, withFileFromCwd } from './file-results.ts';
import type { CheckOptions, Examined } from './options.ts';
import type { Job } from './part.ts';
import type { Parts } from './parts.ts';
import { placeboResult } from './placebos.ts';
import { Recollection } from './remembering.ts';
import { Relay } from './relay.ts';
import { leftOutBy, sampleOf } from './sample.ts';
import { findSubjects } from './subjects.ts';
import { chooseTests, stopperFor } from './testing.ts';
import { findWitnesses, prepareSearch } from './witnesses.ts';
import { Workshop } from './workshop.ts';

/** A workshop that is `given` is left open. */
export async function check(project: Project, options: CheckOptions, given?: Workshop): Promise<CheckResult> {
  const { result, secrets } = await examine(project, options, given);
  return secrets.redactData(result);
}

/** A `check` for a job that builds on it. `find` stands in for the scope's own mutants. */
export async function examine(
  project: Project,
  options: CheckOptions,
  given?: Workshop,
  find = findSubjects,
): Promise<Examined> {
  const started = performance.now();
  const stopper = stopperFor(options);
  const testChoice = chooseTests(project, options);
  const workshop = given ?? new Workshop(project, testChoice);
  const { parts } = workshop;
  // The runner starts up while the scope is being found and parsed.
  const copies = await workshop.copies.catch(() => undefined);
  try {
    await refuseUnmatchedPackages(project);
    const warmUp = async (): Promise<void> => {
      const usual = existsSync(join(project.packageDir, 'package.json')) ? (await parts.usual())?.fast : undefined;
      if (copies && usual && !isUnsure(usual)) usual.warmUp?.(copies);
    };
    const [warmed, found] = await Promise.allSettled([warmUp(), find(project, options)]);
    if (found.status === 'rejected') throw found.reason;
    if (warmed.status === 'rejected') throw warmed.reason;
    const { scope, subjects, staleWaivers } = found.value;
    const findings = await findingsFor(subjects);
    const hasCode = [...findings.targets.values()].some(holdsCode);
    const notes: string[] = [];
    let secrets: Secrets | undefined;
    const conclude = async (stopped: CheckResult['stopped']): Promise<Examined> => {
      const isEmpty = !hasCode && !stopped && findings.inScope.size + findings.viaTests.size === 0;
      const packages = await parts.packagesOf(
        [...subjects.map(({ source }) => source), ...scope.skipped].map(({ file }) => file),
      );
      const result = {
        scope: scope.description,
        emptyBecause: isEmpty ? whyEmpty(scope) : undefined,
        files: isEmpty ? [] : await fileResults(project, findings),
        skipped: scope.skipped.map(({ file, reason }) => ({ file: fromCwd(project, file), reason })),
        setAside: findings.setAside.map((test) => withFileFromCwd(project, test)),
        placebos: options.placebos === false ? undefined : placeboResult(project, findings.placebos),
        staleWaivers,
        notes: [...new Set(notes)],
        stopped,
        recalled: findings.recalled,
        testChoice,
        packages:
          packages.length > 0 ? packages.map((pkg) => ({ ...pkg, path: fromCwd(project, pkg.dir) })) : undefined,
        testedFromRoot: findings.testedFromRoot.size > 0 ? [...findings.testedFromRoot].toSorted() : undefined,
        durationMs: performance.now() - started,
      };
      return { result, findings, secrets: secrets ?? (await secretsMet(project, findings)) };
    };
    options.onUnderway?.(() => conclude('max-time'));
    const stopped = await stopper.guard(async () => {
      if (!hasCode && scope.changedTests.length === 0) return;
      const { cache = true, outputs = [] } = options;
      const recollection = cache ? new Recollection(project, outputs, workshop.installed) : undefined;
      const masking = { ...options, onProgress: maskingProgress(project, options, findings) };
      const job = { project, options: masking, signal: stopper.signal, findings, notes, recollection };
      await run(job, scope, parts, await workshop.copies);
      secrets = await secretsMet(project, findings);
      if (options.witness !== false) await findWitnesses(job, await workshop.copies, secrets);
      recollection?.save();
    });
    return await conclude(stopped);
  } finally {
    if (!given) await workshop.close();
  }
}

/** Learning the secrets takes time, so only a title that may quote a runner's error pays for it. */
function maskingProgress(
  project: Project,
  { onProgress }: CheckOptions,
  { targets }: Findings,
): CheckOptions['onProgress'] {
  return (event) => {
    const mayQuote = event.kind === 'stage' && event.mayQuote;
    onProgress?.(mayQuote ? secretsIn(project, targets.keys()).redactData(event) : event);
  };
}

/** A failure can quote only what its test has loaded, so the rest of a large project is not read. */
async function secretsMet(project: Project, { targets, surveys }: Findings): Promise<Secrets> {
  const made = [...surveys.values()].flatMap((one) => one.made);
  const baselines = [...new Set(made.map(({ survey }) => survey))].flatMap((survey) => survey.baselines);
  if (baselines.some(({ inputs }) => inputs === 'unknown')) return secretsOf(project);
  const loaded = baselines.flatMap(({ group, inputs, setupInputs }) => group.files.concat(inputs, setupInputs));
  return secretsIn(project, [...targets.keys(), ...loaded]);
}

export async function findingsFor(subjects: Subject[]): Promise<Findings> {
  return {
    targets: new Map(await instrumentAll(subjects)),
    surveys: new Map(),
    inScope: new Set(subjects.flatMap(({ mutants }) => mutants)),
    viaTests: new Map(),
    verdicts: new Map(),
    witnesses: new Map(),
    setAside: [],
    placebos: { tests: [], gaps: [] },
    testedFromRoot: new Set(),
    recalled: 0,
  };
}

function whyEmpty({ emptyBecause, description, changedTests }: Scope): string {
  if (changedTests.length > 0) {
    return `In ${description}, only tests changed, and no code that they run was found to mutate.`;
  }
  return emptyBecause ?? `There is nothing to mutate in ${description}: those lines hold no code that runs.`;
}

async function run(job: Job, scope: Scope, parts: Parts, copies: Copies): Promise<void> {
  const files = [...job.findings.targets.values()].filter(holdsCode).map(({ source }) => source.file);
  const candidates = new Candidates(job.project, scope);
  let relay = new Relay(job, parts, copies);
  try {
    await relay.survey(files, scope.changedTests, candidates);
    if (await candidates.learn(relay.followed)) {
      await relay.close();
      job.findings.viaTests.clear();
      relay = new Relay(job, parts, copies);
      await relay.survey(files, scope.changedTests, candidates);
    }
    if (candidates.mayBePartial) {
      job.notes.push(
        'The changed tests may run code that they do not import, as in another process. To judge that code, name its paths.',
      );
    }
    await judge(job, relay, copies);
  } finally {
    await relay.close();
  }
}

async function judge(job: Job, relay: Relay, copies: Copies): Promise<void> {
  const { options, findings } = job;
  const { inScope, viaTests, verdicts } = findings;
  const wanted = [...inScope].filter(({ ignored }) => ignored === undefined);
  const sample = sampleOf(wanted, viaTests, options.maxMutants);
  if (sample.note) job.notes.push(sample.note);
  for (const mutant of [...wanted, ...viaTests.keys()])
    if (!sample.mutants.has(mutant)) verdicts.set(mutant, leftOutBy(sample));
  const chosen = options.narrow?.(sample.mutants, findings) ?? sample.mutants;

  const skipped = verdicts.size;
  const survivors = new Set<Mutant>();
  await relay.judge([...chosen], (mutant, verdict) => {
    if (verdict) verdicts.set(mutant, verdict);
    else verdicts.delete(mutant);
    if (verdict?.status === 'Survived') survivors.add(mutant);
    else survivors.delete(mutant);
    if (survivors.size === 1 && survivors.has(mutant)) prepareSearch(job, mutant, copies);
    options.onProgress?.({ kind: 'count', done: verdicts.size - skipped, total: chosen.size, flagged: survivors.size });
  });
}

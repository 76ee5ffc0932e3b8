/** The JSON report of `check`: mutation-testing-report-schema, with testbite's own fields added. */

import { groupBy } from '../core/group.ts';
import type { Verdict } from '../core/mutant.ts';
import type { CheckResult, FileResult, ResultPackage } from '../core/result.ts';
import type { TestRef } from '../core/run.ts';
import { LineIndex } from '../core/source.ts';
import { REPORT_FORMAT_VERSION, VERSION } from '../core/version.ts';
import { summarise, type Ratio } from '../jobs/gates.ts';
import { shareOf } from '../jobs/package-shares.ts';
import { originalHash } from '../jobs/saved/report.ts';
import { printJson } from './plain.ts';
import type { CheckReport, ReportedFile, ReportedPackage } from './shapes/check.ts';

/** The schema requires them, and viewers colour the score by them. These are StrykerJS's defaults. */
const THRESHOLDS = { high: 80, low: 60 };

/** `folder` is where the command ran, relative to the project's root, and `version` the testbite that judged. */
export function checkJson(result: CheckResult, folder: string, version = VERSION): string {
  const { score, lineCoverage } = summarise(result);
  // `Object.fromEntries` makes a plain key even of `__proto__`, which an assignment would not.
  return printJson({
    schemaVersion: '2',
    thresholds: THRESHOLDS,
    framework: { name: 'testbite', version },
    testbite: {
      version,
      formatVersion: REPORT_FORMAT_VERSION,
      folder,
      scope: result.scope,
      emptyBecause: result.emptyBecause,
      stopped: result.stopped,
      shard: result.shard,
      score: result.shard ? null : percentage(score),
      lineCoverage: percentage(lineCoverage),
      uncoveredLines: Object.fromEntries(result.files.flatMap(uncoveredEntry)),
      placeboTests: result.placebos?.tests ?? [],
      placeboGaps: result.placebos?.gaps,
      skipped: result.skipped,
      setAside: result.setAside,
      staleWaivers: result.staleWaivers,
      notes: result.notes,
      testChoice: result.testChoice,
      packages: result.packages?.map((pkg) => packageJson(pkg, result)),
      testedFromRoot: result.testedFromRoot,
    },
    files: Object.fromEntries(result.files.map((file) => [file.source.file, fileJson(file)])),
    testFiles: testFilesJson(result.files),
  } satisfies CheckReport);
}

function packageJson(pkg: ResultPackage, result: CheckResult): ReportedPackage {
  const { score, lineCoverage } = summarise(shareOf(result, pkg));
  const { dir, name, path } = pkg;
  return { dir, name, path, score: result.shard ? null : percentage(score), lineCoverage: percentage(lineCoverage) };
}

function percentage(ratio: Ratio | undefined): number | null {
  return ratio && ratio.whole > 0 ? (100 * ratio.part) / ratio.whole : null;
}

function uncoveredEntry({ source, coverage }: FileResult): [string, number[]][] {
  return coverage?.uncovered.length ? [[source.file, coverage.uncovered.map(({ line }) => line)]] : [];
}

function fileJson(file: FileResult): ReportedFile {
  const { source, dialect, mutants, coverage } = file;
  const index = new LineIndex(source.text);
  return {
    language: dialect,
    source: source.text,
    sourceHash: originalHash(file),
    coverage,
    mutants: mutants.map(({ mutant, verdict, viaTests, order, witness }) => {
      const killer = killerOf(verdict);
      return {
        id: mutant.id,
        mutatorName: mutant.operator,
        location: { start: index.position(mutant.span.start), end: index.position(mutant.span.end) },
        replacement: mutant.replacement,
        fitted: mutant.fitted,
        status: verdict.status,
        statusReason: reasonOf(verdict),
        judgedBy: 'judgedBy' in verdict ? verdict.judgedBy : undefined,
        killedBy: killer && [testId(killer)],
        viaTests: viaTests || undefined,
        order,
        witness,
      };
    }),
  };
}

function reasonOf(verdict: Verdict): string | undefined {
  if (verdict.status === 'Killed') return verdict.failure.message;
  return 'reason' in verdict ? verdict.reason : undefined;
}

function killerOf(verdict: Verdict): TestRef | undefined {
  return verdict.status === 'Killed' ? verdict.failure.test : undefined;
}

function testId({ file, name }: TestRef): string {
  return name === '' ? file : `${file} > ${name}`;
}

function testFilesJson(files: FileResult[]): CheckReport['testFiles'] {
  const killers = files.flatMap(({ mutants }) => mutants.flatMap(({ verdict }) => killerOf(verdict) ?? []));
  const distinct = new Map(killers.map((test) => [testId(test), test]));
  return Object.fromEntries(
    [...groupBy([...distinct.values()], ({ file }) => file)].map(([file, tests]) => [
      file,
      { tests: tests.map((test) => ({ id: testId(test), name: test.name || '(the whole file)' })) },
    ]),
  );
}

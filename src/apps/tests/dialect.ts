/** How the tests of a running program are written, where they stand, and how one is run. */

import type { Project } from '../../core/project.ts';
import type { TestChoice } from '../../core/result.ts';
import type { Copy } from '../../core/runner.ts';
import type { Evidence, Subject } from '../../trial/evidence.ts';
import { withoutTemplateText } from '../../languages/javascript/syntax/templates.ts';
import { filesBelow } from '../../project/files.ts';
import { isAppTest } from '../../project/roles.ts';
import { blinded } from '../../trial/blindfold.ts';
import { flawOf } from '../../trial/conduct.ts';
import { harnessFor, harnessOf } from './choice.ts';
import { placeFor } from './place.ts';
import { runAlone } from './run.ts';
import { USES_SOURCE, verdictOn } from './verdict.ts';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|rb|php|java|kt|scala|cs|fs|swift|exs?|erl|hs|clj|dart|lua|pl|sh|c|cc|cpp|h|zig)$/;
/** Each costs a look at the disk in every run. */
const MOST_HIDDEN = 3000;
const IMPORTS_BY_PATH = /^(?:import\b.*|\} *)from *['"]\.{0,2}\/|^import *['"]\.{0,2}\/|\bawait import\(['"]\.{0,2}\//m;

export interface Dialect {
  /** As a prompt names it. */
  runner: string;
  interpreter?: string;
  /** From the project's root, for a name that is safe in a path. The project's usual test command does not run it. */
  fileFor(mode: string, slug: string): string;
  /** A few lines that import the runner, declare a test and assert. */
  sample: string;
  /** Files that kept tests need beside them to run without testbite, such as a config, by path from the root. */
  companionsOf(file: string, text: string): Record<string, string>;
  /** The shell line that runs a kept file without testbite, from the project's root, less its variables. */
  commandFor(file: string, text: string): string;
}

/** That of `browser` is none: its tests run on a warm Chromium. */
export interface RunnableDialect extends Dialect {
  /** Lays the test into a strict copy, runs it alone with these further variables, and restores the copy. */
  run(test: Subject, copy: Copy, env: Record<string, string>, signal: AbortSignal): Promise<Evidence>;
}

/** For `http` and `cli`: the project's own runner, or else node:test. */
export async function dialectOf(project: Project, choice: TestChoice): Promise<RunnableDialect> {
  const usual = await harnessOf(project, choice);
  let sources: Promise<string[]> | undefined;
  return {
    runner: usual.name,
    interpreter: usual.interpreter,
    sample: usual.sample,
    fileFor: (mode, slug) => placeFor(project, mode, slug, usual.interpreter === undefined ? '.mjs' : '.py'),
    companionsOf: (file, text) => harnessFor(text, usual, project).companionsOf(file),
    commandFor: (file, text) => harnessFor(text, usual, project).lineFor(file),
    async run(test, copy, env, signal) {
      if (usual.interpreter === undefined && IMPORTS_BY_PATH.test(withoutTemplateText(test.text))) return USES_SOURCE;
      const text = blinded(test, await (sources ??= sourcesOf(project)));
      const run = await runAlone(harnessFor(test.text, usual, project), { ...test, text }, copy, env, signal);
      const evidence = verdictOn(run, test);
      if (evidence.kind !== 'passed') return evidence;
      const flaw = await flawOf(test, project.root);
      return flaw === undefined ? evidence : { kind: 'faulty', message: flaw };
    },
  };
}

/** In any language. Those below the folder where the command ran come first. */
async function sourcesOf(project: Project): Promise<string[]> {
  const lists = await Promise.all(
    [...new Set([project.cwd, project.root])].map((folder) => filesBelow(project, folder)),
  );
  return [...new Set(lists.flat())].filter((file) => CODE.test(file) && !isAppTest(file)).slice(0, MOST_HIDDEN);
}

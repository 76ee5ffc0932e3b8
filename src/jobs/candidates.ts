/** The source files that changed tests may run. In a large package, looking at every one would take minutes. */

import type { Project, Scope, ScopedFile } from '../core/project.ts';
import { EVERY_FILE } from '../core/run.ts';
import type { Baseline } from '../engine/survey.ts';
import { languages } from '../languages/index.ts';
import { filesBelow } from '../project/files.ts';
import { chooseFound, isCode } from '../project/selection.ts';
import { likelyLoaded } from './likely-sources.ts';

/** In files of code. Up to the first, all are candidates. Up to the second, all are when a run cannot tell. */
const [FEW, BEARABLE] = [200, 2000];

export class Candidates {
  /** Whether they are a guess, which the unmutated run is to bear out. */
  isGuess = false;
  /** Whether the changed tests may run code that is not among them. */
  mayBePartial = false;
  readonly #project: Project;
  readonly #changedTests: ScopedFile[];
  readonly #inScope: string[];
  #code: string[] = [];
  #chosen: Set<string> | undefined;

  constructor(project: Project, { changedTests, sources }: Scope) {
    this.#inScope = sources.map(({ file }) => file);
    this.#project = project;
    this.#changedTests = changedTests;
  }

  async sources(): Promise<string[]> {
    const project = this.#project;
    if (!this.#chosen) {
      this.#code = (await filesBelow(project, project.packageDir)).filter((file) => isCode(file, languages));
      this.isGuess = this.#code.length > FEW;
      const tests = this.#changedTests.map(({ file }) => file);
      this.#chosen = new Set(
        this.isGuess ? [...this.#inScope, ...likelyLoaded(project.root, tests, this.#code)] : this.#code,
      );
    }
    return this.#sourcesAmong([...this.#chosen]);
  }

  /** Takes in what the unmutated runs have shown. Resolves to whether that adds to the sources. */
  async learn(baselines: Baseline[]): Promise<boolean> {
    if (!this.isGuess) return false;
    const ran = new Set(this.#changedTests.flatMap(({ file }) => baselines.flatMap((one) => filesRunBy(file, one))));
    const takesAll = ran.has(EVERY_FILE) && this.#code.length <= BEARABLE;
    this.mayBePartial = ran.has(EVERY_FILE) && !takesAll;
    const missed = await this.#sourcesAmong(
      this.#code.filter((file) => (takesAll || ran.has(file)) && !this.#chosen!.has(file)),
    );
    for (const file of missed) this.#chosen!.add(file);
    return missed.length > 0;
  }

  async #sourcesAmong(files: string[]): Promise<string[]> {
    if (files.length === 0) return [];
    const choices = await chooseFound(this.#project, { files, top: this.#project.packageDir }, languages);
    return files.filter((file) => choices.get(file)!.kind === 'source').toSorted();
  }
}

/** `changed` is a test file, or a helper of some. */
function filesRunBy(changed: string, { group, inputs, coverage }: Baseline): string[] {
  const isOwn = group.files.includes(changed);
  if (coverage?.filesRun) return isOwn ? (coverage.filesRun[changed] ?? []) : Object.values(coverage.filesRun).flat();
  if (inputs === 'unknown') return isOwn ? [EVERY_FILE] : [];
  return isOwn || inputs.includes(changed) ? inputs : [];
}

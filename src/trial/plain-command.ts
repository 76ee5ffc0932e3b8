/** The project's whole test script, with proposed files in place. */

import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isUnsure, type Overlay, PLAIN, type Run, type TestRef, type Unsure } from '../core/run.ts';
import type { Copies, Copy, Suite, Worker } from '../core/runner.ts';
import { patientLimits } from '../engine/limits.ts';
import { describeFailure } from '../engine/refusals.ts';
import { quote } from '../project/script/shell.ts';
import { textOf } from '../project/source.ts';
import { withoutCopyPaths } from '../runners/output.ts';
import { runStep, type StepResult } from '../runners/reference/step.ts';
import type { Inspection } from './inspections.ts';
import { type Place, placesIn } from './places.ts';
import { inOneLine } from './wording.ts';

/** Type checkers and linters can take far longer than the tests. */
const INSPECTION_MS = 120_000;

export interface Objection {
  message: string;
  /** Absent when the objection is an inspection's. */
  run?: Run;
  /** The lines of proposed files that an inspection names. */
  places?: Place[];
  /** The command passes, and the message says what the new tests did to it. */
  isOfConduct?: boolean;
}

interface Measure {
  objectionTo(run: Run, files: Overlay): Promise<string | undefined>;
}

interface Premises {
  suite: Suite;
  root: string;
  /** From the project's root. */
  dir: string;
  inspections: Inspection[];
  copies: Copies;
  setAside: TestRef[];
  suiteMs: number;
  /** The project has no test yet, so a run that finds none is not red. */
  mayBeEmpty?: boolean;
  signal: AbortSignal;
}

export class PlainCommand {
  readonly #premises: Premises;
  #worker: Promise<Worker | Unsure> | undefined;
  #copy: Copy | undefined;

  constructor(premises: Premises) {
    this.#premises = premises;
  }

  /** With `isMutated`, the files hold a mutant. */
  async run(files: Overlay, isMutated = false): Promise<Run | Unsure> {
    const { suite, copies, setAside, suiteMs, mayBeEmpty, signal } = this.#premises;
    const worker = await (this.#worker ??= suite.open({ copies, number: 1, overlay: PLAIN }, signal));
    if (isUnsure(worker)) return worker;
    const limits = patientLimits(suiteMs + INSPECTION_MS / 4);
    const manner = { mutant: isMutated ? { reach: [] } : undefined, bail: false, explains: true, limits };
    const run = await worker.run({ group: worker.groups[0]!, overlay: files, skip: setAside, ...manner }, signal);
    const isEmpty = mayBeEmpty && files.size === 0 && !isUnsure(run) && run.testCount === 0;
    return isEmpty ? { ...run, end: 'passed', failures: [] } : run;
  }

  /** Why the plain command would be red with these files, beside those that were delivered `earlier`. */
  async objectionTo(files: Overlay, earlier: Overlay, yardstick?: Measure): Promise<Objection | undefined> {
    for (const inspection of this.#premises.inspections) {
      const objection = await this.#inspect(inspection, files, earlier);
      if (objection) return objection;
    }
    const all = new Map([...earlier, ...files]);
    const run = await this.run(all);
    if (isUnsure(run)) return { message: describeRed(run) };
    if (run.end === 'passed') {
      const message = await yardstick?.objectionTo(run, all);
      return message === undefined ? undefined : { message, isOfConduct: true };
    }
    const [failure] = run.failures;
    const places = failure?.kind === 'build' ? this.#placesIn(failure.message, files, 'the build') : [];
    return { run, places, message: describeRed(run) };
  }

  /** As the command's own formatters and linters would have them, unless that changes a line that a file has now. */
  async tidied(files: Overlay): Promise<Overlay> {
    const { root, dir, inspections } = this.#premises;
    const fixers = inspections.flatMap(({ fixer }) => fixer ?? []);
    if (fixers.length === 0 || files.size === 0) return files;
    const names = [...files.keys()].map((file) => quote(`./${posix.relative(dir || '.', file)}`)).join(' ');
    return this.#inCopy(fixers.map((fixer) => `${fixer} ${names}`).join('; '), files, (_, copy) => {
      const tidy = ([file, text]: [string, string]): [string, string] => {
        const fixed = readFileSync(join(copy.root, file), 'utf8');
        return [file, keepsLines(textOf(join(root, file)), fixed) ? fixed : text];
      };
      return new Map([...files].map(tidy));
    });
  }

  async close(): Promise<void> {
    const worker = await this.#worker?.catch(() => undefined);
    if (worker && !isUnsure(worker)) await worker.close();
  }

  /** What it says of the project's other files is not held against the proposed ones. */
  async #inspect(
    { title, controls = [], ...inspection }: Inspection,
    files: Overlay,
    earlier: Overlay,
  ): Promise<Objection | undefined> {
    const { command, needs = PLAIN } = inspection.commandFor([...files.keys()]) ?? {};
    if (command === undefined) return undefined;
    const output = await this.#inCopy(command, new Map([...earlier, ...files, ...needs]), (result, copy) =>
      result.end === 'passed' ? '' : withoutCopyPaths(result.output, copy),
    );
    const untouched = controls.filter((file) => !files.has(file));
    if (placesIn(output, untouched, this.#premises.dir).length > 0) return undefined;
    const places = this.#placesIn(output, files, title);
    return places[0] && { message: places[0].message, places };
  }

  async #inCopy<T>(command: string, files: Overlay, read: (result: StepResult, copy: Copy) => T): Promise<T> {
    const { copies, dir, signal } = this.#premises;
    const copy = (this.#copy ??= copies.make(1));
    copy.lay(files);
    copy.setMutated(false);
    const step = { argv: ['/bin/sh', '-c', command], dir };
    const found = read(await runStep(copy, step, patientLimits(INSPECTION_MS), signal), copy);
    copy.restore('unknown');
    return found;
  }

  #placesIn(output: string, files: Overlay, title: string): Place[] {
    const places = placesIn(output, [...files.keys()], this.#premises.dir);
    return places.map((place) => ({ ...place, message: `${title} rejects it: ${inOneLine(place.message)}` }));
  }
}

export function describeRed(run: Run | Unsure): string {
  if (isUnsure(run)) return inOneLine(run.unsure);
  const [failure] = run.failures;
  if (!failure) return 'the tests do not finish';
  return inOneLine(failure.kind === 'exit' && failure.thrown?.error ? failure.thrown.text : describeFailure(failure));
}

/** Whether each line of a text is still there, in the same order. Imports may have been merged. */
function keepsLines(before: string, after: string): boolean {
  const lines = after.replace(/^\uFEFF/, '').split('\n');
  let at = 0;
  return before.split('\n').every((line) => /^(?:import .*)?\r?$/.test(line) || (at = lines.indexOf(line, at) + 1) > 0);
}

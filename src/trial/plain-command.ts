/** The project's whole test script, under the standard policy, with proposed files in place. */

import { isUnsure, type Overlay, PLAIN, type Run, type TestRef, type Unsure } from '../core/run.ts';
import type { Copies, Copy, Suite, Worker } from '../core/runner.ts';
import { patientLimits } from '../engine/limits.ts';
import { describeFailure } from '../engine/refusals.ts';
import { linesOf, withoutCopyPaths } from '../runners/output.ts';
import { runStep } from '../runners/reference/step.ts';

/** Type checkers and linters can take far longer than the tests. */
const INSPECTION_MS = 120_000;

/** A step of the plain command that the reference runner leaves out, such as a type check. */
export interface Inspection {
  /** As a person would name it. */
  title: string;
  /** For a shell, and the files that it needs beside the proposed ones. Nothing when it does not apply to them. */
  commandFor(files: string[]): { command: string; needs?: Overlay } | undefined;
}

export interface Objection {
  message: string;
  /** Absent when the objection is an inspection's. */
  run?: Run;
  /** The lines of proposed files that an inspection names. */
  places?: { file: string; line: number; message: string }[];
}

interface Premises {
  suite: Suite;
  /** From the project's root. */
  dir: string;
  inspections: Inspection[];
  copies: Copies;
  setAside: TestRef[];
  suiteMs: number;
  signal: AbortSignal;
}

export class PlainCommand {
  readonly #premises: Premises;
  #worker: Promise<Worker | Unsure> | undefined;
  #copy: Copy | undefined;

  constructor(premises: Premises) {
    this.#premises = premises;
  }

  async run(files: Overlay): Promise<Run | Unsure> {
    const { suite, copies, setAside, suiteMs, signal } = this.#premises;
    const worker = await (this.#worker ??= suite.open({ copies, number: 1, overlay: PLAIN }, signal));
    if (isUnsure(worker)) return worker;
    const limits = patientLimits(suiteMs + INSPECTION_MS / 4);
    return worker.run({ group: worker.groups[0]!, overlay: files, skip: setAside, bail: false, limits }, signal);
  }

  /** Why the plain command would be red with these files. */
  async objectionTo(files: Overlay): Promise<Objection | undefined> {
    for (const inspection of this.#premises.inspections) {
      const objection = await this.#inspect(inspection, files);
      if (objection) return objection;
    }
    const run = await this.run(files);
    if (isUnsure(run)) return { message: run.unsure };
    if (run.end === 'passed') return undefined;
    return { run, message: run.failures[0] ? describeFailure(run.failures[0]) : 'the tests do not finish' };
  }

  async close(): Promise<void> {
    const worker = await this.#worker?.catch(() => undefined);
    if (worker && !isUnsure(worker)) await worker.close();
  }

  /** What it says of the project's other files is not held against the proposed ones. */
  async #inspect({ title, ...inspection }: Inspection, files: Overlay): Promise<Objection | undefined> {
    const { copies, dir, signal } = this.#premises;
    const { command, needs = PLAIN } = inspection.commandFor([...files.keys()]) ?? {};
    if (command === undefined) return undefined;
    const copy = (this.#copy ??= copies.make(1));
    copy.lay(new Map([...files, ...needs]));
    copy.setMutated(false);
    const step = { argv: ['/bin/sh', '-c', command], dir };
    const { end, output } = await runStep(copy, step, patientLimits(INSPECTION_MS), signal);
    copy.restore('unknown');
    const places = end === 'passed' ? [] : placesIn(withoutCopyPaths(output, copy), [...files.keys()], dir);
    for (const place of places) place.message = `${title} rejects it: ${place.message}`;
    return places[0] && { message: places[0].message, places };
  }
}

/** Reads `file(3,1): error`, `file:3:1 error`, and a file's name above lines of `3:1 error`. Line 0 is the whole file. */
export function placesIn(output: string, files: string[], dir: string): NonNullable<Objection['places']> {
  const lines = linesOf(output);
  return files.flatMap((file) => {
    const shown = file.slice(dir && file.startsWith(`${dir}/`) ? dir.length + 1 : 0);
    return lines.flatMap((text, at) => {
      if (!text.includes(shown)) return [];
      const [, line, message = ''] = /^[(:](\d+)[,:]\d+\)?:?[\s-]*(.*)/.exec(text.split(shown).at(-1)!) ?? [];
      if (line !== undefined) return [{ file, line: Number(line), message }];
      const below = lines.slice(at + 1).map((next) => /^\s+(\d+):\d+\s+(error|warning|✖|⚠)\s+(.*)/.exec(next));
      const listed = below.slice(0, below.includes(null) ? below.indexOf(null) : undefined);
      if (listed.length === 0) return [{ file, line: 0, message: text.trim() }];
      return listed.flatMap((row) =>
        /error|✖/.test(row![2]!) ? { file, line: Number(row![1]), message: row![3]!.replaceAll(/\s+/g, ' ') } : [],
      );
    });
  });
}

/** Holds a real trial over the simulated project, whose suite has two tests, `old 1` and `old 2`, that kill `half`. */

import type { Placement } from '../../../src/core/language.ts';
import { applyMutant } from '../../../src/core/mutant.ts';
import type { Progress } from '../../../src/core/result.ts';
import { type Overlay, PLAIN } from '../../../src/core/run.ts';
import { Bench } from '../../../src/trial/bench.ts';
import type { Court } from '../../../src/trial/court.ts';
import { inspectionsOf } from '../../../src/trial/inspections.ts';
import { PlainCommand } from '../../../src/trial/plain-command.ts';
import type { Proposal, Ruling } from '../../../src/trial/proposal.ts';
import { Trial } from '../../../src/trial/trial.ts';
import { Yardstick } from '../../../src/trial/yardstick.ts';
import { folder } from '../../project/folder.ts';
import { CART, type Id, MUTANTS, targetsWith } from './cart.ts';
import { copiesWith, type Tool } from './copies.ts';
import { Runner, type Script } from './runner.ts';

export const HEAD = "import { add } from './cart.js';\n";
export const CHECK = 'expect(add(1, 2)).toBe(3)';
const OLD = `${HEAD}${lineOf('old 1')}${lineOf('old 2')}`;

export interface Proposed extends Script {
  /** Default: `new.test.js`. */
  file?: string;
  /** The test's body, and the lines above it. */
  code?: string;
  head?: string;
  aims?: Id[];
  mocked?: Id[];
}

/** By title. One that starts with `old` is the suite's own. */
export type Tests = Record<string, Proposed>;

export interface Setting extends Partial<Pick<Court, 'isStrict' | 'bearsInstrumenting' | 'unprovable' | 'earlier'>> {
  /** Default: all but `half`, which the suite kills. */
  missed?: Id[];
  caught?: Id[];
  placed?: Partial<Record<Id, Partial<Placement>>>;
  /** There is no fast runner. */
  isSlow?: boolean;
  /** The steps of the test script beside the tests, and what they do. */
  checks?: string[];
  tool?: Tool;
}

export interface Held {
  /** By title, as `outcome: reason`, where `repairable` stands for a `broken` test that its writer may mend. */
  said: Record<string, string>;
  /** Of the delivered tests. */
  kills: Record<string, string[]>;
  rulings: Ruling[];
  files: Overlay;
  runs: string[];
  progress: Progress[];
}

export function lineOf(name: string, code = CHECK): string {
  return `it('${name}', () => { ${code}; });\n`;
}

export function opened(tests: Tests, setting: Setting = {}): { trial: Trial; runner: Runner; progress: Progress[] } {
  const { missed = ['minus', 'times', 'atLeast'], caught = ['half'], isStrict = true, earlier = PLAIN } = setting;
  const root = folder({ 'old.test.js': OLD }).path;
  const proposals = Object.entries(tests).flatMap(([name, one]) =>
    name.startsWith('old') ? [] : proposalOf(name, one),
  );
  const scripts: Tests = { 'old 1': { kills: ['half'] }, 'old 2': { kills: ['half'] }, ...tests };
  const runner = new Runner(scripts, new Map([['old.test.js', OLD]]));
  const suites = { reference: runner.suite('plain'), fast: setting.isSlow ? { unsure: 'none' } : runner.suite('fast') };
  const copies = copiesWith(setting.tool);
  const common = { root, copies, setAside: [], suiteMs: 100, signal: new AbortController().signal };
  const inspections = inspectionsOf(root, '', { dir: '', before: [], tests: [], leftOut: setting.checks }, []);
  const command = { ...common, suite: suites.reference, dir: '', inspections };
  const [standard, strict] = [new PlainCommand(command), new PlainCommand({ ...command, copies: copies.strict })];
  const fault = caught.includes('half') ? new Map([['cart.js', applyMutant(CART, MUTANTS.half)]]) : undefined;
  const files = [...new Set(proposals.map(({ file }) => file))];
  const progress: Progress[] = [];
  const court: Court = {
    root,
    bench: new Bench({ ...common, suites, files, namesFiles: false }, 1),
    plain: isStrict ? strict : standard,
    isStrict,
    yardstick: isStrict && !setting.unprovable ? new Yardstick(strict, standard, earlier, fault) : undefined,
    bearsInstrumenting: setting.bearsInstrumenting ?? isStrict,
    unprovable: setting.unprovable,
    earlier,
    targets: targetsWith(setting.placed),
    missed: missed.map((id) => MUTANTS[id]),
    caught: caught.map((id) => MUTANTS[id]),
    onProgress: (one) => progress.push(one),
    close: () => court.bench.close(),
  };
  let rounds = 0;
  const assemble = (some: Proposal[]): Overlay => {
    // Nothing here waits for a timer, so no timeout would end it.
    if (++rounds > 100) throw new Error('The trial goes round in circles.');
    return assembled(some);
  };
  return { trial: new Trial(court, proposals, assemble), runner, progress };
}

export async function held(tests: Tests, setting?: Setting): Promise<Held> {
  const { trial, runner, progress } = opened(tests, setting);
  await trial.hold();
  const { rulings, files } = trial;
  const said = rulings.map(({ proposal, outcome, reason, isRepairable }) => [
    proposal.name,
    `${isRepairable && outcome === 'broken' ? 'repairable' : outcome}: ${reason}`,
  ]);
  const kills = rulings.flatMap((one) => (one.kills[0] ? [[one.proposal.name, one.kills.map(({ id }) => id)]] : []));
  return {
    said: Object.fromEntries(said),
    kills: Object.fromEntries(kills),
    rulings,
    files,
    runs: runner.runs,
    progress,
  };
}

function proposalOf(name: string, { file = 'new.test.js', code, head = HEAD, aims = [], mocked }: Proposed): Proposal {
  const [aimed, spared] = [aims.map((id) => MUTANTS[id]), mocked?.map((id) => MUTANTS[id])];
  return { name, sentence: '', file, text: head + lineOf(name, code), aims: aimed, mocked: spared };
}

/** Each line once, with the imports first. */
function assembled(proposals: Proposal[]): Overlay {
  const textOf = (file: string): string => {
    const lines = new Set(proposals.flatMap((one) => (one.file === file ? one.text.split(/^/m) : [])));
    return [...lines].toSorted((a, b) => Number(a.startsWith('it')) - Number(b.startsWith('it'))).join('');
  };
  return new Map(proposals.map(({ file }) => [file, textOf(file)]));
}

/** The unmutated run of a Python suite, test by test. A position is a test's place in that run. */

import type { Site } from '../../core/language.ts';
import { type Contact, mostContact, type TestRef } from '../../core/run.ts';

/** The position of all that comes before the first test: loading plugins and `conftest.py`, and collecting. */
export const START = -1;

/** Tests to run, each range from its first to just before its second. */
export type Ranges = [number, number][];

/** Running a gap this short is cheaper than confirming a failure after it. */
const NOT_WORTH_SKIPPING_MS = 4;
/** A suite is cut into about this many legs, unless they would be shorter than this. */
const LEGS = { most: 12, leastMs: 400 };

interface Stretch {
  sites: Site[];
  /** The source files that it read as text. Absolute paths. */
  read: string[];
  contacts: Contact[];
}

export interface Recording {
  before: Stretch;
  tests: (Stretch & { file: string; name: string; line: number; ms: number })[];
  after: Stretch;
  testsRun: number;
  /** Each file that took the bytecode of a function, with the file of that function. */
  looks: [by: string, at: string][];
  /** What outlived the tests. */
  leftProcess: boolean;
  leftTimer: boolean;
  /** By test file, the files of the code that its tests called. */
  filesRun: Record<string, string[]>;
  /** Native code can write files, and reach servers, unseen. */
  hasNativeCode: boolean;
  hasNativeClient: boolean;
  /** The modules that were loaded from installed packages, by their paths in `site-packages`. */
  installed: string[];
}

interface Listing {
  digests: number[];
  marks?: number[];
}

export class Atlas {
  /** The position of all that comes after the last test. */
  readonly end: number;
  readonly digest: number;
  readonly durations: number[];
  /** The time outside tests. */
  readonly restMs: number;
  readonly contact: Contact;
  readonly hasNativeCode: boolean;
  /** By site, and by the path from the root of a file that is read. */
  readonly #positions = new Map<Site | string, number[]>();
  readonly #digests: number[];
  readonly #marks: number[];
  /** For each test, the positions of all cases of its function. They share the array. */
  readonly #cases: number[][];
  readonly #files: string[];
  readonly #names: string[];
  readonly #contacts: Contact[];
  readonly #startsAt = [0];

  constructor(
    recording: Recording,
    { digests, marks = [] }: Listing,
    totalMs: number,
    fromRoot: (path: string) => string,
  ) {
    const { before, tests, after, hasNativeCode, hasNativeClient } = recording;
    const stretches = [before, ...tests, after];
    this.end = tests.length;
    this.digest = digests.at(-1)!;
    this.#digests = digests;
    this.#marks = marks;
    this.#cases = casesOf(tests);
    this.#files = tests.map(({ file }) => fromRoot(file));
    this.#names = tests.map(({ name }) => name);
    this.hasNativeCode = hasNativeCode;
    this.durations = tests.map(({ ms }) => ms);
    for (const ms of this.durations) this.#startsAt.push(this.#startsAt.at(-1)! + ms);
    this.restMs = totalMs - this.#startsAt.at(-1)!;
    this.#contacts = stretches.map(({ contacts }) => (hasNativeClient ? 'shared' : mostContact(contacts)));
    this.contact = mostContact(this.#contacts);
    for (const [at, { sites, read }] of stretches.entries()) {
      for (const key of [...sites, ...read.map(fromRoot)]) {
        if (!this.#positions.has(key)) this.#positions.set(key, []);
        this.#positions.get(key)!.push(at + START);
      }
    }
  }

  /** In order, the positions at which any of these sites ran, or any of these files was read. */
  reach(keys: (Site | string)[]): number[] {
    return [...new Set(keys.flatMap((key) => this.#positions.get(key) ?? []))].toSorted((a, b) => a - b);
  }

  /** In order, and with all the cases of their functions. An empty name stands for the whole file. */
  positionsOf(tests: readonly TestRef[]): number[] {
    const wanted = new Set(tests.map(({ file, name }) => `${file} ${name}`));
    const named = this.#cases.filter((_, at) =>
      ['', this.#names[at]].some((name) => wanted.has(`${this.#files[at]} ${name}`)),
    );
    return [...new Set(named)].flat().toSorted((a, b) => a - b);
  }

  /** The tests that may stand elsewhere in a process whose parameters have these marks, with where that could be. */
  unsettled(marks: number[]): Map<number, number[]> {
    const moved = new Set(this.#cases.filter((_, at) => marks[at] === 0 || marks[at] !== this.#marks[at]));
    return new Map([...moved].flatMap((cases) => cases.map((position) => [position, cases])));
  }

  /** The shortest run of whole files from the first test that includes this one. `undefined` when that is most of them. */
  filesUpTo(position: number): { end: number; digest: number; later: string[] } | undefined {
    const earlier = new Set(this.#files.slice(0, position + 1));
    const end = this.#files.findLastIndex((file) => earlier.has(file)) + 1;
    const later = [...new Set(this.#files)].filter((file) => !earlier.has(file));
    const isWhole = this.#files.slice(0, end).every((file) => earlier.has(file));
    return isWhole && end <= this.end * 0.6 ? { end, digest: this.#digests[end]!, later } : undefined;
  }

  /** The tests of `reach`, as far as `last`. From `from` to the first of them there is no gap. */
  rangesFor(from: number, reach: number[], last = this.end): Ranges {
    const after = (position: number): number => Math.min(position + 1, this.end);
    const ranges: Ranges = [[from, after(reach[0]!)]];
    for (const position of reach.slice(1)) {
      const latest = ranges.at(-1)!;
      if (this.msBetween(latest[1], position) < NOT_WORTH_SKIPPING_MS) latest[1] = after(position);
      else ranges.push([position, after(position)]);
    }
    return ranges.filter(([first]) => first <= last).map(([first, end]) => [first, Math.min(end, after(last))]);
  }

  /** The places between two tests at which a leg of the suite begins. */
  milestones(from: number, to: number): number[] {
    const legMs = Math.max(LEGS.leastMs, this.msBetween(0, this.end) / LEGS.most);
    const legOf = (position: number): number => Math.floor(this.#startsAt[position]! / legMs);
    return [...this.durations.keys()].slice(from + 1, to).filter((position) => legOf(position) > legOf(position - 1));
  }

  /** `end` is exclusive. */
  msBetween(first: number, end: number): number {
    return this.#startsAt[end]! - this.#startsAt[first]!;
  }

  contactBetween(first: number, end: number): Contact {
    return mostContact(this.#contacts.slice(first - START, end - START));
  }

  /** Each site that ran, with the number of tests that ran it. */
  sites(): Map<Site, number> {
    const isTest = (position: number): boolean => position > START && position < this.end;
    const sites = [...this.#positions].filter((entry): entry is [Site, number[]] => typeof entry[0] === 'number');
    return new Map(sites.map(([site, positions]) => [site, positions.filter(isTest).length]));
  }

  filesRead(): string[] {
    return [...this.#positions.keys()].filter((key) => typeof key === 'string');
  }
}

function casesOf(tests: Recording['tests']): number[][] {
  const byFunction = new Map<string, number[]>();
  return tests.map(({ file, name }, position) => {
    const key = `${file} ${name.split('[')[0]}`;
    const cases = byFunction.get(key) ?? [];
    byFunction.set(key, cases);
    cases.push(position);
    return cases;
  });
}

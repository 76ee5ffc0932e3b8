/** How the command line spells each option of each job. The compiler holds these tables to the public types. */

import type * as Public from './options.ts';

export interface Spelling {
  /** `on` is a flag that `true` gives, and `off` one that `false` gives. */
  takes: 'on' | 'off' | 'text' | 'texts' | 'number' | 'percent' | 'model';
  /** Default: the option's name, with hyphens. */
  flag?: string;
  /** Its values are the command's own words. A `flag` then stands alone. */
  isOperand?: boolean;
  isPath?: boolean;
  /** Its flag is given once, with commas between the values. */
  isJoined?: boolean;
  /** No flag stands for it, so it goes to the job as it is. */
  isDirect?: boolean;
}

type Table<Options> = Record<Exclude<keyof Options, keyof Public.CallOptions>, Spelling>;

const on: Spelling = { takes: 'on' };
const off: Spelling = { takes: 'off' };
const text: Spelling = { takes: 'text' };
const texts: Spelling = { takes: 'texts' };
const number: Spelling = { takes: 'number' };
const percent: Spelling = { takes: 'percent' };
const path: Spelling = { takes: 'text', isPath: true };
const paths: Spelling = { takes: 'texts', isPath: true, isOperand: true };
const ids: Spelling = { takes: 'texts', isOperand: true };
const each = (flag: string, isPath = false): Spelling => ({ takes: 'texts', flag, isPath });

const SCOPE = { paths, all: on, base: text };
const RUN = { tests: each('tests', true), runner: text, python: text, testCommand: text, maxTime: number };
const JUDGING = { ...RUN, workers: number, cache: off };
const GATES = { failUnder: percent, minCoverage: percent, failOnSurvivors: on, failOnPlacebo: on, allowFailing: on };
const TRIAL = {
  ...SCOPE,
  ...JUDGING,
  modes: each('mode'),
  model: { takes: 'model' } satisfies Spelling,
  modelUrl: text,
  modelCommand: text,
  answers: path,
  maxCost: number,
  write: on,
  dryRun: on,
  sandbox: off,
  repairs: number,
  maxMutants: number,
};

export const SPELLINGS = {
  check: {
    ...SCOPE,
    ...JUDGING,
    ...GATES,
    mutants: text,
    maxMutants: number,
    witness: off,
    shard: text,
  } satisfies Table<Public.CheckOptions>,
  claims: {
    ...SCOPE,
    ...JUDGING,
    static: on,
    failOnClaims: on,
    allowFailing: on,
  } satisfies Table<Public.ClaimsOptions>,
  harden: {
    ...TRIAL,
    maxFunctions: number,
    maxTestsPerFunction: number,
    rounds: number,
    allowFailing: on,
  } satisfies Table<Public.HardenOptions>,
  hunt: {
    ...TRIAL,
    specs: each('spec', true),
    units: each('unit'),
    until: text,
    classify: on,
    gateConfidence: number,
    mutation: off,
    maxUnits: number,
    maxTestsPerUnit: number,
    start: text,
    url: text,
    reset: text,
    allowRemote: on,
    openapi: text,
    pages: each('page'),
    bin: text,
  } satisfies Table<Public.HuntOptions>,
  verify: {
    ...RUN,
    report: { ...text, isOperand: true },
    sample: number,
    prune: on,
  } satisfies Table<Public.VerifyOptions>,
  matrix: { ...JUDGING, paths, static: on, allowFailing: on } satisfies Table<Public.MatrixOptions>,
  scaffold: {
    file: { ...path, isOperand: true },
    layers: { ...texts, isJoined: true },
    print: on,
    runner: text,
    python: text,
  } satisfies Table<Public.ScaffoldOptions>,
  review: {
    ...RUN,
    ids,
    accept: texts,
    drop: texts,
    edit: text,
    text: { ...text, isDirect: true },
    try: text,
    sandbox: off,
    allowRemote: on,
  } satisfies Table<Public.ReviewOptions>,
  waive: {
    ids,
    reason: text,
    all: on,
    remove: on,
    prune: on,
    move: { ...paths, flag: 'move' },
    python: text,
  } satisfies Table<Public.WaiveOptions>,
  catches: {},
  doctor: {
    runner: text,
    python: text,
    testCommand: text,
    base: text,
    model: text,
    maxTime: number,
  } satisfies Table<Public.DoctorOptions>,
  report: { ...GATES, files: { ...texts, isOperand: true } } satisfies Table<Public.ReportOptions>,
};

export type JobName = keyof typeof SPELLINGS;

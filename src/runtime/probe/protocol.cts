/** What a search for witnesses asks of its probe, and what it hears. Both pass through files in one folder. */

export const ORDER_FILE = 'order.json';
/** A line of JSON for the `Loaded`, and then one for each task. A probe that dies leaves those that it had made. */
export const ANSWERS_FILE = 'answers.jsonl';

/** The global that holds the probe of the present run. */
export const PROBE_GLOBAL = '__testbite_probe__';

export interface Binding {
  from: string;
  name: string;
  local: string;
  isRequired?: boolean;
}

export interface Order {
  /** The test file whose probe is to answer. Others in the same process do nothing. */
  host: string;
  /** A site that is on from the start, and so while the modules load. */
  on?: number;
  isEdited?: boolean;
  /** Modules load with another time and other chance, and calls run in another time zone, which exposes a result that hangs on any of them. */
  isSkewed?: boolean;
  /** The names of the variables that the plain tests may have. */
  withheld: string[];
  /** Whether a look at a result may run its getters. */
  runsGetters: boolean;
  /** The names of members that TypeScript keeps private. */
  hidden: string[];
  /** The sites of mutants that no call has yet told apart. Each call that is compared is put to them too. */
  bystanders?: number[];
  imports: Binding[][];
  tasks: Task[];
}

export interface Task {
  /** A place in the order's `imports`. */
  imports: number;
  setup: string;
  expression: string;
  /** `reach` tells the sites that ran, and `show` the result. `compare` tells both results if `site` changes it. */
  job: 'reach' | 'show' | 'compare';
  site?: number;
  /** Whether a promise is awaited. Unless it is given, the result decides. */
  awaits?: boolean;
}

export interface Loaded {
  sites: number[];
  /** Why an import failed. */
  fault?: string;
}

export interface Answer {
  /** Absent when the call is unfit. */
  path?: number;
  throws?: boolean;
  sites?: number[];
  isReached?: boolean;
  seen?: Seen;
  mutated?: Seen;
  /** The bystanders that changed the result. */
  others?: number[];
}

export type Seen = { isAwaited: boolean } & (
  | { view: View }
  /** `isEarly`: it was the set-up that threw. */
  | { type: string; message: string; isEarly: boolean }
);

/** What a caller can see of a value. */
export interface View {
  /** `typeof`, or else `array`, `plain`, `null`, or `unseen` for what lies too deep. */
  kind: string;
  text: string;
  isLiteral: boolean;
  /** By the text that leads there: `.total`, `[0]`, or `SPREAD`. */
  parts?: Record<string, View>;
}

export const SPREAD = '...';

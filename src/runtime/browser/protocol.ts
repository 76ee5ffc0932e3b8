/** What testbite and the process that keeps Chromium warm say to each other. Each order gets one reply. */

export interface Orders {
  start: { executable?: string; args: string[]; tmp?: string; home: string };
  /** Drops all cookies and storage. */
  forget: object;
  visit: { path: string };
  /** Fills the form on that page, from the variables with these names. */
  logIn: { path: string; user: { email?: string; username?: string }; password: string };
  /** Runs `playwright test` with this config. */
  run: { config: string; limitMs: number };
}

export interface Replies {
  start: object;
  forget: object;
  visit: Visit;
  logIn: Visit;
  run: { output: string; isStopped: boolean };
}

export type Order = { [Kind in keyof Orders]: { kind: Kind } & Orders[Kind] }[keyof Orders];
export type Reply = { value: Replies[keyof Replies] } | { error: string };

/** A page, once it has come to rest. */
export interface Visit {
  /** After redirects. */
  url: string;
  status?: number;
  isHtml: boolean;
  title: string;
  tree: string;
  links: { url: string; text: string }[];
  asksPassword: boolean;
  /** Scripts from other addresses that did not load. */
  missed: string[];
}

/** What was seen around a test that has failed. */
export interface Watched {
  /** The page that changed last comes first. */
  sights: Sight[];
  /** How long no page had changed and no request had moved, when the test ended. Negative if they went on. */
  restMs: number;
  /** Requests that the app had not answered, the oldest first. */
  pending: Pending[];
  /** The last read of a page that does not wait, such as `count()`. */
  read?: { locator?: string; isEmpty: boolean; isOutdated: boolean };
  /** Requests to other addresses that failed. */
  missed: { url: string; type: string }[];
  /** What the pages threw. */
  errors: string[];
  /** The question of a dialog that nothing in the test answered. */
  dismissed?: string;
}

export interface Pending {
  /** `GET /notes`. */
  name: string;
  ms: number;
}

export interface Sight {
  url: string;
  tree: string;
  /** A PNG, in base64. */
  screenshot?: string;
}

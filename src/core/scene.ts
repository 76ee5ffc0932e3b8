/** What a failing test did to a running program, and what came back. */

/** Its texts hold no credential: each is written as the variable that holds it, or masked. */
export interface Scene {
  /** `http`: the request on whose answer the test failed, and that answer, as HTTP text. */
  request?: string;
  response?: string;
  /** One shell line that sends that request. */
  curl?: string;
  /** `cli`: the call on which the test failed, as one shell line, and what it gave. */
  command?: string;
  exitCode?: number;
  stdout?: string;
  stderr?: string;
  /** The requests or calls before that one, each in a short line. */
  before?: string[];
  /** `browser`: files under .testbite/local, from the project's root. */
  screenshot?: string;
  trace?: string;
  /** For a crash: the end of the app's log. */
  log?: string;
}

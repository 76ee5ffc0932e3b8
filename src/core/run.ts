/** What a runner is asked to do, and the facts that it reports. */

export interface TestRef {
  /** Relative to the project's root. */
  file: string;
  /** Suite and test titles, joined by ` > `. Empty for a failure of the whole file. */
  name: string;
}

export interface Failure {
  kind: 'assertion' | 'throw' | 'hook' | 'load' | 'exit' | 'build';
  test?: TestRef;
  message: string;
}

/** A test file as its single tests, so that each can be judged, kept or dropped alone. */

export interface DraftTest {
  /** Its own title or function name, unique in the draft. */
  name: string;
  /** What it asserts, for a person to read: from its comment or docstring, or else from its name. */
  sentence: string;
  /** The comments above it, and its docstring. */
  notes: string;
  /** The test's own lines. */
  code: string;
  /** Why it can never be delivered, whatever a run would show. */
  objection?: string;
}

export interface Draft {
  tests: DraftTest[];
  /** The file with no other tests, and without the imports, helpers and suites that only the others used. */
  textWith(tests: DraftTest[]): Promise<string>;
}

export interface Placing {
  /** Where the file stands, from the project's root. */
  file: string;
  interpreter?: string;
  /** Without it, nothing is objected to for mocking the code under test. */
  subject?: { file: string; name: string };
}

export interface AnswerPlacing extends Placing {
  isCutOff: boolean;
  /** The text of the project's test file whose line endings it takes. */
  sample: string;
  /** The text of a file that it is to be `joined` to, whose tests' names it then avoids from the start. */
  existing?: string;
  /** What it is to test, named as in an outline, and the file of that. */
  subject: { file: string; name: string };
}

/** `code` is what was taken for the file. Absent when the answer holds none. */
export interface Unreadable {
  fault: string;
  code?: string;
}

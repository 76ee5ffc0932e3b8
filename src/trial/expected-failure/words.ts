/** What a test that is marked as an expected failure says of itself. */

export const MARK_NOTE = 'Expected to fail until the code is fixed.';

/** The comment above the test. */
export function noteOn(mark: string): string[] {
  return [MARK_NOTE, `It then turns the suite red: remove ${mark}, and this comment.`];
}

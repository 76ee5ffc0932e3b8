/** Why a test can never be delivered, in the same words for every language. */

export const OBJECTIONS = {
  skipped: 'it is skipped',
  expectedToFail: 'it is marked as expected to fail',
  mocks: 'it replaces the code under test with a mock',
  inspects: 'it inspects the text of the code, not what the code does',
  leans: 'it calls another test, and so cannot be judged alone',
  snapshotFile: 'it needs a snapshot file',
  emptySnapshot: 'its inline snapshot is empty',
};

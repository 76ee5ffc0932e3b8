/** The kinds of remark, with what each means and what to do about it. */

interface Rule {
  /** Over a list of its remarks. */
  heading: string;
  meaning: string;
  help: string;
}

export const RULES = {
  survivor: {
    heading: 'Survived',
    meaning: 'The tests run this code, and still pass when it is edited.',
    help: 'Write a test that fails with the edit. If the edit cannot matter, accept it: testbite waive ID --reason TEXT',
  },
  'survivor-via-tests': {
    heading: 'Survived in code that the changed tests run',
    meaning: 'A changed test runs this code, and still passes when it is edited. This is outside the score.',
    help: 'If the changed test is meant to check this code, have it assert on the result.',
  },
  uncovered: {
    heading: 'Not covered',
    meaning: 'No test runs this code.',
    help: 'Write a test that runs the code and checks its result.',
  },
  placebo: {
    heading: 'Placebo tests',
    meaning: 'This test runs the code, and would pass whatever it returned.',
    help: 'Assert on what the code returns. If the point is that nothing throws, name the test so.',
  },
  'failing-test': {
    heading: 'Failing tests',
    meaning: 'This test fails with no mutant, so it judges nothing.',
    help: 'Fix or skip the test, or accept it with --allow-failing.',
  },
  'flaky-test': {
    heading: 'Flaky tests',
    meaning: 'This test passes only some of the time, so it judges nothing.',
    help: 'Remove what varies between its runs, such as the clock, random values or shared state.',
  },
  'untested-symbol': {
    heading: 'Untested',
    meaning: 'No test runs this public symbol.',
    help: 'Write a test that calls it and checks the result, or stop exporting it.',
  },
  'unnoticed-symbol': {
    heading: 'Unnoticed',
    meaning: 'This public symbol runs, but the tests pass when it is emptied.',
    help: 'Assert on what it returns or changes.',
  },
  'unnamed-symbol': {
    heading: 'Named by no test',
    meaning: 'No test names this public symbol.',
    help: 'Write a test for it, or stop exporting it.',
  },
  unjudged: {
    heading: 'Not judged',
    meaning: 'The run gave no answer about this.',
    help: 'See to the reason that is given, and run the command again.',
  },
  finding: {
    heading: 'Findings',
    meaning: 'A new test fails on the present code.',
    help: 'Either the code or the requirement is wrong, or the test misreads it. To see the test: testbite review',
  },
  assumption: {
    heading: 'Assumptions',
    meaning: 'The code takes this for granted, as a model reads it.',
    help: 'Check that it holds, or write a test in which it does not.',
  },
  'delivered-test': {
    heading: 'Delivered tests',
    meaning: 'This new test passes, and kills a mutant that the suite misses. It pins present behaviour.',
    help: 'Read what it asserts, since present behaviour is not always intended. To decide: testbite review',
  },
  'unproven-test': {
    heading: 'Unproven tests',
    meaning: 'This new test passes, but no mutant has shown that it can fail.',
    help: 'Read it, then keep or drop it: testbite review',
  },
  reviewed: {
    heading: 'Reviewed',
    meaning: 'What the review did with a test that waited.',
    help: 'To see what still waits: testbite review --list',
  },
  catch: {
    heading: 'Catches',
    meaning: 'An earlier hunt found this bug. It may have been fixed since.',
    help: 'To see whether it is still there, run testbite hunt on its unit.',
  },
  disagreement: {
    heading: 'Disagreed',
    meaning: 'With the edit on disk, the plain test command gave another outcome than the report.',
    help: 'Either a test is flaky or the report is wrong. Make the edit by hand, and run the tests a few times.',
  },
  'broken-receipt': {
    heading: 'Receipts that no longer hold',
    meaning: 'A test that harden wrote no longer kills its mutant, or fails with no edit.',
    help: 'If the change to the code is intended, delete the test, or run testbite verify --prune.',
  },
  'stale-receipt': {
    heading: 'Stale receipts',
    meaning: 'The test or the code that this receipt names has changed.',
    help: 'To drop it: testbite verify --prune',
  },
  'unearned-cell': {
    heading: 'Tagged, but not earned',
    meaning: 'This test claims a cell of the matrix, and kills no mutant.',
    help: 'Have the test assert on what the code does.',
  },
  'empty-cell': {
    heading: 'Empty cells that matter',
    meaning: 'No test stands in a cell of the matrix that matters for this kind of code.',
    help: 'For skeletons of the missing tests: testbite scaffold FILE',
  },
  skeleton: {
    heading: 'Skeletons',
    meaning: 'A skipped test that has yet to be filled in.',
    help: 'Follow its hint, then take off its skip.',
  },
  'missed-bug': {
    heading: 'Missed',
    meaning: "The model's tests did not catch these bugs of the corpus.",
    help: 'Try another mode or model.',
  },
  'false-block': {
    heading: 'False blocks',
    meaning: "A finding reached the gate, and does not show the corpus's bug.",
    help: 'Raise --gate-confidence, or try another model.',
  },
  'unsound-probe': {
    heading: 'Probes that do not show their bug',
    meaning: 'A probe has to fail on the buggy version and pass on the correct one.',
    help: 'Mend the probe, or the two versions of its unit.',
  },
  request: {
    heading: 'Waiting for your coding agent',
    meaning: 'This request has no answer yet.',
    help: 'Read the prompt, write the answer to its file as plain text, then run testbite resume.',
  },
  failure: {
    heading: 'Could not judge',
    meaning: 'The command ended with no result.',
    help: 'See to the cause that is given, and run it again.',
  },
} satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;

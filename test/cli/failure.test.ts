/** What is printed when a command throws. */

import { expect, test } from 'vitest';
import { describeFailure } from '../../src/cli/failure.ts';
import { cannotJudge } from '../../src/core/errors.ts';

test('an expected error gives its cause and its remedy as plain text, with no stack', () => {
  const error = cannotJudge('A test fails:\r\n  ::error::\u001B[31madds\u001B[39m', 'Fix it.');
  expect(describeFailure(error)).toEqual({
    exitCode: 3,
    text: 'testbite: A test fails:\n  \\::error::adds\nFix it.\n',
  });
});

test('anything else is a bug, and keeps its stack', () => {
  expect(describeFailure(new TypeError('oops'))).toEqual({
    exitCode: 70,
    text: expect.stringMatching(/a bug in testbite.*\nTypeError: oops\n +at .*failure\.test\.ts/),
  });
});

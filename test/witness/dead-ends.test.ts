import { expect, test } from 'vitest';
import { withRuntime } from './python-runtime.ts';

const SCRIPT = `import json, sys
from _testbite.probe.dead_ends import DeadEnds, openings_of
failed, asked = json.load(sys.stdin)
ends, kinds = DeadEnds(), {"int": int, "float": float}
for statements in failed:
    setup = compile("\\n".join(statements), "<witness>", "exec")
    try:
        try:
            exec(setup, {"parse": int})
        finally:
            raise KeyboardInterrupt
    except BaseException as error:
        ends.note(openings_of(statements, {"parse": int}), setup, error)
print(json.dumps([ends.hold(openings_of(statements, {"parse": kinds[kind]})) for statements, kind in asked]))`;

const [MAKES, FAILS] = ['a = [\n  1]', "parse(\n  '1.5')"];

test.for<[string, string[][], boolean[]]>([
  ['once ends none', [[MAKES, FAILS]], [false, false, false, false]],
  [
    'twice ends the calls that begin as it does, up to the statement that failed',
    [
      [MAKES, FAILS, 'b = 1'],
      [MAKES, FAILS, 'c = 1'],
    ],
    [true, false, false, false],
  ],
  ['at no line ends those that begin with all of it', [[MAKES], [MAKES]], [true, true, true, false]],
])('a set-up that fails %s', ([, failed, ended], context) => {
  const asked = [
    [[MAKES, FAILS, 'd = 1'], 'int'],
    [[MAKES, FAILS], 'float'],
    [[MAKES, "parse(\n  '2')"], 'int'],
    [[], 'int'],
  ];
  expect(withRuntime(context, SCRIPT, { input: [failed, asked] })).toEqual(ended);
});

import { Script } from 'node:vm';
import { expect, test } from 'vitest';
import { recording } from '../../src/runners/preparation/recorder.ts';

test.each(['\n', '\r\n'])('a recording script keeps its shebang and its strict mode, with %j', (lineEnd) => {
  const code = ['#!/usr/bin/env node', '// A tool.', "'use strict';", '(function () { return this; })();'].join(
    lineEnd,
  );
  const written: string[] = [];
  const process = { getBuiltinModule: () => ({ appendFileSync: (path: string) => written.push(path) }) };
  expect(new Script(recording(code, 'ran')).runInNewContext({ process })).toBeUndefined();
  expect(written).toEqual(['ran']);
});

/** Which of the Action's words reach `hunt`. */

import { expect, test } from 'vitest';
import { huntWords } from '../../src/cli/action/hunt-words.ts';

test.for([
  ['--python py --base=main', '--spec a.md', '--python py --base=main', false],
  ['src --workers=1', '--mode spec,http', 'src --workers=1', false],
  ['--no-witness --fail-under 80 src --min-coverage=90 --tests t', '--classify', 'src --tests t', true],
  ['--base=main --python py', '--mode http,cli', '--python py', false],
  ['src --tests t', '--bin tool', '--tests t', false],
  ['--base main --no-cache', 'src', '--no-cache', false],
  ['--workers 1 --base=main', '--all', '--workers 1', false],
] as const)('of the args %s, a hunt with %s takes %s', ([args, own, taken, needsCheck]) => {
  expect(huntWords(args.split(' '), own.split(' '))).toEqual({ words: `${own} ${taken}`.split(' '), needsCheck });
});

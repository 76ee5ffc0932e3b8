/** When the Action runs `hunt`, and which of its words reach it. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { callsOf } from '../../src/cli/action/calls.ts';
import { huntWords } from '../../src/cli/action/hunt-words.ts';
import { isolate, repository } from '../project/folder.ts';

isolate();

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

test.for([
  ['--shard 1/3', ['check', 'hunt'], ''],
  ['--shard=1/1', ['check', 'hunt'], ''],
  ['src --shard 2/3', ['check'], 'Only shard 1 of 3 runs `hunt`, for the whole scope.'],
  ['--shard=10/12', ['check'], 'Only shard 1 of 12 runs `hunt`, for the whole scope.'],
] as const)('with a key and the args %s, it runs %j', async ([args, commands, said]) => {
  const summary = join(repository().write({ 'summary.md': '' }).path, 'summary.md');
  vi.stubEnv('GITHUB_STEP_SUMMARY', summary);
  const calls = await callsOf({ 'api-key': 'key', model: 'anthropic/name', args });
  expect(calls.map(({ command }) => command)).toEqual(commands);
  expect(readFileSync(summary, 'utf8').trim()).toBe(said);
});

/** Runs the README's commands, in its order, on a change to the bundled example. */

import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OPERATOR_NAMES } from '../../src/languages/ignore.ts';
import { blocksIn, callsIn, PAGES } from '../docs/pages.ts';
import { folder } from '../project/folder.ts';
import { Project, ROOT, useSandbox } from './project.ts';

const README = PAGES.get('README.md')!;
const SOURCE = 'src/shipping.ts';

/** The command whose report the README shows. */
const SHOWN = 'check src';
/** For the others, since `verify` runs Vitest once for each mutant. */
const FEW = { workers: 1, ignore: { operators: OPERATOR_NAMES.filter((name) => name !== 'ArithmeticOperator') } };

/** The example has no server for `npm start`, so it gets one. */
const APP = {
  'README.md': '# Shipping\n\n`GET /fees` answers with 200.\n',
  'server.mjs': `import { createServer } from 'node:http';
    createServer((_, out) => out.end('[]')).listen(process.env.PORT, '127.0.0.1');`,
};

/** By command: its exit code, and a part of what it prints. */
const OUTCOMES: Record<string, [code: number, shown: RegExp]> = {
  '': [0, /changes since main[^]*Survived[^]*fee \/ 2/],
  [SHOWN]: [0, /Scope: src/],
  'harden --write': [0, /shipping\.witness\.test\.ts/],
  'harden --model agent': [4, /Waiting for your coding agent/],
  'hunt --spec SPEC.md': [4, /Waiting for your coding agent/],
  'hunt --start npm start': [4, /Waiting for your coding agent/],
  review: [0, /Nothing waits/],
  'claims --all': [0, /Untested[^]*lateRefund/],
  '--fail-on-survivors': [1, /Gate failed: --fail-on-survivors/],
  'waive --all': [0, /Waived/],
  init: [0, /--hook/],
  verify: [0, /agree/],
};

/** Its branch changes one line with a survivor, and one that no test runs. */
function changedExample(): Project {
  const within = folder();
  const filter = (path: string): boolean => !/(?:node_modules|\.testbite)$/.test(path);
  cpSync(join(ROOT, 'examples/shipping'), within.path, { recursive: true, filter });
  const source = readFileSync(join(within.path, SOURCE), 'utf8');
  within.git('init', '--initial-branch', 'main');
  within.commit({
    ...APP,
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'shipping', type: 'module', scripts: { test: 'vitest run', start: 'node server.mjs' } },
    [SOURCE]: source.replace('fee * 2', 'fee * 3').replace('fee / 2', 'fee / 3'),
  });
  return new Project(within.branch('fees').write({ [SOURCE]: source }));
}

const withoutTime = (report: string): string => report.replace(/, [\d.]+ m?s\)/, ')');

test("the README's commands and first report are true", { timeout: 360_000 }, async (context) => {
  const example = changedExample();
  useSandbox(context, example, 'with bubblewrap');
  const calls = blocksIn(README, 'sh').flatMap(callsIn);
  expect(calls.map((args) => args.join(' '))).toEqual(Object.keys(OUTCOMES));

  const printed = new Map<string, string>();
  for (const args of calls) {
    const command = args.join(' ');
    const [wanted, shown] = OUTCOMES[command]!;
    example.folder.write({ 'testbite.config.json': command === SHOWN ? {} : FEW });
    const { code, stdout, stderr } = await example.run(...args);
    expect
      .soft({ command, code, stdout }, stderr)
      .toEqual({ command, code: wanted, stdout: expect.stringMatching(shown) });
    printed.set(command, stdout);
  }
  expect(withoutTime(printed.get(SHOWN)!)).toContain(withoutTime(blocksIn(README, 'text')[0]!));
});

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, type TestContext } from 'vitest';
import { folder } from '../project/folder.ts';
import { type Major, needVitest, Project, ROOT, SANDBOXES, useSandbox } from './project.ts';

const TRAPS = join(ROOT, 'test/fixtures/traps');
const VERDICTS: Record<string, string> = {
  Killed: 'detected',
  Timeout: 'detected',
  Survived: 'undetected',
  NoCoverage: 'undetected',
};

interface Expected {
  file: string;
  line: number;
  original: string;
  replacement: string;
  verdict: string;
  judgedBy?: string;
}

async function spring(context: TestContext, trap: string, major: Major, sandbox: (typeof SANDBOXES)[number]) {
  needVitest(context, major);
  const copy = folder();
  cpSync(join(TRAPS, trap), copy.path, { recursive: true });
  const project = new Project(copy, major);
  useSandbox(context, project, sandbox);
  linkWorkspaces(copy.path);
  const { mutate, expect: expected } = JSON.parse(readFileSync(join(copy.path, 'expect.json'), 'utf8')) as {
    mutate: string[];
    expect: Expected[];
  };
  const before = project.fingerprint();

  const mutants = await project.check(...mutate);

  const found = expected.map(({ file, line, original, replacement }) => {
    const edit = { file, line, original, replacement };
    const mutant = mutants.find((one) => Object.entries(edit).every(([key, value]) => one[key as 'file'] === value));
    return { ...edit, verdict: VERDICTS[mutant?.status ?? ''] ?? mutant?.status, judgedBy: mutant?.judgedBy };
  });
  expect(found).toEqual(expected.map((one) => ({ judgedBy: 'vitest', ...one })));
  expect(project.fingerprint()).toEqual(before);
  expect(readdirSync(project.tmp.path)).toEqual([]);
}

/** As `npm install` would. */
function linkWorkspaces(root: string): void {
  for (const name of existsSync(join(root, 'packages')) ? readdirSync(join(root, 'packages')) : []) {
    mkdirSync(join(root, 'node_modules/@trap'), { recursive: true });
    symlinkSync(`../../packages/${name}`, join(root, 'node_modules/@trap', name));
  }
}

const traps = readdirSync(TRAPS).filter((name) => name.startsWith('vitest-'));

describe.for(SANDBOXES)('Vitest 4, %s', (sandbox) => {
  test.for(traps)('%s', (trap, context) => spring(context, trap, 4, sandbox));
});

describe.for([3, 5] as const)('Vitest %i', (major) => {
  test.for(traps)('%s', (trap, context) => spring(context, trap, major, 'without bubblewrap'));
});

/** Runs a trap project with default workers, and holds the verdicts against its expect.json. */

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type TestContext, vi } from 'vitest';
import { folder } from '../project/folder.ts';
import { type Toolchain, needToolchain, Project, ROOT, type SANDBOXES, useNewNode, useSandbox } from './project.ts';

const TRAPS = join(ROOT, 'test/fixtures/traps');
const VERDICTS: Record<string, string> = {
  Killed: 'detected',
  Timeout: 'detected',
  Survived: 'undetected',
  NoCoverage: 'undetected',
};

/** The global set-up runs once in a warm worker, so no switch reaches the code that it runs. */
const BY_REFERENCE = new Set(['vitest-hooks rows * copies']);

/** In these, a mutant costs new processes or a timeout, and leaves nothing for the next. */
const COSTLY = new Set([
  'vitest-child-process',
  'vitest-hangs',
  'vitest-hooks',
  'vitest-shared-port',
  'pytest-hangs',
  'pytest-subprocess',
]);

export function trapsOf(runner: string): string[] {
  return readdirSync(TRAPS).filter((name) => name.startsWith(`${runner}-`));
}

interface Expected {
  file: string;
  line: number;
  original: string;
  replacement: string;
  verdict: string;
}

interface Manner {
  toolchain: Toolchain;
  sandbox?: (typeof SANDBOXES)[number];
  onNewNode?: boolean;
  /** In a new process, and with the search for witnesses, which changes no verdict. */
  asUsed?: boolean;
  /** Of a costly trap, only the lines that have a verdict to meet. */
  isBrief?: boolean;
}

export async function expectVerdicts(context: TestContext, trap: string, manner: Manner) {
  const { toolchain, sandbox = 'with bubblewrap', onNewNode, asUsed, isBrief } = manner;
  needToolchain(context, toolchain);
  const copy = folder();
  cpSync(join(TRAPS, trap), copy.path, { recursive: true });
  const project = new Project(copy, toolchain).withDefaultWorkers();
  if (asUsed) project.inNewProcesses();
  useSandbox(context, project, sandbox);
  if (onNewNode) useNewNode(context, project);
  linkWorkspaces(copy.path);
  const {
    runner,
    mutate,
    expect: expected,
  } = JSON.parse(readFileSync(join(copy.path, 'expect.json'), 'utf8')) as {
    runner: string;
    mutate: string[];
    expect: Expected[];
  };
  const isNarrowed = isBrief && COSTLY.has(trap);
  if (isNarrowed) project.onlyArithmetic();
  const before = project.fingerprint();

  const scope = isNarrowed ? expected.map(({ file, line }) => `${file}:${line}`) : mutate;
  const mutants = await (asUsed ? project.checkAsIs(...scope) : project.check(...scope));

  const found = expected.map(({ file, line, original, replacement }) => {
    const edit = { file, line, original, replacement };
    const mutant = mutants.find((one) => Object.entries(edit).every(([key, value]) => one[key as 'file'] === value));
    return { ...edit, verdict: VERDICTS[mutant?.status ?? ''] ?? mutant?.status, judgedBy: mutant?.judgedBy };
  });
  expect(found).toEqual(
    expected.map((one) => ({ ...one, judgedBy: BY_REFERENCE.has(`${trap} ${one.original}`) ? 'reference' : runner })),
  );
  expect(project.fingerprint()).toEqual(before);
  await vi.waitFor(() => expect(readdirSync(project.tmp.path)).toEqual([]), 10_000);
}

/** As `npm install` would. */
function linkWorkspaces(root: string): void {
  for (const name of existsSync(join(root, 'packages')) ? readdirSync(join(root, 'packages')) : []) {
    mkdirSync(join(root, 'node_modules/@trap'), { recursive: true });
    symlinkSync(`../../packages/${name}`, join(root, 'node_modules/@trap', name));
  }
}

/** Requests, and models opened in a temporary project. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import { openModel } from '../../src/models/index.ts';
import type { Model, ModelOptions, Reply, Request } from '../../src/models/model.ts';
import { openProject } from '../../src/project/project.ts';
import { type Folder, folder } from '../project/folder.ts';

/** Put together here, so that no scanner takes this file for a leak. */
export const SECRET = ['ghp', 'Zq3vB8nK2mXw7LpT5sYd9RfH4jCg6UaE1oIb'].join('_');

/** Keeps the developer's own keys and addresses out of the tests. */
export function withoutVendors(): void {
  beforeEach(() => {
    const theirs = /^(?:ANTHROPIC|OPENAI|GOOGLE|GEMINI|OLLAMA|TESTBITE_MODEL)_/;
    for (const name of Object.keys(process.env)) if (theirs.test(name)) vi.stubEnv(name, undefined);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
}

export function request(name: string, more: Partial<Request> = {}): Request {
  return { kind: 'test', target: name, round: 1, testFile: `test/${name}.test.js`, prompt: `Test ${name}.`, ...more };
}

export function requests(count: number): Request[] {
  return Array.from({ length: count }, (_, n) => request(`f${n}`));
}

export function home(config?: object): Folder {
  return folder({ 'package.json': {}, ...(config && { 'testbite.config.json': config }) });
}

export async function open(
  options: ModelOptions & { dryRun?: boolean },
  place = home(),
  signal = new AbortController().signal,
): Promise<Model> {
  return openModel(await openProject(place.path), options, signal);
}

export function outcomes(replies: Reply[]): string[] {
  return replies.map(({ outcome }) => outcome);
}

/** The text of every file below a folder. */
export function everythingIn({ path }: Folder): string {
  const files = readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
}

/** Opens an app in a folder, with the modules as they are built. */

import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { App, AppOptions } from '../../src/apps/app.ts';
import type { Credentials } from '../../src/apps/credentials.ts';
import type { Problem } from '../../src/core/errors.ts';
import type { Copies } from '../../src/core/runner.ts';
import { built, openProject } from '../copy/built.ts';
import { open } from '../copy/running.ts';
import type { Folder } from '../project/folder.ts';

const { openApp } = await built<typeof import('../../src/apps/app.ts')>('apps/app.js');
const { credentialsOf } = await built<typeof import('../../src/apps/credentials.ts')>('apps/credentials.js');

export interface Opened {
  app: App;
  copies: Copies;
  credentials: Credentials;
  /** The proxy, which a test outside the sandbox calls by its own address. */
  proxy: string;
}

export async function opened(dir: Folder, options: AppOptions, signal = new AbortController().signal): Promise<Opened> {
  const [project, copies] = [await openProject(dir.path), await open(dir)];
  const credentials = credentialsOf(project);
  const app = await openApp(project, options, { copies, credentials, signal });
  onTestFinished(() => app.close());
  const door = app.grant.ports![0]!;
  return { app, copies, credentials, proxy: `http://127.0.0.1:${(door.via ?? door).port}` };
}

export function problemOf(action: Promise<unknown>): Promise<Problem> {
  return action.then(
    () => Promise.reject(new Error('Expected an error.')),
    (error: Error & { problem?: Problem }) => error.problem ?? Promise.reject(error),
  );
}

/** An app that is running already. */
export async function serving(handle: http.RequestListener): Promise<{ server: http.Server; url: string }> {
  const server = http.createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

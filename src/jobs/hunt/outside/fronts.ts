/** Opens the modes that test a running program, with the app that they share, and closes it all again. */

import { resolve } from 'node:path';
import { type App, openApp } from '../../../apps/app.ts';
import type { Credentials } from '../../../apps/credentials.ts';
import { openCopies } from '../../../copy/copies.ts';
import { refuseUnconfined } from '../../../copy/strict/refusal.ts';
import { UserError } from '../../../core/errors.ts';
import type { Copies } from '../../../core/runner.ts';
import type { Front, OpenFront, OutsideMode, Premises } from '../../../hunt/outside/front.ts';
import { chooseTests } from '../../testing.ts';
import type { Outset } from '../outset.ts';
import type { Room } from './hearing.ts';

type Start = Pick<Outset, 'project' | 'options' | 'stopper'>;

const MODULES: Record<OutsideMode, () => Promise<{ openFront: OpenFront }>> = {
  http: () => import('../../../hunt/outside/http/index.ts'),
  browser: () => import('../../../hunt/outside/browser/index.ts'),
  cli: () => import('../../../hunt/outside/cli/index.ts'),
};
const IS_OPENAPI = /\.(?:json|ya?ml)$/i;

export class Fronts {
  readonly byMode = new Map<OutsideMode, Front>();
  readonly #outset: Start;
  readonly #credentials: Credentials;
  #copies: Copies | undefined;
  #app: Promise<App> | undefined;

  constructor(outset: Start, credentials: Credentials) {
    this.#outset = outset;
    this.#credentials = credentials;
  }

  /** An app or a browser that cannot start is told of here, before any model is paid. */
  async open(modes: OutsideMode[]): Promise<void> {
    const { project, options, stopper } = this.#outset;
    const copies = (this.#copies = await openCopies(project));
    if (options.sandbox !== false && !options.dryRun) refuseUnconfined(copies);
    await copies.read([]);
    const premises: Premises = {
      project,
      options: optionsOf(this.#outset),
      copies,
      credentials: this.#credentials,
      app: () => this.#start(),
      signal: stopper.signal,
    };
    for (const mode of modes) this.byMode.set(mode, await (await MODULES[mode]()).openFront(premises));
    if (!options.dryRun) for (const mode of modes) await this.appOf(mode);
  }

  /** What a test of this open mode is heard in. */
  async roomOf(mode: OutsideMode): Promise<Room> {
    const mask = (text: string): string => this.#credentials.mask(text);
    return { front: this.byMode.get(mode)!, app: await this.appOf(mode), root: this.#outset.project.root, mask };
  }

  async appOf(mode: string): Promise<App | undefined> {
    return mode === 'cli' ? undefined : this.#start();
  }

  /** Throws what kept the app from getting ready, which a stop would otherwise hide. */
  async refuseUnready(): Promise<void> {
    await this.#app?.catch((error: unknown) => {
      if (error instanceof UserError) throw error;
    });
  }

  /** Resolves to what the reader should know of the app's life. */
  async close(): Promise<string[]> {
    try {
      await Promise.all([...this.byMode.values()].map((front) => front.close()));
      const app = await this.#app?.catch(() => undefined);
      await app?.close();
      return [...(app?.notes ?? [])];
    } finally {
      await this.#copies?.close();
    }
  }

  #start(): Promise<App> {
    const { project, options, stopper } = this.#outset;
    if (!this.#app) options.onProgress?.({ kind: 'stage', title: 'Waiting for the app' });
    const given = { copies: this.#copies!, credentials: this.#credentials, signal: stopper.signal };
    return (this.#app ??= openApp(project, options, given));
  }
}

function optionsOf({ project, options }: Start): Premises['options'] {
  const { app } = project.config;
  const named = options.specs?.map((file) => resolve(project.cwd, file)) ?? app?.specs ?? [];
  const flag =
    options.openapi && (URL.canParse(options.openapi) ? options.openapi : resolve(project.cwd, options.openapi));
  const openapi = flag ?? named.find((file) => IS_OPENAPI.test(file)) ?? app?.openapi;
  return {
    ...chooseTests(project, options),
    specs: named.filter((file) => file !== openapi),
    openapi,
    url: options.url ?? app?.url,
    bin: options.bin ?? app?.bin,
    pages: options.pages ?? (app?.pages.length ? app.pages : undefined),
  };
}

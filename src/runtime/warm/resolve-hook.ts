/** Gives ES modules a new address in each run, since Node.js never forgets one that it has loaded. */

import type { ResolveFnOutput, ResolveHook, ResolveHookContext } from 'node:module';

export interface Freshness {
  /** Holds the number of the present run. Shared, since on Node.js 20 hooks have a thread of their own. */
  generation: Int32Array;
  /** Matches the files of the runner's own packages, which every run shares. */
  runner: RegExp;
}

const OWN_CODE = new URL('..', import.meta.url).href;

export function refresh(
  { generation, runner }: Freshness,
  specifier: string,
  { parentURL = '', conditions }: ResolveHookContext,
  resolved: ResolveFnOutput,
): ResolveFnOutput {
  const isImport = conditions.includes('import') && resolved.url.startsWith('file:');
  // The runner imports its own dependencies by name, and the tests' by path.
  const isRunners = runner.test(resolved.url) || (runner.test(parentURL) && !/^(?:file:|\/)/.test(specifier));
  if (!isImport || isRunners || resolved.url.startsWith(OWN_CODE) || resolved.url.includes('#')) return resolved;
  return { ...resolved, url: `${resolved.url}#${Atomics.load(generation, 0)}` };
}

let freshness: Freshness;

export function initialize(data: Freshness): void {
  freshness = data;
}

export const resolve: ResolveHook = async (specifier, context, next) =>
  refresh(freshness, specifier, context, await next(specifier, context));

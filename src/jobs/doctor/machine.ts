/** Looks at what `check` and `hunt` use beside the tests: the base, the sandbox, the browser and the model. */

import { findChromium, findPlaywright } from '../../apps/browser/chromium.ts';
import type { Project } from '../../core/project.ts';
import { endpointOf } from '../../models/providers/endpoint.ts';
import { diagnoseSandbox } from '../../process/diagnosis.ts';
import { findSandbox } from '../../process/sandbox.ts';
import { findStrictSandbox } from '../../process/strict-sandbox.ts';
import { findBase } from '../../project/base.ts';
import { type Diagnosed, type DoctorResult, ok, orElse } from './result.ts';

/** `check` needs none when it is given paths. */
export async function diagnoseBase({ root, git, config }: Project, flag?: string): Promise<DoctorResult['base']> {
  if (!git) {
    const remedy = 'Run `git init`, or give check paths or --all.';
    return { status: 'warning', detail: 'none, because git does not track the project, or is not installed', remedy };
  }
  return orElse('warning', async () => {
    const { commit, since } = await findBase({ root, ...git }, { flag, config: config.base });
    return {
      ...ok(commit ? `${since.replace(/^since /, '')}, at ${commit.slice(0, 7)}` : 'none yet: all is new'),
      commit,
    };
  });
}

export async function diagnoseSandboxes({ root }: Project): Promise<DoctorResult['sandbox']> {
  const hasStandard = (await findSandbox({ project: root, writable: [] })) !== undefined;
  const name = process.platform === 'darwin' ? 'sandbox-exec' : 'bubblewrap';
  if (hasStandard && findStrictSandbox()?.cutsNetwork)
    return { standard: ok(name), strict: ok(`${name}, with the network cut`) };
  const { cause, remedy } = diagnoseSandbox(hasStandard);
  const none = (upshot: string): Diagnosed => ({ status: 'warning', detail: `none: ${cause}. ${upshot}`, remedy });
  return {
    standard: hasStandard ? ok(name) : none('Mutants still run in a private copy'),
    strict: none('Model-written tests are refused, and only pure functions get witnesses'),
  };
}

export function diagnoseBrowser(project: Project): Promise<Diagnosed> {
  return orElse('off', async () => {
    const { path = "Playwright's own Chromium" } = findChromium(project);
    const { detail, ...rest } = await orElse('off', () => ok(`@playwright/test ${findPlaywright(project)}`));
    return { ...rest, detail: `${path}${rest.status === 'ok' ? ', with' : '.'} ${detail}` };
  });
}

/** It names the variable that holds a key, and asks no server. */
export function diagnoseModel({ config }: Project, model = config.model): Promise<Diagnosed> {
  return orElse('warning', (): Diagnosed => {
    if (model === 'agent') return ok('agent: your coding agent answers, with no key');
    if (model === undefined) {
      const remedy = 'To have a model write tests, set "model" in the config or pass --model. check needs none.';
      return { status: 'off', detail: 'none, so your coding agent answers the requests of hunt', remedy };
    }
    const { vendor, where } = endpointOf({ model }, process.env);
    const variable = vendor.keys.find((name) => process.env[name]?.trim());
    return ok(`${model} at ${where}, with ${variable ? `the key in ${variable}` : 'no key'} (not called)`);
  });
}

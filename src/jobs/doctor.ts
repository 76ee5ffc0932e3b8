/** `doctor`: tells what testbite detects here and what is missing, each with its remedy. It writes nothing in the project. */

import { openCopies } from '../copy/copies.ts';
import type { Problem } from '../core/errors.ts';
import type { Project } from '../core/project.ts';
import type { Copies } from '../core/runner.ts';
import { configFileOf } from '../project/config.ts';
import { pathFrom } from '../project/folders.ts';
import { openAnyProject } from '../project/project.ts';
import { secretsIn, secretsOf } from '../project/secrets.ts';
import { refuseUnmatchedPackages } from '../project/workspace/config-keys.ts';
import { detect, type Detected } from './detection.ts';
import { diagnoseAgents } from './doctor/agents.ts';
import { diagnoseBase, diagnoseBrowser, diagnoseModel, diagnoseSandboxes } from './doctor/machine.ts';
import { diagnosePackages } from './doctor/packages.ts';
import { type Diagnosed, diagnosed, type DoctorResult, ok, orElse } from './doctor/result.ts';
import type { JobOptions } from './options.ts';

export interface DoctorOptions extends JobOptions {
  base?: string;
  /** As for `--model`. Default: that of the config. */
  model?: string;
}

/** In seconds, for the tests of all packages together. */
const USUAL_TIME = 30;

export async function doctor(cwd: string, options: DoctorOptions = {}): Promise<DoctorResult> {
  const { project, configFault } = await openAnyProject(cwd);
  const { root } = project;
  let detected: Detected[] = [];
  let copies: Copies | undefined;
  try {
    const found = await orElse('error', async (): Promise<Diagnosed> => {
      detected = await detect(project, options);
      if (detected.length === 0) {
        const detail = `${project.packageDir} is no JavaScript, TypeScript or Python project`;
        return { status: 'error', detail, remedy: 'Run testbite in the folder of your project.' };
      }
      copies = await openCopies(project);
      return ok(root);
    });
    const maxTime = options.maxTime ?? USUAL_TIME;
    const packages = await diagnosePackages(project, detected, copies, { ...options, maxTime });
    // Packages with no tests are no fault, unless there is no other.
    if (found.status === 'ok' && packages.every(({ tests }) => tests.status === 'off'))
      for (const { tests } of packages) tests.status = 'error';

    const config = await diagnoseConfig(project, configFault);
    const result = {
      root,
      canCheck: [found, config, ...packages.map(({ tests }) => tests)].every(({ status }) => status !== 'error'),
      project: found,
      config,
      base: await diagnoseBase(project, options.base),
      packages,
      sandbox: await diagnoseSandboxes(project),
      browser: await diagnoseBrowser(project),
      model: await diagnoseModel(project, options.model),
      agents: diagnoseAgents(project),
    };
    // A test's failure may quote any of the project's files.
    return (detected.length > 0 ? await secretsOf(project) : secretsIn(project, [])).redactData(result);
  } finally {
    await copies?.close();
  }
}

function diagnoseConfig(project: Project, fault: Problem | undefined): Promise<Diagnosed> {
  return orElse('error', async () => {
    if (fault) return diagnosed('error', fault);
    await refuseUnmatchedPackages(project);
    const path = configFileOf(project);
    return ok(path === undefined ? 'none, so the defaults hold' : pathFrom(project.root, path));
  });
}

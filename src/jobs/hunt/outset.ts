/** What both kinds of hunt start from: that in functions, and that in a running program. */

import type { Project } from '../../core/project.ts';
import type { Model } from '../../models/model.ts';
import { pathFrom } from '../../project/folders.ts';
import type { Secrets } from '../../secrets/index.ts';
import type { Stopper } from '../testing.ts';
import type { HuntMode, HuntOptions } from './options.ts';
import type { HuntResult } from './result.ts';

export interface Outset {
  project: Project;
  options: HuntOptions;
  model: Model;
  secrets: Secrets;
  stopper: Stopper;
}

export function emptyResult({ project, options, model }: Outset, modes: HuntMode[]): HuntResult {
  return {
    folder: pathFrom(project.root, project.cwd),
    scope: '',
    modes,
    until: options.until,
    units: [],
    leftOut: [],
    untested: [],
    rulings: [],
    findings: [],
    exchanges: [],
    files: [],
    notes: [],
    account: model.account,
    stopped: undefined,
    durationMs: 0,
  };
}

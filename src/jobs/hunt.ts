/** `hunt`: has tests written from what the code is meant to do, and reports those that fail. */

import type { Project } from '../core/project.ts';
import type { HuntOptions } from './hunt/options.ts';
import type { HuntResult } from './hunt/result.ts';

export function hunt(_project: Project, _options: HuntOptions): Promise<HuntResult> {
  throw new Error('not built');
}

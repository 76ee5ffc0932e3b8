/** The report of the latest `check`, which `verify` replays by default. */

import type { Project } from '../core/project.ts';
import { localPath, writeLocal } from './local.ts';

const NAME = 'last-report.json';

export function lastReportPath(project: Project): string {
  return localPath(project, NAME);
}

export function saveLastReport(project: Project, json: string): void {
  writeLocal(project, NAME, json);
}

/** The report of the latest `check`, which `verify` replays by default. */

import { rmSync } from 'node:fs';
import { attempt } from '../core/look.ts';
import type { Project } from '../core/project.ts';
import { localPath, writeLocal } from './local.ts';

const NAME = 'last-report.json';
/** The record of a hunt, which stands only until the next report is saved. */
export const LAST_HUNT = 'last-hunt.json';

export function lastReportPath(project: Project): string {
  return localPath(project, NAME);
}

export function saveLastReport(project: Project, json: string): void {
  writeLocal(project, NAME, json);
  attempt(() => rmSync(localPath(project, LAST_HUNT)));
}

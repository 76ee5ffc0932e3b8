/** What `init` can be told. */

import type { Settings } from './settings.ts';

export const PARTS = ['config', 'skill', 'hook', 'mcp', 'rules', 'workflow'] as const;
export type PartName = (typeof PARTS)[number];

export interface InitOptions {
  /** For or against. Of the rest, the config is written and the others are offered. */
  parts: Partial<Record<PartName, boolean>>;
  /** Take every offer. */
  yes?: boolean;
  /** Write nothing, and tell what taking every offer would write. */
  dryRun?: boolean;
  /** As `--agent` takes them. Default: those in use. */
  agents?: string[];
  /** `OWNER/REPO@REF`, where the workflow finds testbite. Default: among the project's packages. */
  action?: string;
  settings: Settings;
}

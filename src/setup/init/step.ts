/** A step of a GitHub Actions job. */

import { pathFrom } from '../../project/folders.ts';

export interface Step {
  uses?: string;
  with?: Record<string, string>;
  run?: string;
  'working-directory'?: string;
  env?: Record<string, string>;
}

export function runIn(root: string, dir: string, commands: string[], env?: Step['env']): Step {
  return { run: commands.join('\n'), 'working-directory': pathFrom(root, dir) || undefined, env };
}

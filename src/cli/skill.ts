/** `testbite skill`. */

import type { SkillRequest } from './skill-command.ts';

export function runSkill(_request: SkillRequest): Promise<number> {
  throw new Error('not built');
}

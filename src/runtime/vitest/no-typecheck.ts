/** A reporter for the plain command. It turns type tests off in every project, which no flag does. */

import type { Vitest } from './vitest-api.ts';

export default class NoTypecheck {
  onInit({ config, projects }: Vitest): void {
    for (const { typecheck } of [config, ...projects.map((project) => project.config)]) {
      if (typecheck) typecheck.enabled = false;
    }
  }
}

/** Vitest 2 works as Vitest 3 does, but names some things differently. The host gives them their later names. */

import type { Project, Vitest } from './vitest-api.ts';

interface Vitest2 {
  server: Project['vite'];
  projects: { server: Project['vite']; getName(): string }[];
}

export function addLaterNames(vitest: Vitest): void {
  const old = vitest as unknown as Vitest2;
  vitest.vite = old.server;
  // Vitest 2.0 has no method for this.
  vitest.invalidateFile = (file) => {
    for (const { moduleGraph } of old.projects.map(({ server }) => server))
      for (const module of moduleGraph.getModulesByFile(file) ?? []) moduleGraph.invalidateModule(module);
  };
  for (const project of old.projects) Object.assign(project, { name: project.getName(), vite: project.server });
}

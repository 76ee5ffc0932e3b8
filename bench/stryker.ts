/** StrykerJS as a peer: per-test coverage, a worker for each core, no incremental mode, and otherwise its defaults. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './command.ts';
import { toJson } from './files.ts';
import { installedVersion, type Packages } from './npm.ts';
import { inWork } from './paths.ts';
import type { Peer } from './peer.ts';

const CORE = '@stryker-mutator/core';

export const stryker: Peer = {
  id: 'stryker',
  title: 'StrykerJS',

  packages(subject): Packages {
    // npm adds the core that the plugin asks for.
    return { [`@stryker-mutator/${subject.runner.stryker.testRunner}-runner`]: 'latest' };
  },

  version(dir): string {
    return installedVersion(dir, CORE);
  },

  async run(subject, { dir, cores, report }): Promise<number> {
    const config = inWork(`${subject.name}.stryker.config.json`);
    writeFileSync(
      config,
      toJson({
        ...subject.runner.stryker,
        mutate: subject.mutate,
        coverageAnalysis: 'perTest',
        concurrency: cores,
        incremental: false,
        reporters: ['json'],
        jsonReporter: { fileName: report },
        // It would load TypeScript only to rewrite paths that lead out of the project, and no subject has any.
        tsconfigFile: 'none',
      }),
    );
    // Started as testbite is, with no npx in front.
    const cli = join(dir, 'node_modules', CORE, 'bin', 'stryker.js');
    return (await run({ program: process.execPath, args: [cli, 'run', config], cwd: dir })).seconds;
  },
};

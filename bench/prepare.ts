/** Turns a subject into a standalone project in the work folder, with its peer installed and its tests green. */

import { run } from './command.ts';
import { writeFiles } from './files.ts';
import { install, unpack } from './npm.ts';
import { inWork } from './paths.ts';
import type { Subject } from './subjects.ts';

/** Gives the project's folder. */
export async function prepare(subject: Subject): Promise<string> {
  const { name, runner, peer } = subject;
  const dir = inWork(name);
  const packages = { ...runner.packages, ...subject.packages, ...peer.packages(subject) };
  await install(dir, { name, ...subject.manifest, testScript: runner.testScript, packages });
  await unpack(dir, subject.source);
  writeFiles(dir, subject.files);
  // Besides proving the suite green, this warms the disk cache for whichever tool runs first.
  await run({ program: 'npm', args: ['test'], cwd: dir });
  return dir;
}

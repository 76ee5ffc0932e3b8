/** Modules as they are built. The guard for Node.js exists only then. */

import { join } from 'node:path';

export const built = <T>(path: string): Promise<T> =>
  import(join(import.meta.dirname, '../../dist', path)) as Promise<T>;

export const { openCopies } = await built<typeof import('../../src/copy/copies.ts')>('copy/copies.js');
export const { PrivateCopy } = await built<typeof import('../../src/copy/copy.ts')>('copy/copy.js');
export const { openProject } = await built<typeof import('../../src/project/project.ts')>('project/project.js');
export const { pythonPackageOf } =
  await built<typeof import('../../src/project/python/package.ts')>('project/python/package.js');

/** A folder in, the static answer of `claims` out. */

import type { Claim, ClaimsResult } from '../../src/core/claims.ts';
import { claims, type ClaimsOptions } from '../../src/jobs/claims.ts';
import { openProject } from '../../src/project/project.ts';
import { interpreter } from '../languages/python/sources.ts';
import { type Folder, folder } from '../project/folder.ts';

export type Files = Record<string, string | object>;

export const lines = (...all: string[]): string => `${all.join('\n')}\n`;

export async function staticIn({ path }: Folder, options: ClaimsOptions = { all: true }): Promise<ClaimsResult> {
  return claims(await openProject(path), { ...options, static: true, python: interpreter });
}

/** In the order of their files and lines. */
export async function namesOf(files: Files, holds: (claim: Claim) => boolean = () => true): Promise<string[]> {
  return (await staticIn(folder(files))).claims.filter(holds).map(({ name }) => name);
}

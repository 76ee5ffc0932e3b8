/** Gives the places of a hunt, which are from the project's root, from the folder where the command ran. */

import { posix } from 'node:path';
import type { Finding, Requirement } from '../core/finding.ts';
import type { HuntResult } from '../jobs/hunt/result.ts';

export function pathIn({ folder }: Pick<HuntResult, 'folder'>, file: string): string {
  return file === '' || posix.isAbsolute(file) ? file : posix.relative(`/r/${folder}`, `/r/${file}`);
}

export function sceneIn(result: HuntResult, { scene }: Finding): Finding['scene'] {
  const near = (file: string | undefined): string | undefined => file && pathIn(result, file);
  return scene && { ...scene, screenshot: near(scene.screenshot), trace: near(scene.trace) };
}

export function sourceOf(result: HuntResult, { file, line }: Pick<Requirement, 'file' | 'line'>): string {
  return `${pathIn(result, file)}:${line}`;
}

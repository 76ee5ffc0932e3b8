/** Lets a job's cache and its copies look at each file of the project once between them, and early. */

import { Look } from './look.ts';
import type { Project } from './project.ts';
import { inSlices } from './slices.ts';

const NOT_BROWSED = /^(?:\..*|node_modules|__pycache__|site-packages)$/;

/** The one that has been begun ahead of need, and the one that the cache has used. */
const [ahead, offered] = [new WeakMap<Project, Look>(), new WeakMap<Project, Look>()];

/** Looks while the job waits for git and the like. What it sees stands for the project until the next `takeLook`. */
export function lookAhead(project: Project): void {
  const look = new Look();
  forgetLook(project);
  ahead.set(project, look);
  const folders = [project.root];
  void inSlices(() => {
    const dir = ahead.get(project) === look ? folders.pop() : undefined;
    for (const seen of dir === undefined ? [] : look.entriesOf(dir)) {
      if (seen.kind === 'file') seen.metadata();
      else if (seen.kind === 'folder' && !NOT_BROWSED.test(seen.name)) folders.push(seen.path);
    }
    return dir !== undefined;
  });
}

/** The next `takeLook` goes on with it. */
export function offerLook(project: Project): Look {
  offered.delete(project);
  const look = takeLook(project);
  offered.set(project, look);
  return look;
}

export function takeLook(project: Project): Look {
  const look = offered.get(project) ?? ahead.get(project) ?? new Look();
  forgetLook(project);
  return look;
}

export function forgetLook(project: Project): void {
  ahead.delete(project);
  offered.delete(project);
}

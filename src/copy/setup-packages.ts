/**
 * Finds the packages that a Vitest config names in `setupFiles`. Under a DOM environment Vite refuses to serve an
 * entry point from outside its root, so these have to be copied, where other packages are linked.
 */

import { readFileSync } from 'node:fs';

const CONFIG_FILE = /\/vite(?:st)?\.[^/]*\.[cm]?[jt]s$/;
const SETUP_FILES = /setupFiles['"]?\s*[:=]\s*(\[[^\]]*\]|[^\n]*)/g;
const PACKAGE_NAME = /['"`](?:[./]*node_modules\/)?((?:@[\w.-]+\/)?\w[\w.-]*)/g;

export function setupPackages(path: string): string[] {
  if (!CONFIG_FILE.test(path)) return [];
  const lists = [...readFileSync(path, 'utf8').matchAll(SETUP_FILES)];
  return lists.flatMap(([, list]) => [...list!.matchAll(PACKAGE_NAME)].map(([, name]) => name!));
}

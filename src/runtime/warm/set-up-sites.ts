/** Records the sites of code that is loaded only once, such as a config or an environment. No switch can work there. */

import { SITE_GLOBAL, type SiteHandler } from '../sites.ts';

const ran = new Set<number>();

const record: SiteHandler = (site, step) => {
  if (step === undefined) ran.add(site);
  return false;
};

export function recordSetUpSites(): void {
  Object.defineProperty(globalThis, SITE_GLOBAL, { value: record });
}

/** Those that have run since the last call. */
export function takeSetUpSites(): number[] {
  const sites = [...ran];
  ran.clear();
  return sites;
}

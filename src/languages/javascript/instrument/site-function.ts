/** The text of the function that an instrumented file declares for itself, and of its calls. */

import type { Site } from '../../../core/language.ts';
import { JOURNAL_PLACEHOLDER, SITE_FUNCTION, SITE_GLOBAL } from '../../../runtime/sites.ts';
import { declaredNames } from '../syntax/scopes.ts';
import type { Tree } from '../syntax/tree.ts';

export function siteCall(site: Site, ...rest: (number | string)[]): string {
  return `${SITE_FUNCTION}(${[site, ...rest].join(', ')})`;
}

/**
 * A declaration is hoisted, and this one keeps its state on itself, so it works in an import cycle before the module
 * has run. A site is marked before it is written, since the code under test may have patched `appendFileSync`.
 */
export function siteFunction(tree: Tree): string {
  const isShadowed = tree.program.body.some((statement) => declaredNames(statement).includes('globalThis'));
  const realm = isShadowed
    ? `${SITE_FUNCTION}.realm || (${SITE_FUNCTION}.realm = ''.constructor.constructor('return this')())`
    : 'globalThis';
  return `
function ${SITE_FUNCTION}(site, step, left, right) {
  var realm = ${realm}, handler = realm.${SITE_GLOBAL};
  if (handler) return handler(site, step, left, right);
  var seen = ${SITE_FUNCTION}.seen || (${SITE_FUNCTION}.seen = { __proto__: null });
  if (step || seen[site]) return false;
  seen[site] = true;
  try { realm.process.getBuiltinModule('fs').appendFileSync("${JOURNAL_PLACEHOLDER}", 'hit ' + site + '\\n'); }
  catch (error) { seen[site] = false; throw error; }
  return false;
}
`;
}

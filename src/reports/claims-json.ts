/** The JSON report of `claims`. */

import type { ClaimsResult } from '../core/claims.ts';
import { printJson } from './plain.ts';
import type { ClaimsReport } from './shapes/check.ts';
import { VERSIONS } from './versions.ts';

export function claimsJson(result: ClaimsResult): string {
  const { scope, emptyBecause, isStatic, stopped, alreadyEmpty, skipped, setAside, notes } = result;
  return printJson({
    claims: result.claims.map(({ file, line, name, level = null, named, advertised, aliases, reason }) => {
      return { file, line, name, level, named, advertised, aliases, reason };
    }),
    testbite: {
      ...VERSIONS,
      scope,
      emptyBecause,
      static: isStatic,
      stopped,
      alreadyEmpty,
      skipped,
      setAside,
      notes,
    },
  } satisfies ClaimsReport);
}

/** `claims`: for each public symbol in scope, whether a test names it, runs it, and notices when it is emptied. */

import type { Claim, ClaimsResult, SymbolRef } from '../core/claims.ts';
import type { Project, Scope } from '../core/project.ts';
import type { PublicSymbol } from '../languages/claims/symbols.ts';
import { languages } from '../languages/index.ts';
import { resolveScope } from '../project/scope.ts';
import { secretsIn } from '../project/secrets.ts';
import { interfaceOf } from './claims/interface.ts';
import { standingsIn, subjectsOf } from './claims/levels.ts';
import { Naming } from './claims/naming.ts';
import { advertisedIn } from './claims/readme.ts';
import { fromCwd } from './file-results.ts';
import type { CheckOptions, Examined } from './options.ts';
import { chooseTests } from './testing.ts';
import type { Workshop } from './workshop.ts';

export interface ClaimsOptions extends Omit<
  CheckOptions,
  'mutants' | 'maxMutants' | 'witness' | 'placebos' | 'narrow'
> {
  /** Run no test, and give no levels. Default: false. */
  static?: boolean;
  /** As `onUnderway`, but for the claims. */
  onClaims?: (soFar: () => Promise<ClaimsResult>) => void;
}

const BYPASSED =
  'The tests name these symbols, yet run none of them. They may import an installed or built copy, and not these files.';

/** A workshop that is given is left open. */
export async function claims(
  project: Project,
  { onClaims, ...options }: ClaimsOptions,
  workshop?: Workshop,
): Promise<ClaimsResult> {
  const started = performance.now();
  const naming = new Naming(project, chooseTests(project, options));
  const scope = await resolveScope(project, options, languages);
  const { shares, gaps, notes } = await interfaceOf(project, scope, options);
  const hasBodies = shares.some(({ symbols }) => symbols.some(({ body }) => body.emptying));
  // Before the run, since one that is interrupted still has to report.
  const named = new Set<PublicSymbol>();
  for (const share of shares) for (const symbol of await naming.namedIn(share)) named.add(symbol);

  const conclude = (run?: Examined): ClaimsResult => {
    const standingOf = run && standingsIn(run.findings);
    const found: Claim[] = [];
    const alreadyEmpty: SymbolRef[] = [];
    for (const share of shares) {
      const isAdvertised = advertisedIn(project, share.dir);
      for (const symbol of share.symbols) {
        const { file, body, name, aliases } = symbol;
        const ref = { file: fromCwd(project, file), line: body.line, name };
        if (!body.emptying) alreadyEmpty.push(ref);
        else
          found.push({
            ...ref,
            aliases,
            ...standingOf?.(symbol),
            named: named.has(symbol),
            advertised: isAdvertised(symbol),
          });
      }
    }
    return (run?.secrets ?? secretsIn(project, [])).redactData({
      scope: scope.description,
      emptyBecause: hasBodies ? undefined : whyEmpty(scope, alreadyEmpty.length > 0),
      isStatic: options.static === true,
      claims: found.toSorted(byPlace),
      alreadyEmpty: alreadyEmpty.toSorted(byPlace),
      skipped: [...scope.skipped, ...gaps].map(({ file, reason }) => ({ file: fromCwd(project, file), reason })),
      setAside: run?.result.setAside ?? [],
      notes: [...notes, ...(run?.result.notes ?? []), ...(seemsBypassed(found) ? [BYPASSED] : [])],
      stopped: run?.result.stopped,
      durationMs: performance.now() - started,
    });
  };
  if (!hasBodies || options.static) return conclude();

  const { examine } = await import('./check.ts');
  const checking: CheckOptions = {
    ...options,
    witness: false,
    placebos: false,
    onUnderway: (soFar) => onClaims?.(async () => conclude(await soFar())),
  };
  const emptied = { scope: { ...scope, changedTests: [] }, staleWaivers: [] };
  return conclude(
    await examine(project, checking, workshop, async () => ({ ...emptied, subjects: await subjectsOf(shares) })),
  );
}

function seemsBypassed(found: Claim[]): boolean {
  return found.every(({ level }) => level === 'untested') && found.filter(({ named }) => named).length >= 3;
}

function whyEmpty({ description, emptyBecause, sources, changedTests }: Scope, hasEmpty: boolean): string {
  if (sources.length === 0 && changedTests.length > 0) {
    return `There are only tests in ${description}. Name the code that they test, or pass --all.`;
  }
  if (hasEmpty) return `The public functions in ${description} are empty as it is.`;
  return (
    emptyBecause ??
    `No public function or method is defined or exported in ${description}. In a library, only what its entry points export is public.`
  );
}

function byPlace(a: SymbolRef, b: SymbolRef): number {
  return a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1;
}

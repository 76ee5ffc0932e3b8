/** The contract between instrumented JavaScript and the process that runs it. */

/** The function that instrumented code calls. Each instrumented file declares it for itself. */
export const SITE_FUNCTION = '__testbite';

/** The global to which that function passes its arguments, in a process that testbite has prepared. */
export const SITE_GLOBAL = '__testbite_sites__';

/**
 * Stands in a string literal for the path of the journal, which each private copy fills in.
 * With no `SITE_GLOBAL`, the function appends `hit <site>` to that file once a site, and switches nothing on.
 */
export const JOURNAL_PLACEHOLDER = '__testbite_journal__';

export const LoopStep = { Turn: 1, Gap: 2, Exit: 3, Spin: 4 } as const;

/**
 * `f(site)` records that a site ran, and says whether it is switched on.
 *
 * A loop that only its test `left < right` can end also reports its headway:
 * `(f(site, Turn) && f(site, Gap, left, right), left < right) || f(site, Exit)`.
 * `Turn` says whether a look at the gap is due; `Exit` returns false.
 * An emptied loop body calls `f(site, Spin)` when the loop's test only reads values, which nothing now changes.
 */
export type SiteHandler = (site: number, step?: number, left?: unknown, right?: unknown) => boolean;

/** When a mutant is left out because it is the same program as another, in any language. */

/** What a rule has proved an edit to be the same as: the unedited code, or another edit. */
export type SameAs<Edit> = Edit | 'original';

/** An ignored twin cannot stand in for a mutant that is to run, and a twin that runs does not hide an ignored one. */
export function isRedundant<Edit>(
  edit: Edit,
  sameAs: SameAs<Edit> | undefined,
  reasonOf: (edit: Edit) => string | undefined,
): boolean {
  if (sameAs === undefined) return false;
  return sameAs === 'original' || (reasonOf(edit) === undefined) === (reasonOf(sameAs) === undefined);
}

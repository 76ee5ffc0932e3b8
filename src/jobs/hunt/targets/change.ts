/** The change as a hunt sees it: a removed line leaves nothing to mutate, but may well leave a bug. */

import type { Language } from '../../../core/language.ts';
import type { Project, Scope } from '../../../core/project.ts';
import { languages } from '../../../languages/index.ts';
import { resolveScope } from '../../../project/scope.ts';
import { chooseFound } from '../../../project/selection.ts';

export async function changeWithCuts(project: Project, base: string | undefined): Promise<Scope> {
  const scope = await resolveScope(project, { base }, languages);
  // A scope keeps the lines on both sides of a cut only for tests, so the code is put to it as tests.
  const asTests = languages.map((language): Language => ({ ...language, role: () => 'test' }));
  const { changedTests: changed } = await resolveScope(project, { base }, asTests);
  const choices = await chooseFound(
    project,
    { files: changed.map(({ file }) => file), top: project.packageDir },
    languages,
  );
  const sources = changed.filter(({ file }) => choices.get(file)!.kind === 'source');
  return sources.length === 0 ? scope : { ...scope, sources, emptyBecause: undefined };
}

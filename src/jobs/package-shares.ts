/** Divides a result among its packages, so that a well-tested one cannot carry another through a gate. */

import type { CheckResult, ResultPackage } from '../core/result.ts';

export interface Share {
  /** Both absent for a result that has no packages. */
  dir?: string;
  title?: string;
  result: CheckResult;
}

export function sharesOf(result: CheckResult): Share[] {
  const { packages = [] } = result;
  if (packages.length === 0) return [{ result }];
  const rest = shareOf(result, undefined);
  const isInScope =
    rest.skipped.length > 0 || rest.files.some(({ mutants }) => mutants.some(({ viaTests }) => !viaTests));
  return [
    ...packages.map((pkg) => ({
      dir: pkg.dir,
      title: pkg.dir || (pkg.name ?? 'the root'),
      result: shareOf(result, pkg),
    })),
    ...(isInScope || rest.files.some(({ coverage }) => coverage?.covered.length || coverage?.uncovered.length)
      ? [{ title: 'other files', result: rest }]
      : []),
  ];
}

/** With no package, what belongs to none. */
export function shareOf(result: CheckResult, pkg: ResultPackage | undefined): CheckResult {
  const innermostFirst = (result.packages ?? []).toSorted((a, b) => b.dir.length - a.dir.length);
  const isOwn = (file: string): boolean => innermostFirst.find((other) => holds(other.path, file)) === pkg;
  return {
    ...result,
    files: result.files.filter(({ source }) => isOwn(source.file)),
    skipped: result.skipped.filter(({ file }) => isOwn(file)),
  };
}

/** Both are paths from one folder, and may lead up from it. */
function holds(folder: string, file: string): boolean {
  const prefix = folder === '' ? '' : `${folder}/`;
  if (!/^(?:\.\.\/)*$/.test(prefix)) return file.startsWith(prefix);
  return !file.startsWith(`${prefix}../`);
}

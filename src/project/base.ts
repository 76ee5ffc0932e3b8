/** Chooses the commit that changes are measured from. A base that is missing is an error, never an empty scope. */

import { usageError, type UserError } from '../core/errors.ts';
import { ciTarget, type CiTarget } from './ci-target.ts';
import { branches, cloneLimit, commitOf, mergeBase, type Repository } from './git.ts';

export interface Base {
  /** Absent before the first commit, when every file is new. */
  commit?: string;
  /** Completes "changes …": "since main". */
  since: string;
  /** It was taken for want of any other. */
  isOnlyBranch?: boolean;
}

interface Target {
  name: string;
  /** Who asked for it, as in "the base main, from …". */
  from: string;
  /** Ways to spell it, best first. */
  revisions: string[];
}

const USUAL_BASES = [
  'refs/remotes/origin/HEAD',
  'refs/heads/main',
  'refs/remotes/origin/main',
  'refs/heads/master',
  'refs/remotes/origin/master',
];
const DEEPEN =
  'Fetch the history: git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*". In CI, set "fetch-depth: 0" (actions/checkout) or "GIT_DEPTH: 0" (GitLab).';
const WIDEN = 'Fetch the other branches: git fetch origin "+refs/heads/*:refs/remotes/origin/*".';
const CHOOSE = 'Name a branch or commit with --base (HEAD means uncommitted work only), or pass paths or --all.';

export async function findBase(repository: Repository, named: { flag?: string; config?: string }): Promise<Base> {
  const [head, refs] = await Promise.all([commitOf(repository.root, 'HEAD'), branches(repository.root)]);
  if (head === undefined) {
    if (named.flag === undefined || named.flag === 'HEAD') return { since: 'before the first commit' };
    throw usageError(
      `The base "${named.flag}" cannot be used, because this branch has no commit yet.`,
      'Leave out --base, and every file counts as new.',
    );
  }

  const name = named.flag ?? named.config;
  if (name !== undefined) {
    const from = named.flag === undefined ? 'the config' : '--base';
    // A CI checkout has most branches only as origin's.
    return baseAt(repository, { name, from, revisions: [name, `refs/remotes/origin/${name}`] });
  }
  const ci = ciTarget(process.env);
  if (ci) return baseAt(repository, { name: ci.branch, from: 'CI', revisions: await ciRevisions(repository, ci) });
  const usual = USUAL_BASES.map((ref) => refs.get(ref)).find((ref) => ref !== undefined);
  if (usual !== undefined) return baseAt(repository, branchTarget(usual));
  return onlyBranch(repository, [...refs.values()]);
}

function branchTarget(ref: string): Target {
  return { name: ref.replace(/^refs\/(heads|remotes)\//, ''), from: 'the defaults', revisions: [ref] };
}

async function ciRevisions(repository: Repository, ci: CiTarget): Promise<string[]> {
  // The first parent of a trial merge is the base, and a clone of depth 2 has it.
  const isTrialMerge = ci.mergedTip !== undefined && ci.mergedTip === (await commitOf(repository.root, 'HEAD^2'));
  const refs = [`refs/remotes/origin/${ci.branch}`, `refs/heads/${ci.branch}`];
  return [...(isTrialMerge ? ['HEAD^1'] : []), ...ci.commits, ...refs];
}

async function baseAt(repository: Repository, target: Target): Promise<Base> {
  let exists = false;
  for (const revision of target.revisions) {
    const found = await mergeBase(repository, revision);
    if (typeof found === 'object') return { commit: found.commit, since: `since ${target.name}` };
    exists ||= found === 'unrelated';
  }
  const fault = exists ? 'shares no history with HEAD' : 'is not a branch or commit here';
  throw await noBase(repository, `The base "${target.name}", from ${target.from}, ${fault}.`);
}

/** With one branch there is nothing to choose, unless a partial clone hides the others. */
async function onlyBranch(repository: Repository, refs: string[]): Promise<Base> {
  const names = [...new Set(refs.map((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '')))];
  const local = refs.find((ref) => ref.startsWith('refs/heads/'));
  if (names.length === 1 && local !== undefined && (await cloneLimit(repository)) === undefined) {
    const { commit, since } = await baseAt(repository, branchTarget(local));
    return { commit, since: `${since} (the only branch)`, isOnlyBranch: true };
  }
  const seen = names.length > 1 ? `, only ${names.slice(0, 5).join(', ')}${names.length > 5 ? ' and more' : ''}` : '';
  throw await noBase(repository, `There is no origin/HEAD, main or master to compare with${seen}.`);
}

async function noBase(repository: Repository, cause: string): Promise<UserError> {
  const limit = await cloneLimit(repository);
  if (limit === undefined) return usageError(cause, `${CHOOSE} If the base is on a remote, fetch it first.`);
  return usageError(`${cause} This is a ${limit} clone.`, `${limit === 'shallow' ? DEEPEN : WIDEN}\n${CHOOSE}`);
}

/** Tells the commits that were made here since a mark from those that a pull, checkout or rebase has brought. */

import { commitOf, commitsBeyond, filesOfCommits, movesOfHead } from '../project/git.ts';
import type { Mark } from './mark.ts';

export interface History {
  /** Those that the agent's commits touch. */
  files: string[];
  /** The newest commits below HEAD that hold nothing of the agent's. */
  bases: string[];
}

export async function historySince(root: string, mark: Mark, now: Mark): Promise<History> {
  const incoming = await Promise.all(['MERGE_HEAD', 'CHERRY_PICK_HEAD'].map((name) => commitOf(root, name)));
  const { files, bases } = await committedSince(root, mark, now);
  return { files, bases: [...bases, ...incoming.filter((commit) => commit !== undefined)] };
}

async function committedSince(root: string, mark: Mark, { head }: Mark): Promise<History> {
  if (head === undefined) return { files: [], bases: [] };
  if (head === mark.head) return { files: [], bases: [head] };
  const [moves, commits] = await Promise.all([movesOfHead(root), commitsBeyond(root, head, mark.head)]);
  const second = mark.at - (mark.at % 1000);
  const end = moves.findIndex(({ id, at }) => id === mark.lastMove || at < second);
  const made = (end === -1 ? moves : moves.slice(0, end)).filter(({ action }) => /^(?:commit|revert)\b/.test(action));
  // A rebase gives a commit a new name, and keeps its authorship.
  const authorships = new Set(made.map(({ authorship }) => authorship));
  const own = commits.filter(({ authorship, authoredAt }) =>
    moves.length > 0 ? authorships.has(authorship) : authoredAt >= second,
  );

  const holdsOwn = new Set(own.map(({ commit }) => commit));
  for (const { commit, parents } of commits) if (parents.some((parent) => holdsOwn.has(parent))) holdsOwn.add(commit);
  const below = commits.flatMap(({ commit, parents }) => (holdsOwn.has(commit) ? parents : []));
  return {
    files: await filesOfCommits(
      root,
      own.map(({ commit }) => commit),
    ),
    bases: [...new Set([head, ...below])].filter((commit) => !holdsOwn.has(commit)),
  };
}

/** `report`: reads one saved report, or joins the shards of a run. It needs nothing but their JSON files. */

import type { Gates } from '../core/result.ts';
import { joinShards, strictestGates } from './report/join.ts';
import { readSavedResult, type SavedResult } from './saved/result.ts';
import { wholeSet } from './report/shard-set.ts';

export interface Report extends Omit<SavedResult, 'path'> {
  /** Set after a join: the gates that the shards were given, and left to it. */
  deferredGates?: Gates;
}

export async function report(paths: string[]): Promise<Report> {
  const saved: SavedResult[] = [];
  // One by one, so that of several bad files it is always the first that is named.
  for (const path of paths) saved.push(await readSavedResult(path));
  const first = saved[0]!;
  // A lone shard is a set with the rest missing: it is what a glob finds when the other jobs have failed.
  if (saved.length === 1 && !first.result.shard) return first;
  const shards = wholeSet(saved);
  const { folder, version } = first;
  return { result: joinShards(shards), folder, version, deferredGates: strictestGates(shards) };
}

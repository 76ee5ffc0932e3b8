/** `check --shard`: a `check` that judges and reports only its share of the mutants. */

import { createHash } from 'node:crypto';
import type { Mutant } from '../core/mutant.ts';
import type { Project } from '../core/project.ts';
import type { CheckResult, Gates, Judged, MutantSet, Shard, ShardNumber } from '../core/result.ts';
import { languages } from '../languages/index.ts';
import { identifyCode } from '../project/code-identity.ts';
import { examine } from './check.ts';
import { gatesFor } from './gates.ts';
import type { CheckOptions } from './options.ts';
import { split } from './split.ts';

export async function checkShard(
  project: Project,
  options: CheckOptions,
  { index, count }: ShardNumber,
  flags: Gates,
): Promise<CheckResult> {
  const code = await identifyCode(project, languages);
  let shards: Map<Mutant, number> | undefined;
  // A run that ends before the split keeps every mutant. The join takes each once, with the best verdict there is.
  const isOwn = (mutant: Mutant): boolean => !shards || shards.get(mutant) === index;
  const { result: whole, secrets } = await examine(project, {
    ...options,
    narrow(sample, { inScope, targets }) {
      shards = split({ sample, inScope, targets }, count);
      return new Set([...sample].filter(isOwn));
    },
  });
  const gates = gatesFor(whole, project.config, flags);
  return secrets.redactData(cutShard(whole, isOwn, { index, count, code, maxMutants: options.maxMutants, gates }));
}

export function cutShard(
  whole: CheckResult,
  isOwn: (mutant: Mutant) => boolean,
  shard: Omit<Shard, 'inScope' | 'viaTests'>,
): CheckResult {
  const all = whole.files.flatMap(({ mutants }) => mutants);
  return {
    ...whole,
    files: whole.files.map((file) => ({
      ...file,
      mutants: file.mutants.map((judged, order) => ({ ...judged, order })).filter(({ mutant }) => isOwn(mutant)),
    })),
    shard: {
      ...shard,
      inScope: setOf(all.filter(({ viaTests }) => !viaTests)),
      viaTests: setOf(all.filter(({ viaTests }) => viaTests)),
    },
  };
}

/** Which are ignored counts too, since that shapes the split. */
function setOf(mutants: Judged[]): MutantSet {
  const names = mutants.map(({ mutant }) => `${mutant.id}${mutant.ignored === undefined ? '' : ' ignored'}`);
  return { size: names.length, hash: createHash('sha256').update(names.toSorted().join('\n')).digest('hex') };
}

/** `hunt`: has tests written from what the code is meant to do, and reports those that fail. */

import type { Project } from '../core/project.ts';
import { openModel } from '../models/index.ts';
import { secretsOf } from '../project/secrets.ts';
import { readFindingWaivers } from '../store/finding-waivers.ts';
import { saveLastHunt } from '../store/last-hunt.ts';
import { readWaiting } from '../store/proposals.ts';
import { readReceipts } from '../store/receipts.ts';
import { isPartial } from './findings/recording.ts';
import { isPartNamed, modesOf } from './hunt/modes.ts';
import type { HuntOptions } from './hunt/options.ts';
import type { HuntResult } from './hunt/result.ts';
import { stopperFor } from './testing.ts';

export async function hunt(project: Project, options: HuntOptions): Promise<HuntResult> {
  const started = performance.now();
  const stopper = stopperFor(options);
  // What is wrong with a file or a choice is told of before any slow work.
  const { inCode, outside } = modesOf(options);
  readWaiting(project);
  readFindingWaivers(project);
  if (options.write) readReceipts(project);
  const secrets = await secretsOf(project);
  const model = await openModel(project, options, stopper.signal, secrets);
  const outset = { project, options, model, secrets, stopper };

  // An app's fault ends the job, so it must not come after findings in the code.
  const parts: HuntResult[] = [];
  if (outside.length > 0) parts.push(await (await import('./hunt/outside/index.ts')).huntOutside(outset, outside));
  const found = parts.flatMap((part) => [...part.units, ...part.leftOut]);
  const { units: named = [] } = options;
  const units = named.filter((unit) => !found.some(({ name }) => isPartNamed(name, unit)));
  const isAllOutside = named.length > 0 && units.length === 0;
  if (inCode.length > 0 && !isAllOutside && parts[0]?.stopped !== 'interrupted')
    parts.push(await (await import('./hunt/code.ts')).huntCode({ ...outset, options: { ...options, units } }, inCode));
  const result = parts.reduce(both);
  if (!options.dryRun && !options.until) {
    const ids = result.findings.map(({ id }) => id);
    saveLastHunt(project, { scope: secrets.redact(result.scope), ids, isPartial: isPartial({ ...outset, result }) });
  }
  return secrets.redactData({ ...result, account: model.account, durationMs: performance.now() - started });
}

function both(outside: HuntResult, code: HuntResult): HuntResult {
  const all = [code, outside];
  return {
    ...code,
    scope: `${code.scope}, and ${outside.scope}`,
    emptyBecause: undefined,
    modes: all.flatMap(({ modes }) => modes),
    units: all.flatMap(({ units }) => units),
    leftOut: all.flatMap(({ leftOut }) => leftOut),
    untested: all.flatMap(({ untested }) => untested),
    rulings: all.flatMap(({ rulings }) => rulings),
    findings: all.flatMap(({ findings }) => findings).toSorted((a, b) => b.confidence - a.confidence),
    exchanges: all.flatMap(({ exchanges }) => exchanges),
    files: all.flatMap(({ files }) => files),
    notes: all.flatMap(({ notes, emptyBecause = [] }) => notes.concat(emptyBecause)),
    quotes: outside.quotes && all.flatMap(({ quotes = [] }) => quotes),
    waiting: code.waiting ?? outside.waiting,
    stopped: code.stopped ?? outside.stopped,
  };
}

/** Runs the chosen parts of the benchmark, prints them as Markdown, and exits 1 if a target is missed. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { BenchError } from './errors.ts';
import { toJson } from './files.ts';
import { harden } from './harden.ts';
import { large } from './large.ts';
import { describeMachine } from './machine.ts';
import { table } from './markdown.ts';
import { mcp } from './mcp.ts';
import { parseOptions, usage, type Options } from './options.ts';
import type { Part, Target } from './part.ts';
import { inWork, WORK } from './paths.ts';
import { python, pythonVerify } from './python.ts';
import { rerun } from './rerun.ts';
import { scale } from './scale.ts';
import { small } from './small.ts';
import { speed } from './speed.ts';
import { requireBuild } from './testbite.ts';
import { verify } from './verify.ts';
import { witness } from './witness.ts';

const PARTS: Part[] = [speed, verify, small, scale, large, rerun, python, pythonVerify, witness, harden, mcp];

function print(...blocks: string[]): void {
  process.stdout.write(`${blocks.join('\n\n')}\n\n`);
}

async function runParts(options: Options): Promise<Target[]> {
  requireBuild();
  mkdirSync(WORK, { recursive: true });
  const machine = describeMachine(options.cores);
  const startedAt = new Date().toISOString();
  const parts: Record<string, unknown> = {};
  const targets: Target[] = [];

  print('# Benchmark', machine);
  for (const part of options.parts) {
    const outcome = await part.run(options);
    print(`## ${part.title}`, ...outcome.blocks);
    parts[part.name] = outcome.data;
    targets.push(...outcome.targets);
    // After each part, so that a fault in a later one loses nothing.
    writeFileSync(inWork('results.json'), toJson({ startedAt, machine, parts, targets }));
  }
  const rows = targets.map(({ claim, measured, result }) => [claim, measured, result]);
  print('## Targets', table(['target', 'measured', 'result'], rows));
  return targets;
}

try {
  const options = parseOptions(process.argv.slice(2), PARTS);
  if (options === 'help') print(usage(PARTS));
  else if ((await runParts(options)).some(({ result }) => result === 'MISSED')) process.exitCode = 1;
} catch (error) {
  // Exit 1 is kept for a missed target.
  console.error(error instanceof BenchError ? error.message : error);
  process.exitCode = 2;
}

/** Runs one step of a script in a private copy. */

import type { ScriptStep } from '../../core/project.ts';
import type { Limits, Run } from '../../core/run.ts';
import type { Command, Copy } from '../../core/runner.ts';
import { quote } from '../../project/script/shell.ts';
import { lastWords, withoutCopyPaths } from '../output.ts';
import type { PlainStep } from '../runner.ts';

export interface StepResult {
  end: Run['end'];
  output: string;
  code?: number;
}

export function shellStep({ command, env }: ScriptStep, args: string[]): PlainStep {
  const shown = [command, ...args.map(quote)].join(' ');
  return { shown, argv: ['/bin/sh', '-c', shown], bailArgs: [], env };
}

export function describeEnding({ shown }: Pick<PlainStep, 'shown'>, { output, code }: StepResult, copy: Copy): string {
  const ending = code === undefined ? 'was killed' : `exited with code ${code}`;
  return `\`${shown}\` ${ending}.\n${lastWords(withoutCopyPaths(output, copy))}`.trim();
}

export async function runStep(copy: Copy, command: Command, limits: Limits, signal: AbortSignal): Promise<StepResult> {
  signal.throwIfAborted();
  const child = copy.launch(command);
  child.limitMemory(limits.memoryMb);
  let timedOut = false;
  const watchdog = setTimeout(() => {
    timedOut = true;
    child.kill();
  }, limits.ms);
  const kill = (): void => child.kill();
  signal.addEventListener('abort', kill);
  const { code, outOfMemory } = await child.ended;
  clearTimeout(watchdog);
  signal.removeEventListener('abort', kill);
  signal.throwIfAborted();
  const end = code === 0 ? 'passed' : timedOut ? 'timed-out' : outOfMemory ? 'out-of-memory' : 'failed';
  return { end, code, output: child.output() };
}

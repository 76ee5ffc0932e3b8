/** How a step hears from its workflow, and answers it. */

import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { usageError } from '../../core/errors.ts';
import { parseStep } from '../../project/script/shell.ts';

const PREFIX = 'TESTBITE_INPUT_';

/** By their names in action.yml. An empty one is absent. */
export type Inputs = Partial<Record<string, string>>;

/** Takes them out of the environment, where the project's tests would see the key. */
export function takeInputs(): Inputs {
  const inputs: Inputs = {};
  for (const variable of Object.keys(process.env).filter((name) => name.startsWith(PREFIX))) {
    inputs[variable.slice(PREFIX.length).toLowerCase().replaceAll('_', '-')] =
      process.env[variable]!.trim() || undefined;
    delete process.env[variable];
  }
  return inputs;
}

/** Split and unquoted as a shell would, with nothing expanded or run. */
export function wordsOf(inputs: Inputs, name: string): string[] {
  const steps = (inputs[name] ?? '')
    .replaceAll(/\\\r?\n/g, ' ')
    .split(/\r?\n/)
    .map(parseStep);
  if (steps.every(({ isSingle }) => isSingle))
    return steps.flatMap(({ commands }) => commands.flat().map(({ text }) => text));
  throw usageError(
    `The input "${name}" has an open quote, or an operator such as ; or |.`,
    'No shell runs it. Put quotes around a word that holds such a character.',
  );
}

export function setOutputs(outputs: Record<string, string>): void {
  const end = randomUUID();
  for (const [name, value] of Object.entries(outputs))
    appendFileSync(process.env.GITHUB_OUTPUT!, `${name}<<${end}\n${value}\n${end}\n`);
}

export function addToSummary(markdown: string): void {
  appendFileSync(process.env.GITHUB_STEP_SUMMARY!, `${markdown}\n`);
}

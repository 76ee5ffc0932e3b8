/** Runs `check` or `hunt` as the Action's inputs ask, and writes the job's summary. */

import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ExitCode } from '../../core/errors.ts';
import { runScript } from '../../process/foreground.ts';
import { callsOf } from './calls.ts';
import { addToSummary, type Inputs, setOutputs } from './workflow.ts';

const PROGRAM = fileURLToPath(new URL('../main.js', import.meta.url));
const ENDINGS = ['json', 'md', 'sarif', 'html'];

/** Resolves to the first exit code that is not 0. */
export async function runStep(inputs: Inputs): Promise<number> {
  const calls = await callsOf(inputs);
  const reports = mkdtempSync(join(process.env.RUNNER_TEMP!, 'testbite-'));
  const codes = calls.map(({ command, words, env }) => {
    const outputs = ENDINGS.map((ending) => `--output=${join(reports, `${command}.${ending}`)}`);
    const status = runScript(PROGRAM, [command, ...outputs, ...words, '--format=github'], env);
    const summary = join(reports, `${command}.md`);
    const lapse = `\`testbite ${command}\` gave no report. The log of this step has the cause and the remedy.`;
    addToSummary(existsSync(summary) ? readFileSync(summary, 'utf8') : lapse);
    return status ?? ExitCode.Interrupted;
  });
  const exitCode = codes.find((code) => code !== ExitCode.Ok) ?? ExitCode.Ok;
  const hasSarif = calls.some(({ command }) => existsSync(join(reports, `${command}.sarif`)));
  setOutputs({ 'exit-code': String(exitCode), reports, 'has-sarif': String(hasSarif) });
  return exitCode;
}

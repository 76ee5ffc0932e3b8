/** Runs the steps of action.yml as GitHub's runner would. Steps that use another action are only listed. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parse } from 'yaml';
import { folder } from '../project/folder.ts';
import { ROOT } from './project.ts';

type Texts = Record<string, string>;

interface Step {
  id?: string;
  if?: string;
  run?: string;
  uses?: string;
  with?: Texts;
  env?: Texts;
  'working-directory'?: string;
}

export const ACTION: { inputs: Record<string, { default?: string }>; runs: { steps: Step[] } } = parse(
  readFileSync(join(ROOT, 'action.yml'), 'utf8'),
);

export async function runAction(workspace: string, given: { inputs?: Texts; event: object; env: NodeJS.ProcessEnv }) {
  const temp = folder({ 'event.json': given.event, summary: '' }).path;
  const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]);
  const steps: Record<string, { outputs: Texts }> = {};
  const context = {
    inputs: { ...Object.fromEntries(defaults), ...given.inputs },
    steps,
    github: { run_id: 7, run_attempt: 1 },
    runner: { os: 'Linux', environment: 'self-hosted' },
    cancelled: () => false,
  };
  const evaluate = (expression: string): unknown =>
    runInNewContext(
      expression.replaceAll(
        /\b(?:inputs|steps)(?:\.[\w-]+)+/g,
        (path) => `(${path.replaceAll(/\.([\w-]+)/g, "?.['$1']")} ?? '')`,
      ),
      context,
    );
  const fill = (text: string): string =>
    text.replaceAll(/\$\{\{(.*?)\}\}/g, (_, expression) => String(evaluate(expression)));
  const fillAll = (texts: Texts = {}): Texts =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, fill(text)]));

  const used: Record<string, Texts> = {};
  let [code, log] = [0, ''];
  for (const step of ACTION.runs.steps) {
    const condition = step.if?.replace(/^\$\{\{(.*)\}\}$/, '$1') ?? 'true';
    if ((code !== 0 && !condition.includes('cancelled()')) || !evaluate(condition)) continue;
    if (step.uses) {
      used[step.uses.replace(/@.*/, '')] = fillAll(step.with);
      continue;
    }
    writeFileSync(join(temp, 'output'), '');
    const env = {
      ...given.env,
      ...fillAll(step.env),
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_OUTPUT: join(temp, 'output'),
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      RUNNER_TEMP: temp,
    };
    const cwd = resolve(workspace, fill(step['working-directory'] ?? '.'));
    const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', fill(step.run!)], { cwd, env });
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (log += text));
    [code] = await once(child, 'close');
    const outputs = readFileSync(env.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<(.+)\n([^]*?)\n\2$/gm);
    if (step.id)
      steps[step.id] = { outputs: Object.fromEntries([...outputs].map(([, name, , value]) => [name, value])) };
  }
  return { code, log, used, summary: readFileSync(join(temp, 'summary'), 'utf8'), outputs: steps.run?.outputs };
}

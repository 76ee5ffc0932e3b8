/** Fetches as much history as the base needs into a shallow clone, and names the cache. */

import { digestOfAll } from '../../core/digest.ts';
import { UserError } from '../../core/errors.ts';
import { runTool } from '../../process/tool.ts';
import { findBase } from '../../project/base.ts';
import { ciTarget } from '../../project/ci-target.ts';
import { cloneLimit, commitOf, findRepository, type Repository } from '../../project/git.ts';
import { pathFrom } from '../../project/folders.ts';
import { readJsonObject, valueAt } from '../../project/json.ts';
import { openProject } from '../../project/project.ts';
import { joinLines, messageLines } from '../../reports/plain.ts';
import { localPath } from '../../store/local.ts';
import { parseArguments } from '../arguments.ts';
import { type Inputs, setOutputs, wordsOf } from './workflow.ts';

const COMMIT = /^[\da-f]{40,64}$/;

export async function baseStep(inputs: Inputs): Promise<void> {
  const project = await openProject(process.cwd());
  const request = parseArguments(['check', ...wordsOf(inputs, 'args')]);
  const { paths, all, mutants, base: given } = request.command === 'check' ? request.options : {};
  const repository = !paths && !all && !mutants && (await findRepository(project.cwd));
  const ci = ciTarget(process.env);
  const named = given ?? inputs.base ?? project.config.base ?? (ci ? undefined : baseOfEvent());
  if (repository) await fetchUntilFound(repository, named, named ?? ci?.branch);

  // Each folder and set of words has verdicts of its own.
  const use = digestOfAll(pathFrom(project.root, project.cwd), inputs.args, process.env.GITHUB_JOB, process.version);
  setOutputs({
    base: (repository && given === undefined && named) || '',
    'cache-paths': ['cache.json.gz', 'answers'].map((name) => localPath(project, name)).join('\n'),
    'cache-prefix': `testbite-${process.platform}-${use.slice(0, 12)}-`,
  });
}

/** Outside a pull request: what a push to the default branch has added, or else the changes since that branch. */
function baseOfEvent(): string | undefined {
  const event = readJsonObject(process.env.GITHUB_EVENT_PATH!);
  const [main, before] = [valueAt(event, 'repository', 'default_branch'), valueAt(event, 'before')];
  if (typeof main !== 'string') return undefined;
  const isPushToMain = process.env.GITHUB_REF === `refs/heads/${main}` && typeof before === 'string';
  return isPushToMain && /[^0]/.test(before) ? before : main;
}

/** A base that is still missing is for the command itself to refuse, with its remedy. */
async function fetchUntilFound(
  repository: Repository,
  flag: string | undefined,
  target: string | undefined,
): Promise<void> {
  const head = await commitOf(repository.root, 'HEAD');
  if (head === undefined || target === undefined) return;
  const branch = target.replace(/^origin\//, '');
  const theirs = COMMIT.test(target) ? target : `+refs/heads/${branch}:refs/remotes/origin/${branch}`;
  const isShallow = (await cloneLimit(repository)) === 'shallow';
  // The parents of a trial merge are enough, and so are those of a push of one commit.
  const fetches = isShallow
    ? [
        ['--depth=2', 'origin', head],
        ['--unshallow', 'origin', head],
        ['origin', theirs],
      ]
    : [['origin', theirs]];
  for (const words of fetches) {
    if (await isFound(repository, flag)) return;
    const options = { cwd: repository.root, env: { ...process.env, GIT_TERMINAL_PROMPT: '0' } };
    const { code, stderr } = await runTool(
      'git',
      ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...words],
      options,
    );
    if (code !== 0) process.stderr.write(joinLines(messageLines(stderr)));
  }
}

async function isFound(repository: Repository, flag: string | undefined): Promise<boolean> {
  try {
    await findBase(repository, { flag });
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

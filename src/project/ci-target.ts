/** Reads from a CI system's variables which branch the change is meant for. */

import { existsSync } from 'node:fs';
import { readJsonObject, valueAt } from './json.ts';

export interface CiTarget {
  branch: string;
  /** Commits that the system names as the base, best first. They serve where the branch was not fetched. */
  commits: string[];
  /** The tip of the pull request, where the system checks out a trial merge of it into the branch. */
  mergedTip?: string;
}

const BRANCH_VARIABLES = [
  'GITHUB_BASE_REF',
  'CI_MERGE_REQUEST_TARGET_BRANCH_NAME', // GitLab
  'SYSTEM_PULLREQUEST_TARGETBRANCH', // Azure Pipelines
  'BITBUCKET_PR_DESTINATION_BRANCH',
  'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
  'CHANGE_TARGET', // Jenkins
  'ghprbTargetBranch', // Jenkins, with the pull request builder
];

export function ciTarget(env: NodeJS.ProcessEnv): CiTarget | undefined {
  const event = env.GITHUB_EVENT_PATH && existsSync(env.GITHUB_EVENT_PATH) ? readJsonObject(env.GITHUB_EVENT_PATH) : {};
  const commits = [
    // Set only in a merged results pipeline, whose commit also holds the target's newer work.
    env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA,
    env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    valueAt(event, 'merge_group', 'base_sha'),
  ].filter(isSet);
  const names = [...BRANCH_VARIABLES.map((name) => env[name]), valueAt(event, 'merge_group', 'base_ref')];
  const branch = names.find(isSet) ?? commits[0];
  if (branch === undefined) return undefined;
  const mergedTip = [valueAt(event, 'pull_request', 'head', 'sha')].find(isSet);
  return { branch: branch.replace(/^refs\/heads\//, ''), commits, mergedTip };
}

/** Outside a pull request, most systems set their variables to nothing. */
function isSet(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

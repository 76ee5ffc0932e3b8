import { expect, test } from 'vitest';
import { ciTarget } from '../../src/project/ci-target.ts';
import { folder } from './folder.ts';

test.each([
  ['GITHUB_BASE_REF', 'develop'],
  ['CI_MERGE_REQUEST_TARGET_BRANCH_NAME', 'develop'],
  ['SYSTEM_PULLREQUEST_TARGETBRANCH', 'refs/heads/develop'],
  ['BITBUCKET_PR_DESTINATION_BRANCH', 'develop'],
  ['BUILDKITE_PULL_REQUEST_BASE_BRANCH', 'develop'],
  ['CHANGE_TARGET', 'develop'],
  ['ghprbTargetBranch', 'develop'],
])('takes the target from %s', (name, value) => {
  expect(ciTarget({ GITHUB_BASE_REF: '', [name]: value })).toEqual({ branch: 'develop', commits: [] });
});

test('finds none outside a pull request, or in an event that is gone', () => {
  expect(ciTarget({ GITHUB_BASE_REF: '', GITHUB_EVENT_PATH: folder().at('gone.json').path })).toBeUndefined();
});

test("names the target by GitLab's commit, where no branch is given", () => {
  const env = { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'base', CI_MERGE_REQUEST_TARGET_BRANCH_SHA: 'tip' };
  expect(ciTarget(env)).toEqual({ branch: 'tip', commits: ['tip', 'base'] });
});

test.each([
  [{ merge_group: { base_ref: 'refs/heads/main', base_sha: 'abc' } }, '', { branch: 'main', commits: ['abc'] }],
  [{ pull_request: { head: { sha: 'abc' } } }, 'main', { branch: 'main', commits: [], mergedTip: 'abc' }],
  [{ pull_request: { head: { sha: 7 } } }, 'main', { branch: 'main', commits: [] }],
])("reads GitHub's event %j", (event, GITHUB_BASE_REF, target) => {
  const GITHUB_EVENT_PATH = folder({ 'event.json': event }).at('event.json').path;
  expect(ciTarget({ GITHUB_BASE_REF, GITHUB_EVENT_PATH })).toEqual(target);
});

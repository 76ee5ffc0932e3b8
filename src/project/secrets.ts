/** Learns the project's secrets, so that they are masked even where nothing else would give them away. */

import { dirname, join, resolve } from 'node:path';
import { entriesOf, statsOf } from '../core/look.ts';
import { isWithin } from '../core/paths.ts';
import type { Config, Project } from '../core/project.ts';
import { Secrets } from '../secrets/index.ts';
import { secretFieldsOf } from './app.ts';
import { filesBelow } from './files.ts';
import { upwards } from './folders.ts';
import { ignoredEntries } from './git.ts';
import { textOf } from './source.ts';

const CREDENTIALS =
  /^\.(?:env.*|npmrc|pypirc|dev\.vars.*)$|\.(?:env|pem|key)$|^(?:secrets?|credentials|(?:docker-)?compose.*)\.(?:json|ya?ml|toml|ini)$/;
const READABLE = /\.(?:[cm]?[jt]sx?|vue|svelte|py|json[c5]?|ya?ml|toml|ini|cfg|conf|properties|sh|snap)$/;
const GENERATED = /(?:^|\/)(?:node_modules|\.testbite)\/|[-.]lock\.\w+$|\.min\.js$|\.d\.[cm]?ts$/;
const MOST_BYTES_IN_FILE = 512 * 1024;
const MOST_BYTES = 32 * 1024 * 1024;

/**
 * Those of the environment, and of all the project's code, tests and settings. Call it once in a job, and pass each
 * prompt and stored text through `redact`, and the result through `redactData`. It knows the same whatever the job has
 * read so far, so prompts stay deterministic.
 */
export async function secretsOf(project: Project): Promise<Secrets> {
  const { root, git, packageDir } = project;
  const [visible, ignored] = await Promise.all([filesBelow(project, root), git ? ignoredEntries(root) : []]);
  const isNear = (file: string): number => Number(isWithin(join(root, file), packageDir));
  const files = [...visible, ...ignored].toSorted().toSorted((a, b) => isNear(b) - isNear(a));
  return secretsIn(project, files);
}

/** For a job that must be quick: only those of the environment, of these files, and of the `.env` files around them. */
export function secretsIn(
  { root, cwd, config }: Pick<Project, 'root' | 'cwd'> & { config: Pick<Config, 'app'> },
  files: Iterable<string>,
): Secrets {
  const paths = [...new Set(files)].filter((file) => !GENERATED.test(file)).map((file) => resolve(root, file));
  const inside = paths.filter((path) => isWithin(path, root) && path !== root);
  const folders = new Set([...new Set([cwd, ...inside.map(dirname)])].flatMap((folder) => upwards(folder, root)));
  const secrets = new Secrets();
  for (const { value, isCommon } of secretFieldsOf(config.app?.identities ?? [])) if (!isCommon) secrets.add(value);
  let left = MOST_BYTES;
  for (const path of new Set([...[...folders].flatMap(credentialsIn), ...inside.filter((one) => READABLE.test(one))])) {
    const stats = statsOf(path);
    if (!stats?.isFile() || stats.size > Math.min(left, MOST_BYTES_IN_FILE)) continue;
    left -= stats.size;
    secrets.learn(textOf(path), path);
  }
  return secrets;
}

function credentialsIn(folder: string): string[] {
  return entriesOf(folder).flatMap(({ name }) => (CREDENTIALS.test(name) ? join(folder, name) : []));
}

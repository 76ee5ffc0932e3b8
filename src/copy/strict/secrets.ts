/** What a strict copy leaves out: credentials, by their names. */

import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { type Folder, folder } from '../tree.ts';

const SECRET =
  /^\.(?:env.*|git|git-credentials|(?:npm|yarn|pypi|net)rc|yarnrc\.yml|pgpass|dev\.vars.*|aws|azure|ssh|gnupg|kube|secrets)$|\.(?:env|tfvars|tfstate)$|^id_(?:[dr]sa|ecdsa|ed25519)$/;
/** Among tests, files with these names are fixtures. */
const LIKELY_SECRET =
  /\.(?:pem|key|p12|pfx)$|^(?:secrets?|credentials|service[-_]?account.*)\.(?:json|ya?ml|toml|ini)$/i;
const KEY_FOLDER = /\/\.(?:aws|azure|ssh|gnupg|kube|secrets)\//;
const FIXTURES = /^_*(?:tests?|specs?|fixtures?|testdata)_*$/;
const VARIABLE_FILE = /(?<=^|[\s='"])(?:[^\s='"]*\/)?(?:\.env[\w.-]*|[\w.-]+\.env)(?=$|[\s'";])/g;
/** These read `.env` when they are given no file. */
const LOADER = /\b(?:env-cmd|dotenvx)\b/;

/** `above` are the names of the folders around it, from the project's root. */
export function isSecret(name: string, above: string[]): boolean {
  return SECRET.test(name) || (LIKELY_SECRET.test(name) && !above.some((dir) => FIXTURES.test(dir)));
}

/** `depth` is how far below the top of the blueprint the project's root lies. */
export function withoutSecrets({ children }: Folder, depth: number, names: string[] = []): Folder {
  const kept = folder();
  const above = names.slice(depth);
  for (const [name, child] of children) {
    // The project may itself lie in a folder with such a name.
    if (names.length >= depth && isSecret(name, above)) continue;
    if (child.kind === 'link' && names.at(-1) !== '.bin' && leadsToSecret(child.target)) continue;
    kept.children.set(name, child.kind === 'folder' ? withoutSecrets(child, depth, [...names, name]) : child);
  }
  return kept;
}

function leadsToSecret(target: string): boolean {
  return !target.includes('/node_modules/') && (SECRET.test(basename(target)) || KEY_FOLDER.test(target));
}

/** The files of variables that a command names, from the project's root. `node --env-file` fails without them. */
export function variableFilesIn(argv: string[], root: string, dir: string): string[] {
  const named = argv.flatMap((word) => [...(word.match(VARIABLE_FILE) ?? []), ...(LOADER.test(word) ? ['.env'] : [])]);
  return named
    .map((name) => relative(root, resolve(root, dir, name)))
    .filter((file) => !file.startsWith('../') && existsSync(join(root, file)));
}

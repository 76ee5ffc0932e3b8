/** What a strict copy leaves out: credentials, by their names. */

import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { isWithin } from '../../core/paths.ts';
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

export interface Stripped {
  kept: Folder;
  /** From the project's root. */
  leftOut: string[];
}

/** `depth` is how far below the top of the blueprint the project's root lies. `spared` are paths from that root. */
export function withoutSecrets(whole: Folder, depth: number, spared: string[]): Stripped {
  const leftOut: string[] = [];
  /** `isWithinSecret` says that the folder is kept only for something in it. */
  function strip({ children }: Folder, names: string[], isWithinSecret: boolean): Folder {
    const kept = folder();
    const above = names.slice(depth);
    const pathOf = (name: string): string => [...above, name].join('/');
    for (const [name, child] of children) {
      const isLinked = child.kind === 'link' && names.at(-1) !== '.bin' && leadsToSecret(child.target);
      // The project may itself lie in a folder with such a name.
      const isNamed = names.length >= depth && isSecret(name, above);
      const isHeld = (isWithinSecret || isLinked || isNamed) && !spared.includes(pathOf(name));
      const holdsSpared = isHeld && child.kind === 'folder' && spared.some((path) => isWithin(path, pathOf(name)));
      if (isHeld && !holdsSpared) leftOut.push(pathOf(name));
      else kept.children.set(name, child.kind === 'folder' ? strip(child, [...names, name], isHeld) : child);
    }
    return kept;
  }
  return { kept: strip(whole, [], false), leftOut };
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

/**
 * A small virtual environment that stands in for the user's: the same packages, by links, with editable installs that
 * lead to the copy. Unlike `PYTHONPATH`, it holds in a child with `-I` or with an empty environment.
 */

import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin } from '../../core/paths.ts';
import type { Interpreter } from '../../core/python.ts';
import type { Policy } from '../../runtime/guard/policy.cts';
import { mirrorCommands } from './commands.ts';
import { mirrorSites, type Repoint } from './sites.ts';

const RUNTIME = fileURLToPath(new URL('../../runtime/python/_testbite', import.meta.url));
/** Packages look for their data here, by `sys.prefix`. */
const DATA_FOLDERS = ['share', 'etc', 'include'];

interface Setting {
  /** Where to build it. */
  dir: string;
  /** The copy's root. */
  root: string;
  /** A folder that all the copies share and may write. */
  cache: string;
  policy: Policy;
}

export interface StandIn {
  dir: string;
  /** The paths in the copy that may stand for the user's environment. */
  replaces: string[];
  /** What editable installs and the like lead to outside the project. */
  leadsTo: string[];
  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
}

export function buildStandIn(interpreter: Interpreter, setting: Setting): StandIn {
  const { dir, root, cache, policy } = setting;
  const { prefix, home, version, library } = interpreter;
  const site = join(dir, 'lib', library, 'site-packages');
  const repoint = repointer(interpreter, setting);
  const leadsTo: string[] = [];
  mkdirSync(site, { recursive: true });
  symlinkSync('lib', join(dir, 'lib64'));
  writeFileSync(
    join(dir, 'pyvenv.cfg'),
    `home = ${home}\ninclude-system-site-packages = false\nversion = ${version}\n`,
  );
  for (const name of DATA_FOLDERS) if (existsSync(join(prefix, name))) symlinkSync(join(prefix, name), join(dir, name));
  mirrorSites(interpreter.sites, site, (path) => {
    const repointed = repoint(path);
    // A finder names a module without its ending.
    if (repointed === path) leadsTo.push(path, `${path}.py`);
    return repointed;
  });
  mirrorCommands(interpreter, dir, repoint);
  installGuard(site, setting);

  const beside = ['.venv', 'venv'].map((name) => join(policy.project, name));
  const own = [prefix, ...beside].filter((path) => realOf(path) === realOf(prefix));
  return {
    dir,
    leadsTo,
    replaces: [...new Set([...own, realOf(prefix)])]
      .filter((path) => isWithin(path, policy.project))
      .map((path) => join(root, relative(policy.project, path))),
    environment(env) {
      const path = (env.PATH ?? '').split(delimiter);
      const bins = interpreter.isVirtual ? [] : interpreter.bins.filter((bin) => !path.includes(bin));
      return {
        ...env,
        PATH: [join(dir, 'bin'), ...bins, ...path].join(delimiter),
        PYTHONPATH: env.PYTHONPATH?.split(delimiter).map(repoint).join(delimiter),
        PYTHONHASHSEED: env.PYTHONHASHSEED || '0',
        // The guard turns bytecode on again. A Python that runs without it could write beside the user's packages.
        PYTHONDONTWRITEBYTECODE: 'testbite',
        PYTHONPYCACHEPREFIX: undefined,
        VIRTUAL_ENV: dir,
        UV_PROJECT_ENVIRONMENT: dir,
        UV_NO_SYNC: '1',
        UV_PYTHON: undefined,
        UV_CACHE_DIR: join(cache, 'uv'),
      };
    },
  };
}

/** What is installed stays where it is, even in an environment inside the project. */
function repointer({ sites }: Interpreter, { root, policy }: Setting): Repoint {
  const installed = sites.map(realOf);
  return (path) => {
    if (!isAbsolute(path)) return path;
    const real = realOf(path);
    if (installed.some((site) => isWithin(real, site))) return path;
    const own = [real, path].find((candidate) => isWithin(candidate, policy.project));
    return own === undefined ? path : join(root, relative(policy.project, own));
  };
}

function installGuard(site: string, { cache, policy }: Setting): void {
  // Copied, since testbite may itself lie in the user's tree, where its bytecode must not go.
  const runtime = join(cache, '_testbite');
  if (!existsSync(runtime)) {
    cpSync(RUNTIME, runtime, { recursive: true });
    writeFileSync(join(cache, 'started'), ''); // Its date tells installed modules from those that tests write.
  }
  symlinkSync(runtime, join(site, '_testbite'));
  const { copy, project, allowed, tolerated = '', confined, journal, orders, withheld } = policy;
  const rules = { copy, project, allowed, tolerated, confined: Number(confined), journal, orders, cache, withheld };
  // A .pth file is read in the locale's encoding, so this is ASCII. Its name sorts first.
  const literal = JSON.stringify(rules).replaceAll(
    /[^ -~]/gu,
    (char) => `\\U${char.codePointAt(0)!.toString(16).padStart(8, '0')}`,
  );
  const line = `import sys; sys.dont_write_bytecode = False; import _testbite.guard as g; g.install(**${literal})\n`;
  writeFileSync(join(site, '!testbite.pth'), line);
}

function realOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

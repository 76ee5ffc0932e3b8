/** The GitHub Actions workflow that checks each pull request. */

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { entriesOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Project } from '../../core/project.ts';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { quote } from '../../project/script/shell.ts';
import { textOf } from '../../project/source.ts';
import { type Dependency, dependencyOf } from '../invocation.ts';
import { type Edit, kept } from './edit.ts';
import { javascriptSteps, javascriptTop, nodeStep } from './javascript-steps.ts';
import { type PythonNeeds, pythonSteps, pythonTop } from './python-steps.ts';
import type { Step } from './step.ts';

export interface Tested extends PythonNeeds {
  /** An absolute path. */
  dir: string;
  language: 'javascript' | 'python';
}

interface Wish {
  /** `OWNER/REPO@REF`. */
  action?: string;
  /** The workflow was asked for by name, wherever the project is hosted. */
  isDemanded: boolean;
}

const FOLDER = '.github/workflows';
const FILE = `${FOLDER}/testbite.yml`;
const PACKAGE = 'node_modules/testbite';

/** With no edits, the notes say why. */
export function workflowFor(project: Project, packages: Tested[], wish: Wish): { edits: Edit[]; notes: string[] } {
  const { root, git } = project;
  const none = (note: string): { edits: Edit[]; notes: string[] } => ({ edits: [], notes: [note] });
  if (!git) return none('The project is not in git, so it has no pull requests to check.');
  const other = entriesOf(join(root, FOLDER))
    .map(({ name }) => `${FOLDER}/${name}`)
    .find((file) => /^[^#\n]*(?:uses:.*\btestbite\b|\btestbite (?:check|hunt|--))/m.test(textOf(join(root, file))));
  if (other !== undefined && other !== FILE) return none(`${other} runs testbite already.`);
  if (!wish.isDemanded && other === undefined && isOnGitLab(root, git.commonDir)) {
    return none("This project is on GitLab. testbite's docs/ci.md has the job to add to .gitlab-ci.yml.");
  }

  const dependency = wish.action === undefined ? dependencyOf(project) : undefined;
  const uses = wish.action ?? (dependency && `./${pathFrom(root, installedAt(root, dependency))}`);
  if (uses === undefined) {
    if (existsSync(join(root, FILE))) return none(`${FILE} is there already.`);
    return none(
      'A workflow needs a copy of testbite to run. Add testbite to the devDependencies of a package.json, or name a repository that holds it with --action OWNER/REPO@REF. Then run init again.',
    );
  }
  const text = workflowText(project, packages, uses, dependency);
  if (text.includes('${{')) return none('The name of a folder holds "${{", which GitHub would take for code.');
  const merge: Edit['merge'] = (present) => {
    if (present.trim() === '') return text;
    return present.replaceAll('\r\n', '\n') === text ? present : kept('it differs from what init would write');
  };
  return {
    edits: [{ file: FILE, snippet: text.trimEnd(), merge }],
    notes: dependency ? reachOf(root, dependency) : [],
  };
}

function workflowText(project: Project, packages: Tested[], uses: string, dependency?: Dependency): string {
  const { root, packageDir, config } = project;
  const folders = [
    ...packages.filter(({ language }) => language === 'javascript'),
    ...(dependency ? [dependency] : []),
  ];
  const javascript = new Set(folders.flatMap(({ dir }) => javascriptTop(root, dir) ?? []));
  const python = new Map(
    packages.filter(({ language }) => language === 'python').map((pkg) => [pythonTop(root, pkg.dir), pkg]),
  );
  const inputs: Record<string, string> = {};
  if (packageDir !== root) inputs['working-directory'] = pathFrom(root, packageDir);
  // The interpreter that the config names is not on GitHub's machine.
  const [top, ...others] = python.keys();
  if (config.python !== undefined && top !== undefined && others.length === 0)
    inputs.args = `--python ${quote(pathFrom(packageDir, join(top, '.venv/bin/python')))}`;

  const steps: Step[] = [
    { uses: 'actions/checkout@v7' },
    nodeStep(root, packageDir),
    ...[...javascript].flatMap((dir) => javascriptSteps(root, dir)),
    ...[...python].flatMap(([dir, needs]) => pythonSteps(root, dir, needs)),
    { uses, with: Object.keys(inputs).length > 0 ? inputs : undefined },
  ];
  const job = { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30, steps };
  const workflow = { name: 'testbite', on: 'pull_request', permissions: { contents: 'read' }, jobs: { check: job } };
  const heading = '# Tells which lines of a pull request no test would miss.\n';
  return heading + stringify(workflow, { lineWidth: 0, singleQuote: true });
}

/** A workspace may hoist it. */
function installedAt(root: string, { dir }: Dependency): string {
  const top = javascriptTop(root, dir) ?? dir;
  const isHoisted = !existsSync(join(top, 'pnpm-workspace.yaml'));
  return join(firstWith(PACKAGE, upwards(dir, top)) ?? (isHoisted ? top : dir), PACKAGE);
}

function reachOf(root: string, { dir, range }: Dependency): string[] {
  const path = /^(?:git\+file:\/\/|file:|link:|(?=[./]))(.+)/.exec(range)?.[1];
  if (path === undefined || (!path.startsWith('~') && isWithin(resolve(dir, path), root))) return [];
  return [
    `package.json takes testbite from ${range}, which GitHub cannot reach. Before you push, commit its tarball to the project and install that, or use a git address.`,
  ];
}

function isOnGitLab(root: string, gitDir: string): boolean {
  const remotes = textOf(join(gitDir, 'config'));
  if (existsSync(join(root, FOLDER)) || /^\s*url\s*=.*\bgithub\.com\b/m.test(remotes)) return false;
  return existsSync(join(root, '.gitlab-ci.yml')) || /^\s*url\s*=.*\bgitlab\b/m.test(remotes);
}

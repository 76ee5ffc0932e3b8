/** Finds the packages that are imported through built files, and the steps that build them. */

import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { literally } from '../../core/pattern.ts';
import type { PreparingStep, Project } from '../../core/project.ts';
import { settingsOf } from '../config.ts';
import { stringsIn } from '../json.ts';
import { textOf } from '../source.ts';
import { buildStepsIn, scriptsIn } from '../test-script.ts';
import { filesBelow, testFilesOf } from './test-files.ts';
import { manifestOf, type Member, type Workspace } from './workspace.ts';

const BUILD_SCRIPTS = ['build', 'compile', 'build:lib', 'bundle'];
const OUTPUT_FOLDERS = ['dist', 'build', 'lib', 'out', 'esm', 'cjs', 'es'];
const BUILT_CODE = /\.[cm]?js$/;
/** Nothing imports what these make. */
const BUILDS_AN_APP =
  /\b(?:next|nuxt|nuxi|astro|gatsby|remix|expo|react-scripts|docusaurus|vitepress|vite) (?:build|export)\b/;

/**
 * The builds that the tests of these packages may need, in order. That they do is not yet known: an alias may lead
 * to the sources. `commands` are those of their tests, unless these build their own package first.
 */
export function buildsFor(
  project: Project,
  workspace: Workspace,
  tested: Member[],
  commands?: string,
): PreparingStep[] {
  const selfUsers = tested.filter((member) => commands !== undefined && testsItsOutput(workspace, member, commands));
  const steps = new Map<string, PreparingStep>();
  for (const member of new Set([...workspace.dependenciesOf(tested), ...selfUsers])) {
    const { buildCommand } = settingsOf(project.config, member);
    const outputs = buildCommand === false ? [] : outputsOf(workspace, member, buildCommand !== undefined);
    if (outputs.length === 0) continue;
    const { name, version } = manifestOf(member);
    const env = { npm_package_name: String(name), npm_package_version: String(version) };
    for (const [at, step] of stepsOf(workspace, member, buildCommand || undefined).entries()) {
      // The root's script may build several packages.
      const key = `${step.dir} ${at}`;
      const all = [...(steps.get(key)?.outputs ?? []), ...outputs.map((file) => posix.join(member.dir, file))];
      steps.set(key, { ...step, env: { ...(step.dir === member.path && env), ...step.env }, outputs: all });
    }
  }
  return [...steps.values()];
}

function stepsOf({ top }: Workspace, { path, name }: Member, buildCommand: string | undefined): PreparingStep[] {
  const scripts = scriptsIn(path);
  const given = (command: string): PreparingStep[] => buildStepsIn(path, ' ', new Map([...scripts, [' ', command]]));
  if (buildCommand !== undefined) return given(buildCommand);
  const script = BUILD_SCRIPTS.find((candidate) => scripts.has(candidate));
  if (script !== undefined) return buildStepsIn(path, script);
  if (/"build"\s*:/.test(textOf(join(path, 'project.json')))) return given(`nx run ${name}:build`);
  const tsconfig = ['tsconfig.build.json', 'tsconfig.lib.json', 'tsconfig.json'].find((file) =>
    textOf(join(path, file)).includes('"outDir"'),
  );
  if (tsconfig !== undefined) return given(`tsc -b ${tsconfig}`);
  const hook = ['prepare', 'prepack', 'prepublishOnly'].find(
    (candidate) => scripts.has(candidate) && path !== top.path,
  );
  if (hook !== undefined) return buildStepsIn(path, hook);
  const isOutput = (entry: string): boolean => /^(?:dist|build|out)\//.test(entry) || !existsSync(join(path, entry));
  return entriesOfPackage({ path, dir: '' }).some(isOutput) ? buildStepsIn(top.path, 'build') : [];
}

/** The built files through which it is imported, from its folder. They need not exist yet. */
function outputsOf({ top }: Workspace, member: Member, isDeclared: boolean): string[] {
  const entries = entriesOfPackage(member);
  const built = entries.filter((entry) => mayBeBuilt(member.path, entry));
  const isApp =
    entries.length === 0 && (member === top || BUILDS_AN_APP.test(scriptsIn(member.path).get('build') ?? ''));
  if (!isDeclared && (isApp || (entries.length > 0 && built.length === 0))) return [];
  const folders = [...built.flatMap((entry) => /^[^/*]+(?=\/)/.exec(entry) ?? []), 'dist', 'build'];
  const present = [...new Set(folders)].flatMap((folder) =>
    filesBelow(member.path, folder).filter((file) => BUILT_CODE.test(file)),
  );
  const files = new Set([...built.filter((entry) => BUILT_CODE.test(entry) && !entry.includes('*')), ...present]);
  return files.size > 0 ? [...files] : ['dist/index.js'];
}

function mayBeBuilt(dir: string, entry: string): boolean {
  if (/^src\/|\.(?:[cm]?ts|[jt]sx|vue|svelte)$|^package\.json$/.test(entry)) return false;
  const has = (path: string): boolean => existsSync(join(dir, path));
  if (/^(?:dist|build|out)\//.test(entry) || !has(entry.replace(/\*.*/, ''))) return true;
  const text = textOf(join(dir, entry));
  if (/['"/](?:dist|build|out)['"/]/.test(text)) return true;
  return has(entry.replace(/\.([cm]?)js$|$/, '.$1ts')) || (has('src') && !/['"]\.\.?\/src\b/.test(text));
}

function entriesOfPackage(member: Member): string[] {
  const manifest = manifestOf(member);
  return ['main', 'module', 'exports', 'bin']
    .flatMap((key) => stringsIn(manifest[key]))
    .map((entry) => posix.normalize(entry))
    .filter((entry) => !/\.d\.[cm]?ts$|^\.\.|^\//.test(entry))
    .map((entry) => (OUTPUT_FOLDERS.includes(entry.replace(/\/$/, '')) ? posix.join(entry, 'index.js') : entry));
}

/** A task runner may build a package before its own tests, which then import it by name or from its output. */
function testsItsOutput(workspace: Workspace, member: Member, commands: string): boolean {
  if (member === workspace.top) return false;
  const folders = OUTPUT_FOLDERS.join('|');
  if (new RegExp(String.raw`[\s'"/](?:${folders})\b`).test(commands)) return true;
  const name = member.name === undefined ? '(?!)' : literally(member.name);
  const mention = new RegExp(
    String.raw`(?:from|import|require)[ (]*['"](?:${name}['"/]|\.\./?['"])|['"/](?:${folders}|bin)['"/]`,
  );
  const mentions = (file: string): boolean => mention.test(textOf(join(member.path, file)));
  if (testFilesOf(workspace, member).some(mentions)) return true;
  // They may also go through a subpath import, or a file that only hands the output on.
  const handsOn = (entry: string): boolean =>
    /(?:from|import|require)[ (]*['"][./]+(?:dist|build|out)\b/.test(textOf(join(member.path, entry)));
  return (
    /\/(?:dist|build|out)\//.test(JSON.stringify(manifestOf(member).imports ?? '')) ||
    entriesOfPackage(member).some(handsOn)
  );
}

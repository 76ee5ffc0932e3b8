/** Finds the public units that a hunt is aimed at. */

import { join, resolve } from 'node:path';
import { UserError } from '../../core/errors.ts';
import { realOf } from '../../core/look.ts';
import { isWithin } from '../../core/paths.ts';
import type { Config, Project, Scope } from '../../core/project.ts';
import { entriesOnDisk } from '../../hunt/facade/entries.ts';
import { shareModules } from '../../hunt/facade/index.ts';
import { Modules } from '../../hunt/facade/modules.ts';
import type { Target } from '../../hunt/target.ts';
import { languages } from '../../languages/index.ts';
import { pathFrom } from '../../project/folders.ts';
import { resolveScope } from '../../project/scope.ts';
import type { HuntOptions } from './options.ts';
import { changeWithCuts } from './targets/change.ts';
import { few, fitOf, unexported, unknownUnit } from './targets/names.ts';
import { reachOf } from './targets/scope.ts';
import { checkedSpec } from './targets/specs.ts';
import { targetOf, type Unit } from './targets/units.ts';

export interface Aim {
  /** As a phrase: "changes since main". */
  scope: string;
  /** In the order of the source. */
  targets: Target[];
  /** Why there is no target, as a sentence. */
  emptyBecause?: string;
  notes: string[];
}

type Request = Pick<HuntOptions, 'paths' | 'all' | 'base' | 'units'>;

const IN_CONFIG = '"targets" in testbite.config.json';

export async function findTargets(project: Project, options: HuntOptions): Promise<Aim> {
  const specs = (options.specs ?? []).map((spec) =>
    checkedSpec(project, resolve(project.cwd, spec), 'given by --spec'),
  );
  const modules = new Modules(project, options);
  const listed = project.config.targets ?? [];
  const usesList = listed.length > 0 && !hasScope(options) && !options.units?.length;
  const aim = usesList ? await aimOfList(modules, listed, specs) : await aimOf(modules, options, specs);
  // The config says what a unit is meant to do, however the unit was chosen.
  for (const target of usesList ? [] : aim.targets) {
    const path = join(project.root, target.file);
    const fits = listed.filter(
      (one) => isWithin(path, one.path) && (one.unit === undefined || fitOf(target, one.unit) > 0),
    );
    target.specs = [...new Set([...specs, ...fits.flatMap((one) => specsOf(project, one))])];
  }
  for (const target of aim.targets) shareModules(target, modules);
  const unread = [...modules.unread].map(
    ([file, error]) => `What ${file} exports is not known: ${error?.problem.cause ?? 'no permission to read it'}`,
  );
  return { ...aim, targets: aim.targets.toSorted(byPlace), notes: [...new Set([...aim.notes, ...unread])] };
}

function hasScope({ paths = [], all, base }: Request): boolean {
  return paths.length > 0 || all === true || base !== undefined;
}

function specsOf(project: Project, { specs }: NonNullable<Config['targets']>[number]): string[] {
  return specs.map((spec) => checkedSpec(project, spec, `named by ${IN_CONFIG}`));
}

async function aimOfList(modules: Modules, listed: NonNullable<Config['targets']>, given: string[]): Promise<Aim> {
  const { project } = modules;
  const specs = listed.map((entry) => [...given, ...specsOf(project, entry)]);
  const whole: Aim = { scope: 'the targets in testbite.config.json', targets: [], notes: [] };
  for (const [at, { path, unit }] of listed.entries()) {
    const request = { paths: [pathFrom(project.cwd, path) || '.'], units: unit === undefined ? [] : [unit] };
    const aim = await aimOf(modules, request, specs[at]!).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw new UserError({ ...error.problem, cause: `Entry ${at + 1} of ${IN_CONFIG}: ${error.problem.cause}` });
    });
    whole.notes.push(...aim.notes, ...(aim.emptyBecause === undefined ? [] : [aim.emptyBecause]));
    for (const target of aim.targets) {
      const known = whole.targets.find(({ file, local }) => file === target.file && local === target.local);
      if (known) known.specs = [...new Set([...known.specs, ...target.specs])];
      else whole.targets.push({ ...target, specs: [...new Set(target.specs)] });
    }
  }
  return whole.targets.length > 0 ? whole : { ...whole, emptyBecause: `No public unit lies in ${whole.scope}.` };
}

async function aimOf(modules: Modules, request: Request, specs: string[]): Promise<Aim> {
  const { project } = modules;
  const { paths = [], units: names = [] } = request;
  const searches = names.length > 0 && !hasScope(request);
  const isChange = !searches && paths.length === 0 && request.all !== true;
  const scope = await (isChange
    ? changeWithCuts(project, request.base)
    : resolveScope(project, searches ? { all: true } : request, languages));
  const named = new Set(
    paths.map(
      (path) => realOf(resolve(project.cwd, path)) ?? realOf(resolve(project.cwd, path.replace(/:[\d-]+$/, ''))),
    ),
  );
  const reach = await reachOf(modules, scope, (file) => named.has(join(project.root, file)));
  const asTargets = (units: Unit[]): Promise<Target[]> =>
    Promise.all(units.map((unit) => targetOf(modules, unit, specs)));
  const touched = await asTargets(reach.touched);
  const notes = [...reach.notes, ...scope.skipped.map(({ file, reason }) => `${file} was skipped: ${reason}.`)];
  if (names.length === 0) {
    const brought = reach.touched.flatMap(({ via }, at) =>
      via === undefined ? [] : `${touched[at]!.name} (uses ${via})`,
    );
    if (brought.length > 0) notes.push(`Private code in scope brought in ${few(brought)}.`);
    return {
      scope: scope.description,
      targets: touched,
      notes,
      emptyBecause: touched.length > 0 ? undefined : whyEmpty(scope),
    };
  }

  // A name may also mean an export that no entry point hands on, or one that only exists built.
  const built = searches ? entriesOnDisk(project, pathFrom(project.root, project.packageDir))[0]!.code.slice(0, 1) : [];
  const further = async (sources: Scope['sources']): Promise<Target[]> => {
    const more = await reachOf(modules, { ...scope, sources }, () => true);
    return asTargets([...more.touched, ...more.spare]);
  };
  const pools = [touched];
  const widenings = [
    () => asTargets(reach.spare),
    () => further(scope.sources),
    () => further(built.map((file) => ({ file, lines: 'all' }))),
  ];
  const targets = new Map<string, Target>();
  for (const name of names) {
    const best = (): number => Math.max(0, ...pools.flat().map((target) => fitOf(target, name)));
    while (best() === 0 && widenings.length > 0) pools.push(await widenings.shift()!());
    const fit = best();
    if (fit === 0) throw (await unexported(modules, name, scope)) ?? unknownUnit(name, pools.flat(), scope);
    const found = pools
      .map((pool) => pool.filter((target) => fitOf(target, name) === fit))
      .find(({ length }) => length > 0)!;
    for (const target of found) targets.set(`${target.local} ${target.file}`, target);
  }
  return { scope: `${few(names)} in ${scope.description}`, targets: [...targets.values()], notes };
}

function whyEmpty({ description, emptyBecause, sources, changedTests }: Scope): string {
  if (sources.length === 0 && changedTests.length > 0) {
    return `There are only tests in ${description}. Name the code that they test, or pass --all.`;
  }
  return (
    emptyBecause?.replace('nothing to mutate', 'nothing to hunt') ??
    `No public function, class or object lies in ${description}, or uses what does. Name a file to hunt all that it exports.`
  );
}

function byPlace(a: Target, b: Target): number {
  return a.file === b.file ? a.lines[0]!.first - b.lines[0]!.first : a.file < b.file ? -1 : 1;
}

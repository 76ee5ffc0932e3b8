/** Flattens a package's script, and those that it calls, into steps that each run on their own. */

import { join } from 'node:path';
import { usageError } from '../../core/errors.ts';
import type { ScriptStep } from '../../core/project.ts';
import { scriptCalls, type Call } from './calls.ts';
import { isAssignment, programOf, unwrap, variablesOf, type Launch, type Scripts } from './launchers.ts';
import { nycPreloads } from './nyc.ts';
import { purposeOf, purposeOfScript, type Purpose } from './purpose.ts';
import { parseStep, quote, splitScript, type Step, type Word } from './shell.ts';

export interface FlatStep {
  step: ScriptStep;
  purpose: Purpose;
  /** The name of the script that holds it. */
  script: string;
  /** From a `pre` or `post` script. */
  isHook: boolean;
  /** Its words as written, when only wildcards keep it from having an `argv`. */
  globs?: string;
}

/** Only Yarn's own shell has this command. */
const BERRYS_RUN = /(^|&& *)run /g;

/** What earlier steps, and the calling scripts, have left in the shell. */
interface Shell {
  dir: string;
  scripts: Scripts;
  callers: string[];
  isHook: boolean;
  /** Commands that set the shell up again, since each step gets a new one. */
  setup: string[];
  env: Record<string, string>;
  /** What calling scripts have put in front of it, such as `dotenv --`. */
  loader: Word[];
  /** The set-up does more than `env` says. */
  isOpaque: boolean;
  /** After a `cd`, this package's scripts and tsconfig no longer apply. */
  hasMoved: boolean;
}

/** With its `pre` and `post` scripts. `caller` is the step of another package that runs it, and hands it variables. */
export function expandNamed(
  name: string,
  { dir, scripts }: Pick<Shell, 'dir' | 'scripts'>,
  caller?: ScriptStep,
): FlatStep[] {
  const shell: Shell = {
    dir,
    scripts,
    callers: [],
    isHook: false,
    setup: [],
    env: caller?.env ?? {},
    loader: parseStep((caller?.loader ?? []).map(quote).join(' ')).commands[0] ?? [],
    isOpaque: false,
    hasMoved: false,
  };
  return expandCall({ name, args: '', hooks: true }, shell);
}

/** A command of the user's own, which runs as it is. */
export function verbatimStep(command: string, scripts: Scripts): ScriptStep {
  const step = parseStep(command);
  const launch = unwrap(step.commands[0] ?? [], scripts);
  // The words would not be the same run as the command, whose coverage tool can fail it.
  const isBare = launch.coverage.length + launch.loader.length === 0;
  const isPlain = step.isSingle && isLiteral(launch) && isBare && launch.words.length > 0;
  if (!isPlain) return { command, env: {} };
  return { command, argv: launch.words.map((word) => word.text), env: variablesOf(launch.assignments) };
}

function expandCall({ name, args, hooks }: Call, shell: Shell): FlatStep[] {
  const hook = (prefix: string): FlatStep[] =>
    hooks ? expandScript(prefix + name, '', { ...shell, isHook: true }) : [];
  return [...hook('pre'), ...expandScript(name, args, shell), ...hook('post')];
}

function expandScript(name: string, args: string, outer: Shell): FlatStep[] {
  const script = outer.scripts.get(name);
  if (script === undefined) return [];
  const callers = [...outer.callers, name];
  if (outer.callers.includes(name)) {
    throw usageError(
      `The scripts in ${join(outer.dir, 'package.json')} call each other without end: ${callers.join(' → ')}.`,
      'Break the cycle, or name the command that runs the tests with --test-command.',
    );
  }
  let shell = { ...outer, callers };
  const steps = splitScript(`${script.replace(BERRYS_RUN, '$1yarn run ')} ${args}`);
  const named = purposeOfScript(name);
  return steps.flatMap((step, n) => {
    const changed = afterSetup(step, shell);
    if (changed) shell = changed;
    // A suite's script may prepare first, but ends in its tests.
    return changed ? [] : expandStep(step, shell, named === 'test' && n < steps.length - 1 ? 'other' : named);
  });
}

/** The shell after a step that only changes the shell, such as `cd` or `export`. Else `undefined`. */
function afterSetup(step: Step, shell: Shell): Shell | undefined {
  const words = step.commands[0] ?? [];
  const program = words[0]?.text ?? '';
  if (step.isSingle && program === 'export' && words.slice(1).every(isAssignment))
    return exporting(words.slice(1), shell);
  if (step.isSingle && /^set (?:-[eux]+|-[eux]*o pipefail)$/.test(step.text)) return shell;
  const isSetup =
    /^(?:cd|pushd|popd|\.|source|export|unset|set|ulimit|umask)$/.test(program) || words.every(isAssignment);
  if (!isSetup || step.commands.slice(1).some((rest) => purposeOf(rest, undefined) !== 'filler')) return undefined;
  const hasMoved = shell.hasMoved || /^(?:cd|pushd)$/.test(program);
  return { ...shell, setup: [...shell.setup, step.text], isOpaque: true, hasMoved };
}

function exporting(assignments: Word[], shell: Shell): Shell {
  if (assignments.length === 0) return shell;
  return {
    ...shell,
    setup: [...shell.setup, `export ${assignments.map((word) => word.raw).join(' ')}`],
    env: { ...shell.env, ...variablesOf(assignments) },
    isOpaque: shell.isOpaque || assignments.some((word) => word.expands),
  };
}

function inPlaceOfNyc(shell: Shell): Shell {
  const preloads = shell.hasMoved ? [] : nycPreloads(shell.dir);
  if (preloads.length === 0) return shell;
  const options = [shell.env.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? '', ...preloads].join(' ').trim();
  return { ...shell, env: { ...shell.env, NODE_OPTIONS: options } };
}

function expandStep(step: Step, outer: Shell, fallback: Purpose): FlatStep[] {
  const launches = step.commands.map((words) => unwrap(words, outer.scripts));
  const shell = launches.some(({ coverage }) => programOf(coverage) === 'nyc') ? inPlaceOfNyc(outer) : outer;
  const single = step.isSingle ? launches[0] : undefined;
  const calls = single && !shell.hasMoved ? scriptCalls(single.words, shell.scripts) : undefined;
  const loader = [...shell.loader, ...loaderOf(single, shell)];
  if (single && calls) {
    const isOpaque = shell.isOpaque || loader.some((word) => word.expands || word.globs);
    return calls.flatMap((call) => expandCall(call, exporting(single.assignments, { ...shell, loader, isOpaque })));
  }

  const lenient = withoutCoverage(step.text, launches);
  const loaded = [...shell.loader.map((word) => word.raw), single ? `env ${lenient}` : `sh -c ${quote(lenient)}`];
  const own = shell.loader.length > 0 ? loaded.join(' ') : lenient;
  const command = [...shell.setup, shell.setup.length > 0 && !single ? `(${own})` : own].join(' && ');
  const env = { ...shell.env, ...variablesOf(single?.assignments ?? []) };
  const argv = single && isLiteral(single) && !shell.isOpaque ? single.words.map((word) => word.text) : undefined;
  const onlyGlobs =
    single &&
    !argv &&
    !shell.isOpaque &&
    ![...single.assignments, ...single.loader, ...single.words].some((word) => word.expands);
  const purpose = combine(launches.flatMap(({ words }) => purposesWithin(words, shell)));
  return [
    {
      step: {
        command,
        env,
        ...(argv && { argv }),
        ...((argv ?? onlyGlobs) && loader.length > 0 && { loader: loader.map((word) => word.text) }),
      },
      purpose: purpose === 'other' || (purpose !== 'test' && fallback === 'check') ? fallback : purpose,
      script: shell.callers.at(-1)!,
      isHook: shell.isHook,
      globs: onlyGlobs ? single.words.map((word) => word.raw).join(' ') : undefined,
    },
  ];
}

/** After a caller's loader, a step's own assignments have the last word. */
function loaderOf(launch: Launch | undefined, shell: Shell): Word[] {
  if (!launch || launch.loader.length > 0 || shell.loader.length === 0) return launch?.loader ?? [];
  return launch.assignments.flatMap((word) => [{ ...word, raw: 'env', text: 'env' }, word]);
}

/** Also looks into a script that cannot be taken apart from its command: `doppler run -- npm run unit`. */
function purposesWithin(words: Word[], shell: Shell): Purpose[] {
  const own = purposeOf(words, shell.hasMoved ? undefined : shell.dir);
  if (own !== 'other' || shell.hasMoved) return [own];
  for (let at = 0; at < words.length; at++) {
    const calls = scriptCalls(words.slice(at), shell.scripts);
    if (calls) return calls.flatMap((call) => expandCall(call, shell)).map(({ purpose }) => purpose);
  }
  return [own];
}

function combine(purposes: Purpose[]): Purpose {
  return (['test', 'other', 'chore', 'check'] as const).find((purpose) => purposes.includes(purpose)) ?? 'filler';
}

function isLiteral({ assignments, loader, words }: Launch): boolean {
  return ![...assignments, ...loader].some((word) => word.expands) && !words.some((word) => word.expands || word.globs);
}

export function withoutCoverage(text: string, launches: Launch[]): string {
  // From the end, so that the offsets stay true.
  return launches.reduceRight((rest, { coverage, words }) => {
    const cut = (whole: string, { start, raw }: Word): string =>
      whole.slice(0, start) + whole.slice(start + raw.length).trimStart();
    if (programOf(words) !== 'nyc' || purposeOf(words, undefined) === 'check') return coverage.reduceRight(cut, rest);
    // nyc stays when it preloads modules, so its thresholds are switched off instead.
    const end = words[0]!.start + words[0]!.raw.length;
    const switches = words.filter((word) => word.text.startsWith('--check-coverage'));
    const lenient = switches.reduceRight(cut, rest);
    return `${lenient.slice(0, end)} --check-coverage=false${lenient.slice(end)}`;
  }, text);
}

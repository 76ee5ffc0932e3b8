/** Keeps account of what the strict policy withholds from one copy, so that no failure for want of it counts. */

import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Overlay } from '../../core/run.ts';
import type { Journal } from '../../core/runner.ts';
import { inheritedVariables } from '../environment.ts';
import { wantsInCommand, wantsInOutput } from './complaints.ts';
import type { StrictPolicy } from './policy.ts';
import {
  blockedNetwork,
  blockedRead,
  blockedWrite,
  entryOf,
  needing,
  type Surroundings,
  type Want,
  weightOfWrite,
} from './wants.ts';
import { variablesIn } from './withheld.ts';

/** Libraries read many variables that change nothing, and these are the ones that say where a service is. */
const OF_A_SERVICE =
  /^(?!npm_|.*proxy$)(?:PG|.*(?:URL|URI|DSN|KEY|TOKEN|SECRET|PASS|HOST$|PORT$|DATABASE|REGION|CREDENTIALS))/i;
const NETWORK = new Set(['tcp', 'udp', 'socket', 'lookup']);

/** By its words, each thing that unmutated tests passed without, with the overlays under which they did. */
export type Spared = Map<string, Set<Overlay>>;

type Setting = Omit<Surroundings, 'grants' | 'leftOut'>;

interface Circumstances {
  overlay: Overlay;
  isMutated: boolean;
}

export class Hindrances {
  readonly #policy: StrictPolicy;
  readonly #setting: Setting;
  readonly #spared: Spared;
  #removed = new Set<string>();
  #inFiles = new Map<string, string[]>();
  /** The files that were left out, and that something has tried to load. */
  readonly #sought = new Set<string>();
  #listed = '';

  constructor(policy: StrictPolicy, setting: Setting) {
    this.#policy = policy;
    this.#setting = setting;
    this.#spared = policy.spared;
  }

  #around(): Surroundings {
    return { ...this.#setting, grants: this.#policy.grants, leftOut: this.#policy.leftOut };
  }

  /** Writes the guards' list of what to watch for, before a launch with `env`. `blanks` are files that it gets empty. */
  brief(list: string, env: NodeJS.ProcessEnv, blanks: string[]): void {
    const { leftOut, original, root } = this.#around();
    for (const file of blanks) this.#sought.add(file);
    this.#removed = new Set(Object.keys(inheritedVariables()).filter((name) => !(name in env)));
    this.#inFiles = variablesIn(leftOut, original);
    const listed = [...leftOut.map((file) => join(root, file)), ...this.#removed, ...this.#inFiles.keys()].join('\0');
    if (listed !== this.#listed) writeFileSync(list, (this.#listed = listed));
  }

  /** `noted` are the guards' own words, and `refused` the paths that they kept it from writing. */
  judge(noted: string[], refused: string[], run: Circumstances): Pick<Journal, 'blocked' | 'withheld'> {
    const around = this.#around();
    const wants = noted.flatMap(wantsIn);
    for (const { kind, what } of wants) if (kind === 'read') this.#sought.add(relative(around.root, what));
    const harmful = wants.filter(({ kind, what }) => kind === 'write' && weightOfWrite(what, around) === 'certain');
    const writes = new Set([...refused, ...harmful.map(({ what }) => what)]);
    const withheld = (failure: string | undefined): string[] => {
      const told = failure === undefined ? [] : [...wantsInOutput(failure), ...this.#variablesNamedIn(failure)];
      const all = [...told, ...wants.filter(({ kind, what }) => kind !== 'write' || !writes.has(what))];
      const found = new Map<string, Want>();
      for (const want of withoutNeedlessLookups(all)) {
        const words = this.#word(want, around);
        if (words !== undefined) found.set(words, want);
      }
      if (failure !== undefined)
        return [...found].filter(([words, want]) => !this.#isSpared(words, want, run)).map(([words]) => words);
      if (run.isMutated) return [];
      for (const words of found.keys())
        this.#spared.set(words, (this.#spared.get(words) ?? new Set()).add(run.overlay));
      return [];
    };
    return { blocked: [...writes].map((path) => blockedWrite(path, around)), withheld };
  }

  /** What the same tests did without and passed is not why a mutant fails them. Files and variables are read as code loads. */
  #isSpared(words: string, { kind }: Want, { overlay, isMutated }: Circumstances): boolean {
    const isOfSameTests = (green: Overlay): boolean => {
      const laid = [...green].filter(([, text]) => text !== '');
      return laid.length === 0 ? overlay.size <= 1 : laid.every(([file, text]) => overlay.get(file) === text);
    };
    return (
      isMutated && [...(this.#spared.get(words) ?? [])].some((green) => !NETWORK.has(kind) || isOfSameTests(green))
    );
  }

  #word(want: Want, around: Surroundings): string | undefined {
    const { kind, what } = want;
    if (kind === 'write') return weightOfWrite(what, around) === 'none' ? undefined : blockedWrite(what, around);
    if (kind === 'variable') return this.#blockedVariable(want, around);
    return kind === 'read' ? blockedRead(want, around) : blockedNetwork(want, around);
  }

  #blockedVariable({ what, caller }: Want, around: Surroundings): string | undefined {
    if (caller === 'tool') return undefined;
    const file = this.#inFiles.get(what)?.find((source) => this.#sought.has(source));
    if (this.#removed.has(what) && (caller === 'project' || OF_A_SERVICE.test(what)))
      return needing(`a read of the variable ${what}`, `$${what}`);
    return file && needing(`a read of the variable ${what} from ${file}`, entryOf(join(around.original, file), around));
  }

  /** Some libraries copy the environment, and then name what is missing from it, even in lower case. */
  #variablesNamedIn(failure: string): Want[] {
    const isComplaint = (line = ''): boolean => /\b(?:required|missing|not set|not found|unbound)\b/i.test(line);
    const complaints = failure.split('\n').filter((line, at, all) => isComplaint(line) || isComplaint(all[at + 1]));
    const words = new Set(complaints.join(' ').toUpperCase().match(/\w+/g));
    const named = [...this.#removed, ...this.#inFiles.keys()].filter((name) => /._./.test(name) && words.has(name));
    return named.map((what) => ({ kind: 'variable', what, caller: 'library' }));
  }
}

function wantsIn(noted: string): Want[] {
  const [, kind, caller, what = ''] = /^(\w+) (\w+) (.*)$/s.exec(noted) ?? [];
  if (kind === 'said') return wantsInOutput(what);
  return kind === 'ran' ? wantsInCommand(what) : [{ kind, caller, what } as Want];
}

/** A connection names the port too. */
function withoutNeedlessLookups(wants: Want[]): Want[] {
  const hosts = new Set(wants.filter(({ kind }) => kind === 'tcp').map(({ what }) => what.replace(/:\d+$/, '')));
  return wants.filter(({ kind, what }) => kind !== 'lookup' || !hosts.has(what));
}

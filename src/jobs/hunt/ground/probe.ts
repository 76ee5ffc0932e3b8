/** Tries a place with made-up tests: no reading of a script or a config is as sure. */

import { posix } from 'node:path';
import { cannotJudge, type UserError } from '../../../core/errors.ts';
import { thoseRun } from '../../../harden/homes.ts';
import type { Evidence, Subject } from '../../../trial/evidence.ts';
import { PASSED_OVER, type Seat, type Sitting } from '../../sitting.ts';
import type { Sampler } from './sample.ts';

export interface Spot {
  file: string;
  isNew: boolean;
  sampler: Sampler;
  /** The file under test, and the statement that imports it, if that is known. */
  source: string;
  importing: string;
}

export interface Fault {
  /** No other file would mend that of the `source`. That of the `place` says the least. */
  of: 'place' | 'runner' | 'source';
  error: UserError;
}

const NAME = 'test_canary_sings';
const ELSEWHERE = 'is loaded from outside the project';
const STRICT =
  "A model's tests run without the network, secret files and most variables: name what they need under `sandbox.allow` in testbite.config.json.";

/** One for each spot, in the same order. */
export async function probe(sitting: Sitting, seat: Seat, spots: Spot[]): Promise<(Fault | undefined)[]> {
  const { suites } = seat.surveyed;
  const shown = await sitting.rerun(seat, spots.flatMap(testsAt));
  const faults = spots.map((spot, at) => faultAt(spot, shown.slice(3 * at), suites.command));
  if (sitting.setting.unprovable?.has(suites)) return faults;
  // A runner that is handed a file runs it, whatever the plain command would. That matters to a test that is delivered.
  const fresh = spots.filter(({ isNew }, at) => isNew && !faults[at]);
  const cages = fresh.map(({ file, sampler }) => ({ file, canary: (name: string) => sampler.textOf(name, true) }));
  const run = await thoseRun(cages, await sitting.groundsOf(seat));
  return spots.map((spot, at) =>
    fresh.includes(spot) && !run.has(spot.file) ? notRun(spot, suites.command) : faults[at],
  );
}

/** One that passes, one that fails, and one that loads the unit. */
function testsAt({ file, sampler, source, importing }: Spot): Subject[] {
  // A compiler drops an import whose names are not used.
  const modules = [...importing.matchAll(/\b(from |require\()(['"].+?['"])/g)];
  const bare = modules.map(([, how, name]) => (how === 'from ' ? `import ${name};` : `require(${name});`));
  const load = file.endsWith('.py') ? `${importing}\n${originCheck(file, source)}` : bare.join('\n');
  const loading = `${sampler.textOf(NAME)}\n${load}\n`;
  return [sampler.textOf(NAME), sampler.textOf(NAME, true), loading].map((text) => ({ name: NAME, file, text }));
}

/** Python that fails if the source's module has come from an installed copy or another checkout, and not from the project. */
function originCheck(test: string, source: string): string {
  const path = JSON.stringify(posix.relative(posix.dirname(test), source));
  return `
def _check_origin():
    import os, sys
    own = os.path.realpath(os.path.join(os.path.dirname(__file__), ${path}))
    root = os.path.realpath(os.path.join(os.path.dirname(__file__), ${JSON.stringify(posix.relative(posix.dirname(test), '.'))}))
    files = {name: vars(module).get("__file__") for name, module in list(sys.modules.items()) if type(module) is type(os)}
    files = {name: os.path.realpath(file) for name, file in files.items() if file}
    if own in files.values():
        return
    for name, file in files.items():
        is_twin = own.endswith(tuple("/" + name.replace(".", "/") + end for end in (".py", "/__init__.py")))
        if is_twin and name.partition(".")[0] not in sys.stdlib_module_names:
            if "/site-packages/" in file or not file.startswith(root + "/"):
                raise ImportError(f"{name} ${ELSEWHERE}")
_check_origin()`;
}

function faultAt(spot: Spot, [passing, failing, loading]: Evidence[], command: string): Fault | undefined {
  if (passing === PASSED_OVER || failing!.kind === 'passed') return notRun(spot, command);
  if (passing!.kind !== 'passed') {
    const cause = `No new test can run: \`${command}\` fails one in ${spot.file} that only adds two numbers.`;
    const remedy = `Mend that command, or choose another with --runner or --test-command. ${STRICT}`;
    return { of: 'runner', error: cannotJudge(`${cause}\n  ${passing!.message}`, remedy) };
  }
  if (loading!.kind === 'passed') return undefined;
  if (loading!.message.includes(ELSEWHERE)) {
    const cause = `New tests would not run ${spot.source}: Python imports an installed copy of it, or that of another checkout.`;
    const remedy = 'Install this checkout with `pip install -e .`, or choose its own environment with --python.';
    return { of: 'source', error: cannotJudge(cause, remedy) };
  }
  const cause = `No new test can import ${spot.source}.\n  ${loading!.message}`;
  return { of: 'source', error: cannotJudge(cause, `Install what it needs, or let the runner compile it. ${STRICT}`) };
}

function notRun({ file }: Spot, command: string): Fault {
  const remedy = 'Add one test file that it runs, for new ones to follow, or give --test-command "…".';
  return { of: 'place', error: cannotJudge(`\`${command}\` would not run a new test in ${file}.`, remedy) };
}

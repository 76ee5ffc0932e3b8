/** Shows a test another day, or unlikely draws. Plain repeats would miss that it needs these. */

import { posix } from 'node:path';
import { owns as isPython } from '../languages/python/files.ts';
import type { TestFile } from './blame.ts';

/** So that the year, the month, the weekday and the hour all differ. */
const SHIFT_SECONDS = (400 * 24 + 13) * 3600;
/** Draws stay distinct, for a test that only wants a name of its own. */
const SPREAD = 1e-4;

/** Comments and directives have to stay first. */
const JAVASCRIPT_START = /^(?:\s|#!.*|\/\/.*|\/\*[^]*?\*\/|['"]use \w+['"];?)*/;
/** The empty matches are the starts of imports. A docstring may have a line that looks like one. */
const PYTHON_START = /"""[^]*?"""|'''[^]*?'''|#.*|^(?=import |from (?!__future__))/gm;

const JAVASCRIPT_CLOCK = `{
  const real = Date, now = () => real.now() + ${SHIFT_SECONDS * 1000};
  const shifted = function Date(...args) {
    if (!new.target) return new real(now()).toString();
    return Reflect.construct(real, args.length > 0 ? args : [now()], new.target);
  };
  globalThis.Date = Object.assign(shifted, { prototype: real.prototype, now, parse: real.parse, UTC: real.UTC });
}`;

/** The methods are replaced inside the types, so that every module sees them, and values keep their classes. */
const PYTHON_CLOCK = `import datetime, gc, sys, time
real, real_ns = time.time, time.time_ns
time.time = lambda: real() + ${SHIFT_SECONDS}
time.time_ns = lambda: real_ns() + ${SHIFT_SECONDS} * 10**9
for module in list(sys.modules.values()):
    names = getattr(module, "__dict__", {})
    if names.get("time") is real and "-packages" not in str(names.get("__file__")):
        names["time"] = time.time
of_date, of_time = (gc.get_referents(vars(kind))[0] for kind in (datetime.date, datetime.datetime))
sys.replaced_clock = (dict(of_date), dict(of_time))
of_date["today"] = classmethod(lambda kind: kind.fromtimestamp(time.time()))
of_time["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(time.time(), tz))
of_time["utcnow"] = classmethod(lambda kind: kind.now(datetime.timezone.utc).replace(tzinfo=None))
(getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()`;

/** Only the test's own draws are bent: the code may well need distinct ones. */
const javaScriptDraws = (least: number, name: string): string => `{
  const real = Math.random;
  Math.random = () => (new Error().stack.split('\\n')[2].includes(${JSON.stringify(name)}) ? ${least} + real() * ${SPREAD} : real());
}`;

const pythonDraws = (least: number, name: string): string => `import random, sys
class Bent(random.Random):
    def random(self): return ${least} + super().random() * ${SPREAD}
    def _randbelow(self, n): return int(self.random() * n)
def bend(real, bent):
    return lambda *args, **named: (bent if sys._getframe(1).f_code.co_filename.endswith(${JSON.stringify(name)}) else real)(*args, **named)
for name in ("random", "uniform", "randint", "randrange", "choice"):
    setattr(random, name, bend(getattr(random, name), getattr(Bent(), name)))`;

/** The text for the nth further run of a test, from 0. */
export function unsettled({ file, text }: TestFile, nth: number | undefined): string {
  if (nth === undefined) return text;
  const name = posix.basename(file);
  const [clock, draws] = isPython(file) ? [PYTHON_CLOCK, pythonDraws] : [JAVASCRIPT_CLOCK, javaScriptDraws];
  const isSeeded = /\brandom\.seed\b|\bfrom random import .*\bseed\b/.test(text);
  const code = [clock, ...(isSeeded ? [] : [draws(0, name), draws(1 - SPREAD, name)])][nth];
  return code === undefined ? text : withPrelude({ file, text }, code);
}

/** As a string, it is safe from type checks. Each line keeps its number. */
export function withPrelude({ file, text }: TestFile, code: string): string {
  const quoted = JSON.stringify(code);
  if (!isPython(file)) return text.replace(JAVASCRIPT_START, (start) => `${start};globalThis.eval(${quoted});`);
  const at = [...text.matchAll(PYTHON_START)].find(([found]) => found === '')?.index;
  // With no import at its top, a module needs it only by the time that its tests run.
  return at === undefined
    ? `${text}\nexec(${quoted}, {})\n`
    : `${text.slice(0, at)}exec(${quoted}, {}); ${text.slice(at)}`;
}

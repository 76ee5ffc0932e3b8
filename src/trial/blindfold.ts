/** Hides the text of the source from a test, though not from the code or the runner. It can still run that source. */

import { posix } from 'node:path';
import { owns as isPython } from '../languages/python/files.ts';
import type { TestFile } from './blame.ts';
import { withPrelude } from './unsettling.ts';

const HIDDEN = 'is hidden from this test';
const HIDDEN_FILE = new RegExp(`The text of \\[(.+?)\\] ${HIDDEN}`);

/** For both languages. A command may name a source file only in a step that runs it. */
const COMMANDS = {
  separator: String.raw`\||&&|\$\(`,
  word: String.raw`"[^"]*"|'[^']*'|[^\s"'<>()]+`,
  inner: String.raw`[\s"'\x60<>(),;=]+`,
  runs: String.raw`^\s*["']?(?:\w+=\S*\s+)*(?:\S*/)?(?:node(?:js)?|tsx|ts-node|vite-node|bun|deno|npx|npm|pnpm|yarn|py(?:thon|py)[\d.]*|uv|coverage|env|timeout)\b`,
  reads: String.raw`readFile|createReadStream|openSync|\bopen\(|read_(?:text|bytes)|getsource|--check\b`,
  searches: String.raw`^\s*(?:\S*/)?(?:[ef]?grep|rg|git grep|find|tar|diff|cp)\s`,
};

const javaScriptFunctions = (name: string): string => `{
  const real = Function.prototype.toString;
  Function.prototype.toString = function toString() {
    const caller = new Error().stack.split('\\n').slice(2).find((frame) => /:\\d+/.test(frame)) ?? '';
    if (caller.includes(${JSON.stringify(name)})) throw new Error('The text of a function is hidden.');
    return real.call(this);
  };
}`;

/** A built-in module may outlive the run in a warm process, so each run's stand-ins replace those of the last. */
const javaScriptFiles = (terms: string): string => String.raw`{
  const { test, sources, commands } = ${terms};
  const [fs, path, url, children, module] = ['fs', 'path', 'url', 'child_process', 'module'].map((name) => process.getBuiltinModule(name));
  const { native } = fs.realpathSync;
  const real = (file) => { try { return native(file); } catch { return file; } };
  let root = process.cwd();
  while (root !== path.dirname(root) && !fs.existsSync(path.join(root, test))) root = path.dirname(root);
  const hidden = sources.map((source) => real(path.join(root, source)));
  const refuse = (at) => {
    if (at >= 0 && isTests()) throw new Error('The text of [' + sources[at] + '] ${HIDDEN}.');
  };
  const isTests = () => {
    const frames = new Error().stack.split('\n').slice(1);
    const caller = frames.find((frame) => /:\d+/.test(frame) && !/\beval at |[( ]node:|<anonymous>:\d|\/runtime\/(?:guard|warm|probe)\/|\/node_modules\/(?:execa|cross-spawn|fs-extra|graceful-fs)\//.test(frame));
    return caller?.includes(path.basename(test));
  };
  const reading = ([file]) => {
    const name = file?.protocol === 'file:' ? url.fileURLToPath(file.href) : file;
    if (typeof name === 'string') refuse(hidden.indexOf(real(path.resolve(name))));
  };
  const starting = (args) => {
    const cwd = String(args.find((one) => one?.cwd)?.cwd ?? '.');
    const given = [args[0], ...(Array.isArray(args[1]) ? args[1] : [])].map(String);
    const isScript = given.length === 1 || (/sh$/.test(given[0]) && given[1] === '-c');
    for (const step of isScript ? given.at(-1).split(RegExp(commands.separator)) : [given.join(' ')]) {
      const words = [...(isScript ? step.match(RegExp(commands.word, 'g')) ?? [] : given).map((word) => word.replace(/^["']|["']$/g, '')), ...step.split(RegExp(commands.inner))];
      const places = words.filter(Boolean).map((word) => real(path.resolve(cwd, word)));
      const isRun = RegExp(commands.runs).test(step) || words[0] === process.execPath || hidden.includes(places[0]);
      if (isRun && !RegExp(commands.reads).test(step)) continue;
      const holds = (place, file) => place.includes('*')
        ? file.startsWith(place.split('*')[0]) && file.endsWith(place.split('*').at(-1))
        : file === place || (RegExp(commands.searches).test(step) && file.startsWith(place + '/'));
      refuse(hidden.findIndex((file) => places.some((place) => holds(place, file))));
    }
  };
  const [key, promised] = [Symbol.for('blindfold'), Symbol.for('nodejs.util.promisify.custom')];
  globalThis[key] = true;
  const guard = (owner, names, notice) => {
    for (const name of names.flatMap((one) => [one, one + 'Sync']).filter((one) => owner[one])) {
      const call = owner[name][key] ?? owner[name];
      const noticing = (target) => function (...args) {
        if (globalThis[key]) notice(args);
        return Reflect.apply(target, this, args);
      };
      owner[name] = Object.assign(noticing(call), { [key]: call });
      if (call[promised]) owner[name][promised] = noticing(call[promised]);
    }
  };
  for (const owner of [fs, fs.promises]) guard(owner, ['readFile', 'open', 'copyFile', 'createReadStream', 'openAsBlob'], reading);
  guard(children, ['exec', 'execFile', 'spawn'], starting);
  module.syncBuiltinESMExports();
}`;

const pythonFunctions = (name: string): string => `import inspect, sys
def refuse(through):
    frame = sys._getframe(2)
    while frame and frame.f_globals.get("__name__") == through:
        frame = frame.f_back
    if frame and str(frame.f_globals.get("__file__")).endswith(${JSON.stringify(name)}):
        raise SystemExit("The text and the bytecode of a function are hidden.")
def findsource(*args, real=inspect.findsource, **named):
    refuse("inspect")
    return real(*args, **named)
inspect.findsource = findsource
sys.addaudithook(lambda event, args: event == "object.__getattr__" and args[1] == "__code__" and refuse("dis"))`;

/** An import, a traceback and a warning read source too, so only the modules that read for their caller are passed. */
const pythonFiles = (terms: string): string => String.raw`
import fnmatch, json, os, re
terms = json.loads(${JSON.stringify(terms)})
test, commands = terms["test"], terms["commands"]
root = os.getcwd()
while root != os.path.dirname(root) and not os.path.exists(os.path.join(root, test)):
    root = os.path.dirname(root)
hidden = {os.path.realpath(os.path.join(root, source)): source for source in terms["sources"]}
def is_tests(frame):
    while frame and not str(frame.f_globals.get("__file__")).endswith(os.path.basename(test)):
        module = str(frame.f_globals.get("__name__"))
        reads = re.match(r"(?:pathlib|pkgutil|importlib.resources|shutil|codecs|tokenize|filecmp|fileinput|os|subprocess|asyncio|_testbite)\b", module)
        if not reads and frame.f_code.co_name not in ("get_data", "get_source"):
            return False
        frame = frame.f_back
    return frame is not None
def named_by(given, cwd):
    is_script = len(given) == 1 or (given[0].endswith("sh") and given[1] == "-c")
    for step in re.split(commands["separator"], given[-1]) if is_script else [" ".join(given)]:
        words = [word.strip("\"'") for word in (re.findall(commands["word"], step) if is_script else given)] + re.split(commands["inner"], step)
        places = [os.path.realpath(os.path.join(cwd, word)) for word in words if word]
        is_run = re.search(commands["runs"], step) or words[0] == sys.executable or any(place in hidden for place in places[:1])
        if not is_run or re.search(commands["reads"], step):
            patterns = places + [place + "/*" for place in places if re.search(commands["searches"], step)]
            yield from (file for file in hidden for one in patterns if file == one or fnmatch.fnmatchcase(file, one))
def audit(event, args):
    if event not in ("open", "subprocess.Popen", "os.system") or isinstance(args[0], int) or not is_tests(sys._getframe(1)):
        return
    if event == "open":
        files = [os.path.realpath(os.fsdecode(args[0]))]
    else:
        given, cwd = args[1:3] if event == "subprocess.Popen" else (args, None)
        files = named_by([os.fsdecode(word) for word in given], os.fsdecode(cwd or "."))
    for file in files:
        if file in hidden:
            raise SystemExit("The text of [" + hidden[file] + "] ${HIDDEN}.")
sys.addaudithook(audit)`;

/** To replace a built-in module's functions costs a warm process its warmth, so only a test that loads one pays. */
const REACHES_FILES = /['"](?:node:)?(?:fs(?:\/promises|-extra)?|child_process|execa|cross-spawn)['"]/;

export function blinded(test: TestFile, sources: string[]): string {
  const name = posix.basename(test.file);
  const terms = JSON.stringify({ test: test.file, sources, commands: COMMANDS });
  if (isPython(test.file)) return withPrelude(test, pythonFunctions(name) + pythonFiles(terms));
  return withPrelude(test, javaScriptFunctions(name) + (REACHES_FILES.test(test.text) ? javaScriptFiles(terms) : ''));
}

/** The source file that a blinded test has asked for, by the message of its failure. */
export function hiddenFileIn(message: string): string | undefined {
  return HIDDEN_FILE.exec(message)?.[1];
}

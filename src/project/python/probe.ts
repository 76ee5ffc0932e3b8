/** Asks an interpreter about itself, in one short process that imports none of the project and writes nothing. */

import { usageError } from '../../core/errors.ts';
import type { Interpreter } from '../../core/python.ts';
import { runTool } from '../../process/tool.ts';

const REMEDY = 'Name the interpreter that runs your tests with --python, or activate its environment.';

// The version comes first, in syntax that any Python reads.
const PROBE = `
import sys
sys.path[:] = [entry for entry in sys.path if entry]
sys.stdout.write("\\ntestbite-version %d.%d.%d\\n" % sys.version_info[:3])
import importlib.util, json, os, site
sites = site.getsitepackages() + [site.getusersitepackages()]
home = getattr(sys, "_home", None) or os.path.dirname(os.path.realpath(sys.executable))
prefixes = [sys.prefix] + [entry.rpartition("/lib")[0] for entry in sys.path if entry in sites]
print("testbite-facts " + json.dumps({
    "path": sys.executable,
    "prefix": sys.prefix,
    "isVirtual": sys.prefix != sys.base_prefix,
    "home": home,
    "library": os.path.basename(os.path.dirname(os.__file__)),
    "sites": [entry for entry in dict.fromkeys(sys.path) if entry in sites and os.path.isdir(entry)],
    "bins": [os.path.join(prefix, "bin") for prefix in dict.fromkeys(prefixes)],
    "has": [name for name in ("pytest", "pytest_django", "django") if importlib.util.find_spec(name)],
}))
`;

export async function probe(path: string, cwd: string): Promise<Interpreter> {
  const { code, stdout, stderr } = await runTool(path, ['-B', '-c', PROBE], { cwd });
  const version = /^testbite-version (.+)$/m.exec(stdout)?.[1];
  const [major = 3, minor = 10] = version?.split('.').map(Number) ?? [];
  if (major < 3 || (major === 3 && minor < 10)) {
    throw usageError(`${path} is Python ${version}, and testbite needs 3.10 or later.`, REMEDY);
  }
  const facts = /^testbite-facts (.+)$/m.exec(stdout)?.[1];
  if (version && facts) return { ...(JSON.parse(facts) as Omit<Interpreter, 'version'>), version };
  const said = stderr.trim().split('\n').slice(-3).join('\n') || `It ended with exit code ${code}.`;
  throw usageError(`${path} does not run as Python. ${said}`, `If its environment is broken, make it again. ${REMEDY}`);
}

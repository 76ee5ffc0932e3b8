/** Tells whose code made the call that the guard is looking at. */

import { dirname } from 'node:path';

/** `project` is its own code or tests, `library` a package that those called, and `tool` anything else. */
export type Caller = 'project' | 'library' | 'tool';

const RUNTIME = dirname(__dirname);
/** They look for files of their own, and at a variable only to put it back or to see whether they may set it. */
const TOOL = /\/node_modules\/(?:@?vitest|vite|sinon|jest-[\w-]+|dotenv[\w-]*|@dotenvx|@next\/env)\//;
const FRAMES = 40;
const RealError = Error;

/** `work` is the folder of the project's files. */
export function callerIn(work: string): Caller {
  const all = callingFiles().filter((file) => file.startsWith('/') && !file.startsWith(__dirname));
  // A stream opens its file later, when its maker is no longer on the stack.
  if (all.length === 0) return 'library';
  // Jest puts a proxy of its own in front of the variables.
  const files = all.filter((file) => !file.startsWith(RUNTIME) && !file.includes('/node_modules/jest-util/'));
  const own = files.findIndex((file) => file.startsWith(work) && !file.includes('/node_modules/'));
  if (own === 0) return 'project';
  return own === -1 || TOOL.test(files[0]!) ? 'tool' : 'library';
}

function callingFiles(): string[] {
  const { stackTraceLimit } = RealError;
  const prepare: unknown = Reflect.get(RealError, 'prepareStackTrace');
  try {
    RealError.stackTraceLimit = FRAMES;
    RealError.prepareStackTrace = (_error, sites) => sites;
    const sites = new RealError().stack as unknown as NodeJS.CallSite[];
    const names = sites.map((site) => site.getFileName() ?? '');
    return names.map((name) => (name.startsWith('file://') ? decodeURIComponent(name.slice('file://'.length)) : name));
  } catch {
    return []; // Tests have frozen `Error`, or a stack is being prepared already.
  } finally {
    Reflect.set(RealError, 'stackTraceLimit', stackTraceLimit);
    Reflect.set(RealError, 'prepareStackTrace', prepare);
  }
}

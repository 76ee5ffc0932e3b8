/** Tells who called a watched built-in, since the test runner's own calls say nothing about the tests. */

const OWN_CODE = new URL('..', import.meta.url);
const RealError = Error;

/** The file of the nearest caller outside this runtime. */
export function callerFile(): string {
  // oxlint-disable-next-line typescript/unbound-method
  const { prepareStackTrace, stackTraceLimit } = RealError;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  try {
    RealError.prepareStackTrace = (_error, frames) => frames;
    RealError.stackTraceLimit = 12;
    RealError.captureStackTrace(holder, callerFile);
    for (const frame of holder.stack ?? []) {
      const file = frame.getFileName() ?? '';
      const isOwn = file.startsWith(OWN_CODE.href) || file.startsWith(decodeURIComponent(OWN_CODE.pathname));
      if (!isOwn && file !== 'node:fs') return file;
    }
    return '';
  } finally {
    Object.assign(RealError, { prepareStackTrace, stackTraceLimit });
  }
}

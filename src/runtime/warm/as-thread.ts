/** Gives this process the limits of a worker thread, for tests that the runner would start in one. */

export function actAsThread(timeZone: string | undefined): void {
  // A thread's environment is a copy that the system never sees, so setting `TZ` there changes no date.
  const copy = { ...process.env, ...(timeZone !== undefined && { TZ: timeZone }) };
  // The guard hears through the prototype of a variable that the strict policy withholds.
  Object.setPrototypeOf(copy, Object.getPrototypeOf(process.env) as object);
  process.env = new Proxy(copy, { set: (variables, name, value) => Reflect.set(variables, name, String(value)) });
  process.chdir = () => {
    const error = new TypeError('process.chdir() is not supported in workers');
    throw Object.assign(error, { code: 'ERR_WORKER_UNSUPPORTED_OPERATION' });
  };
}

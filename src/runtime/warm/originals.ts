/** Built-ins as they were at start-up. Tests replace them with fakes, and the trackers here with watchers. */

export const {
  setTimeout: realSetTimeout,
  clearTimeout: realClearTimeout,
  setImmediate: realSetImmediate,
} = globalThis;

export const now: () => number = performance.now.bind(performance);

export const changeFolder: (folder: string) => void = process.chdir.bind(process);

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => realSetImmediate(resolve));
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => realSetTimeout(resolve, ms));
}

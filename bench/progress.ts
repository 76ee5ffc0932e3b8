/** Says what is running, on stderr, so that stdout holds only the results. */

export function progress(message: string): void {
  process.stderr.write(`${message}\n`);
}

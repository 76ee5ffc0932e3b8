/** Runs that share a copy must leave it alone. One that is about to do otherwise ends its process first. */

// oxlint-disable-next-line typescript/unbound-method
const { reallyExit } = process as unknown as { reallyExit(code: number): void };

let isReadOnly = false;

export function setReadOnly(readOnly: boolean): void {
  isReadOnly = readOnly;
}

/** Call it before a write, and before starting anything that could write unseen. */
export function beforeEffect(): void {
  if (isReadOnly) reallyExit.call(process, 1);
}

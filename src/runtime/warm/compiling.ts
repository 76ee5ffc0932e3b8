/** Tells when a compiler is at work in a tester, since its clocks, threads and reads say nothing about the tests. */

let compilers = 0;

export function isCompiling(): boolean {
  return compilers > 0;
}

/** Returns the function that ends it, which may be called more than once. */
export function startCompiling(): () => void {
  let counted = 1;
  compilers++;
  return () => {
    compilers -= counted;
    counted = 0;
  };
}

/** Gives tests names by which a run, and a receipt, can tell each from the others. */

import { type Change, type Declared, type Dialect, numbered, type Reading } from './reading.ts';
import { hasPlaceholder, isTitled } from './titles.ts';

export function testsIn({ parts }: Reading): Declared[] {
  return parts.flatMap(({ test }) => test ?? []);
}

/** Of its tests and their suites. */
export function namesIn(reading: Reading): string[] {
  return testsIn(reading).flatMap(({ name, suites }) => [name, ...suites]);
}

/** Numbers each test whose name would also fit another test, a suite, or one of the `taken`. */
export function renamings(reading: Reading, taken: string[], dialect: Dialect): Change[] {
  const tests = testsIn(reading);
  const given = [...taken, ...new Set(tests.flatMap(({ suites }) => suites))];
  // A title with placeholders fits many, so it gives way to the plain ones.
  const inTurn = tests.toSorted((a, b) => Number(hasPlaceholder(a.name)) - Number(hasPlaceholder(b.name)));
  return inTurn.flatMap(({ name, numbering }, at) => {
    const later = inTurn.slice(at + 1).map((test) => test.name);
    const fitsOther = (wanted: string, others: string[]): boolean => others.some((other) => isTitled(other, wanted));
    let number = 1;
    if (fitsOther(name, [...given, ...later.filter((other) => other !== name)])) {
      do number++;
      while (fitsOther(dialect.numbered(name, number), [...given, ...later]));
    }
    given.push(number === 1 ? name : dialect.numbered(name, number));
    return number === 1 ? [] : numbered(numbering, number);
  });
}

/** For a file that may not change: tests of one name go by their suites too, and at worst by a number. */
export function distinctNames(tests: Declared[]): string[] {
  const paths = tests.map(({ name, suites }) =>
    tests.filter((other) => other.name === name).length > 1 ? [...suites, name].join(' > ') : name,
  );
  const given = new Set<string>();
  return paths.map((path) => {
    let name = path;
    for (let number = 2; given.has(name) || (name !== path && paths.includes(name)); number++)
      name = `${path} (${number})`;
    given.add(name);
    return name;
  });
}

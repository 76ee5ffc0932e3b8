/** Compares two texts of a test file by their lines. */

/** Its writer or a formatter may have added names to such a line, or merged it with another. */
const IMPORT = /^(?:import|from)\b|\bfrom ['"]|\brequire\(/;

/** Imports are left out, since the tests of a file share them. */
export function hasLinesOf(part: string, whole: string): boolean {
  const lines = new Set(whole.split(/\r?\n|\uFEFF/));
  return part.split(/\r?\n/).every((line) => line === '' || lines.has(line) || IMPORT.test(line));
}

/** Whether all that the file held is still there, in the same order. */
export function onlyAdds(before: string, after: string): boolean {
  const linesOf = (text: string): string[] => text.split('\n').map((line) => line.trim().replace(/,$/, ''));
  const [lines, words] = [linesOf(after), new Set(after.match(/[\w$]+/g))];
  let at = 0;
  return linesOf(before).every((line) =>
    line === '' || IMPORT.test(line)
      ? (line.match(/[\w$]+/g) ?? []).every((word) => words.has(word))
      : (at = lines.indexOf(line, at) + 1) > 0,
  );
}

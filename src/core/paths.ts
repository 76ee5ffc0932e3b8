/** Questions about absolute paths. */

/** A folder is within itself. Both are as `resolve` gives them, with no `..` or last slash. */
export function isWithin(path: string, dir: string): boolean {
  return path === dir || path.startsWith(dir === '/' ? dir : `${dir}/`);
}

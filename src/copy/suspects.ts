/** Paths that may have changed, arranged as a tree. A path is the list of its names. */

/** The children of a folder at or below which something may have changed. `undefined` stands for all of them. */
export type Suspects = Map<string, Suspects> | undefined;

/** Each path stands for all that lies below it too. */
export function suspectsAmong(paths: string[][]): Suspects {
  const top: Suspects = new Map();
  for (const names of paths) {
    if (names.length === 0) return undefined;
    let level: Suspects = top;
    for (const name of names.slice(0, -1)) {
      if (level && !level.has(name)) level.set(name, new Map());
      level = level?.get(name);
    }
    level?.set(names.at(-1)!, undefined);
  }
  return top;
}

export function suspectsBelow(top: Suspects, names: string[]): Suspects {
  let level = top;
  for (const name of names) level = level && (level.has(name) ? level.get(name) : new Map());
  return level;
}
